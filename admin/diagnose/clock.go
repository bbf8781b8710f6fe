package diagnose

import (
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// clock follows the time through a log. Most lines have no date, and only that of the last
// is known, so times count from an arbitrary day until setDates moves them.
type clock struct {
	// now is the time of the line being read; it is zero before the first header.
	now time.Time
	// last has the time of day and the date of that line.
	last logline.Record
}

func (c *clock) advance(record logline.Record) {
	if c.now.IsZero() {
		c.now = time.Unix(0, 0)
	}
	passed := record.Clock - c.last.Clock
	if logs.PassedMidnight(c.last.Clock, record.Clock) {
		passed += 24 * time.Hour
	}
	c.now, c.last.Clock = c.now.Add(passed), record.Clock
	if record.Date != c.last.Date {
		c.last.Date = strings.Clone(record.Date)
	}
}

// setDates gives what the scanner has found in log its true times.
func (s *scanner) setDates(log logs.Log) {
	if s.now.IsZero() {
		return
	}
	counted, actual := s.now.Truncate(time.Second), log.TimeOfLast(s.last)
	times := []*time.Time{&s.now, &s.lag.first, &s.lag.last}
	for i := range s.found {
		times = append(times, &s.found[i].First, &s.found[i].Last)
	}
	for _, t := range times {
		if !t.IsZero() {
			*t = actual.Add(t.Sub(counted))
		}
	}
}
