package plugins

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// FuzzVelocityDescriptor agrees with strict JSON wherever that reads the text. Each dependency
// is filed once, as needed if any mention requires it, and the plugin is shown on one line.
func FuzzVelocityDescriptor(f *testing.F) {
	f.Add(`{"id":"via","name":"A\nB","version":"5","main":"a.B","dependencies":[{"id":"a"},{"id":"b","optional":true},{"id":"a","optional":true},null]}`)
	f.Add(`{"id":"via","dependencies":[{"id":"a","optional":true},{"id":"a"},{"id":"minecraft"}]}`)
	f.Add("{\"id\":\"a\tb\"} and more")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parseVelocity(text)
		if shown := (Plugin{Descriptor: d}).String(); strings.Contains(shown, "\n") {
			t.Errorf("%q is shown as %q", text, shown)
		}
		var strict struct {
			ID, Name, Version, Main string
			Dependencies            []struct {
				ID       string
				Optional bool
			}
		}
		if json.Unmarshal([]byte(text), &strict) != nil {
			return
		}
		if err != nil || d.Loader != Velocity || d.ID != strict.ID || d.Name != strict.Name || d.Version != strict.Version || d.mainClass != strict.Main {
			t.Fatalf("%q gave %+v (%v)", text, d, err)
		}
		required := map[string]bool{}
		for _, need := range strict.Dependencies {
			required[need.ID] = required[need.ID] || !need.Optional
		}
		delete(required, "")
		for id, want := range required {
			if slices.ContainsFunc(d.Needs, func(need Dependency) bool { return need.ID == id }) != want || slices.Contains(d.Optional, id) == want {
				t.Errorf("%q needs %v, and may use %q", text, d.Needs, d.Optional)
			}
		}
		if len(d.Needs)+len(d.Optional) != len(required) {
			t.Errorf("%q needs %v, and may use %q", text, d.Needs, d.Optional)
		}
	})
}
