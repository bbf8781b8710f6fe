package suggest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"bindAddress", "port", "oak_log", "birch_log"}
	for typed, want := range map[string]string{
		"bindadress": "; did you mean bindAddress?",
		"prot":       "; did you mean port?",
		"log":        "; did you mean oak_log or birch_log?",
		"zeppelin":   "",
	} {
		if got := Hint(typed, names); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}
