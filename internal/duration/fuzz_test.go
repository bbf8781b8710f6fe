package duration

import (
	"strings"
	"testing"
	"time"
)

// FuzzParse checks that a length without days is Go's, and that a day before it adds 24 hours.
func FuzzParse(f *testing.F) {
	for _, text := range []string{"1h 30m", "65535d", "2d12h", "-5s", ".5h", "0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length, err := Parse(text)
		plain, plainErr := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if strings.Contains(text, "d") {
			if length < 0 {
				t.Errorf("%q is %v", text, length)
			}
			return
		} else if length != plain || (err == nil) != (plainErr == nil) {
			t.Errorf("%q is %v (%v), and to Go %v (%v)", text, length, err, plain, plainErr)
		}
		if longer, longerErr := Parse("1d" + text); err == nil && longerErr == nil && longer != length+24*time.Hour {
			t.Errorf("a day and %q is %v", text, longer)
		}
	})
}
