package logs

import (
	"strings"
	"testing"
	"time"
)

// FuzzSinceAndCursor reads any text as both. Only a date can lie in the future, and a cursor reads back as itself.
func FuzzSinceAndCursor(f *testing.F) {
	for _, text := range []string{"1h 30 minutes ago", "99999999999999999999w", "23:59", "2031-01-31 14:30", "yesterday", "1z-0-+a-7"} {
		f.Add(text)
	}
	now := time.Date(2027, 3, 28, 3, 30, 0, 0, time.FixedZone("", 7200))
	f.Fuzz(func(t *testing.T, text string) {
		if moment, err := ParseSince(text, now); err == nil && moment.After(now) && !strings.Contains(text, moment.Format(time.DateOnly)) {
			t.Errorf("%q is %v", text, moment)
		}
		if c, err := parseCursor(text); err == nil {
			if again, err := parseCursor(c.String()); err != nil || again != c {
				t.Errorf("%q reads back as %v (%v)", text, again, err)
			}
		}
	})
}

// FuzzPeriod reads any two texts as a since and an until. A period that passes is not empty, and begins where its since alone does.
func FuzzPeriod(f *testing.F) {
	f.Add("yesterday", "yesterday")
	f.Add("2026-01-31 23:30:00.5", "0:15")
	f.Add("1h", "2h")
	now := time.Date(2027, 3, 28, 3, 30, 0, 0, time.FixedZone("", 7200))
	f.Fuzz(func(t *testing.T, since, until string) {
		start, end, err := ParsePeriod(since, until, now)
		if err != nil || since == "" || until == "" {
			return
		}
		if alone, err := ParseSince(since, now); err != nil || !alone.Equal(start) || !end.After(start) {
			t.Errorf("%q until %q is %v to %v", since, until, start, end)
		}
	})
}
