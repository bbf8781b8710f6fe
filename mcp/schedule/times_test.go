package schedule

import (
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestRunsAroundClockChanges(t *testing.T) {
	for _, c := range []struct{ at, zone, after, want string }{
		// Berlin leaves out 02:00 to 03:00 on 28 March 2027, and repeats it on 31 October.
		{"30 2 * * *", "Europe/Berlin", "2027-03-27T12:00:00Z", "03-28 03:00 +0200, 03-29 02:30 +0200"},
		{"0,30 2,3 * * *", "Europe/Berlin", "2027-03-27T12:00:00Z", "03-28 03:00 +0200, 03-28 03:30 +0200, 03-29 02:00 +0200"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-30T12:00:00Z", "10-31 02:30 +0200, 11-01 02:30 +0100"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-31T01:10:00Z", "11-01 02:30 +0100"},
		{"30 * * * *", "Europe/Berlin", "2027-10-31T00:00:00Z", "10-31 02:30 +0200, 10-31 02:30 +0100, 10-31 03:30 +0100"},
		{"30 2 * * *", "America/New_York", "2027-03-13T12:00:00Z", "03-14 03:00 -0400, 03-15 02:30 -0400"},
		{"30 1 * * *", "America/New_York", "2027-11-06T12:00:00Z", "11-07 01:30 -0400, 11-08 01:30 -0500"},
		{"@daily", "America/Havana", "2027-03-13T12:00:00Z", "03-14 01:00 -0400, 03-15 00:00 -0400"},
		{"15 2 * * *", "Australia/Lord_Howe", "2027-10-02T00:00:00Z", "10-03 02:30 +1100, 10-04 02:15 +1100"},
		{"0  4 * * 6-7", "UTC", "2027-01-01T00:00:00Z", "01-02 04:00 +0000, 01-03 04:00 +0000, 01-09 04:00 +0000"},
		{"0 4 * * SAT-SUN", "UTC", "2027-01-03T00:00:00Z", "01-03 04:00 +0000, 01-09 04:00 +0000"},
		{"@every 6h", "UTC", "2027-01-01T01:00:00Z", "01-01 06:00 +0000, 01-01 12:00 +0000"},
		{"2027-05-01T04:00", "Asia/Tokyo", "2027-01-01T00:00:00Z", "05-01 04:00 +0900, 01-01 00:00 +0000"},
	} {
		parsed, err := parseTimes(c.at, c.zone)
		testkit.Check(t, err)
		moment, err := time.Parse(time.RFC3339, c.after)
		testkit.Check(t, err)
		var runs []string
		for range strings.Split(c.want, ", ") {
			moment = parsed.next(moment)
			runs = append(runs, moment.Format("01-02 15:04 -0700"))
		}
		if got := strings.Join(runs, ", "); got != c.want {
			t.Errorf("%q in %s runs at %s, want %s", c.at, c.zone, got, c.want)
		}
	}
}

func TestBadTimesAreExplained(t *testing.T) {
	for at, problem := range map[string]string{"": "cron line", "0 0 4 * * *": "5 fields", "0 4 30 2 *": "never comes", "@every 0s": "a second", "TZ=UTC": "cron line", "04:00": "0 4 * * *"} {
		_, err := parseTimes(at, "")
		testkit.Fails(t, err, problem)
	}
	testkit.Fails(t, CheckZone("Berlin"), "Europe/Berlin")
}

func FuzzTimes(f *testing.F) {
	for _, at := range []string{"0 4 * * *", "*/5 1-3 1,15 jan 5-7", "@every 1h", "2027-03-28 02:30"} {
		f.Add(at, uint32(1806192000))
	}
	f.Fuzz(func(t *testing.T, at string, seconds uint32) {
		parsed, err := parseTimes(at, "Europe/Berlin")
		if err != nil {
			return
		}
		after := time.Unix(int64(seconds), 0)
		if next := parsed.next(after); !next.IsZero() && !next.After(after) {
			t.Errorf("the run after %v is at %v", after, next)
		}
	})
}
