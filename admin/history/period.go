package history

import (
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
)

// Period is the history from one time to another.
type Period struct {
	From, To  time.Time
	Minutes   []Minute
	Incidents []Incident
}

// Period reads the history, as far back as it is kept.
func (s *Store) Period(from, to time.Time) (Period, error) {
	if oldest := time.Now().Add(-Kept); from.Before(oldest) && to.After(oldest) {
		from = oldest
	}
	minutes, err := s.Minutes(from, to)
	incidents, moreErr := s.Incidents(from, to)
	return Period{from, to, minutes, incidents}, errors.Join(err, moreErr)
}

// Summary is one figure over a period.
type Summary struct {
	// Count is how many minutes have the figure. If it is 0, so is the rest.
	Count                          int
	First, Last, Mean, Least, Most float64
	// MostAt is the first minute with the highest value.
	MostAt time.Time
}

func (s *Summary) add(at time.Time, value float64) {
	if s.Count == 0 {
		*s = Summary{First: value, Least: value, Most: value, MostAt: at}
	}
	if value > s.Most {
		s.Most, s.MostAt = value, at
	}
	s.Count++
	s.Last, s.Least, s.Mean = value, min(s.Least, value), s.Mean+(value-s.Mean)/float64(s.Count)
}

// Summary sums up one figure.
func (p Period) Summary(figure Figure) (summary Summary) {
	for _, minute := range p.Minutes {
		if value, ok := minute.Get(figure); ok {
			summary.add(minute.Time, value)
		}
	}
	return summary
}

// Format writes a value of the figure with its unit.
func (f Figure) Format(value float64) string {
	switch f {
	case Tick:
		return humanize.FtoaWithDigits(value+0.05, 1) + " ms"
	case Players:
		return humanize.FtoaWithDigits(value+0.05, 1)
	case CPU:
		return fmt.Sprintf("%.0f%%", 100*value)
	}
	return humanize.IBytes(uint64(max(value, 0)))
}

// Figures gathers the readings of one minute. The zero value is ready.
type Figures [figureCount]Summary

// Add takes a reading.
func (f *Figures) Add(figure Figure, value float64) { f[figure].add(time.Time{}, value) }

// Minute sums up the readings as the minute that holds at.
func (f *Figures) Minute(at time.Time) Minute {
	minute := NewMinute(at)
	for figure := range figureCount {
		switch readings := f[figure]; {
		case readings.Count == 0:
		case figure == Players:
			minute.Set(figure, readings.Most)
		case figure == Heap || figure == DiskFree:
			minute.Set(figure, readings.Least)
		default:
			minute.Set(figure, readings.Mean)
		}
	}
	return minute
}
