package logs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

var (
	wholeDay  = &lazy.Regexp{Pattern: `^(?:today|yesterday|\d{4}-\d\d-\d\d)$`}
	timeOfDay = &lazy.Regexp{Pattern: `^\d\d?:\d\d(?::\d\d)?$`}
)

// endOfPeriod returns the first moment after a query's period. A date includes its whole day,
// and a time its second. After a Since, a time of day means its next occurrence.
func endOfPeriod(query Query, now time.Time) (time.Time, error) {
	end, err := parseMoment("until", query.Until, now)
	if err != nil {
		return time.Time{}, err
	}
	var start time.Time
	if query.Since != "" {
		if start, err = ParseSince(query.Since, now); err != nil {
			return time.Time{}, err
		}
	}
	switch until := strings.ToLower(strings.TrimSpace(query.Until)); {
	case wholeDay.MatchString(until):
		end = end.AddDate(0, 0, 1).Add(-time.Second)
	case timeOfDay.MatchString(until) && query.Since != "":
		start = start.In(now.Location())
		if end = time.Date(start.Year(), start.Month(), start.Day(), end.Hour(), end.Minute(), end.Second(), 0, now.Location()); end.Before(start) {
			end = end.AddDate(0, 0, 1)
		}
	}
	if end.Before(start) {
		return time.Time{}, fmt.Errorf("until (%s) is before since (%s)", end.Format(time.DateTime), start.Format(time.DateTime))
	}
	return end.Add(time.Second), nil
}

// readUntil gives the first lines of the period if the query has a start, and otherwise its last.
func (s *search) readUntil(ctx context.Context, from mark, query Query, result *Result) error {
	if query.WaitFor != "" {
		return errors.New("waitFor waits for new lines and until leaves them out; give one of the two")
	}
	end, err := endOfPeriod(query, time.Now().In(s.zone))
	if err != nil {
		return err
	}
	to, err := s.find(ctx, end)
	if err != nil {
		return err
	}
	if query.Cursor == "" && query.Since == "" {
		s.readTail(ctx, to, result)
		result.Cursor = s.cursorAt(to).String()
		return nil
	}
	stop, finished := s.oldest(ctx, from, to)
	result.Cursor, result.More = s.cursorAt(stop).String(), !finished
	return nil
}

// ParsePeriod reads a since and an until as a Query does. One that is "" gives the zero time.
func ParsePeriod(since, until string, now time.Time) (start, end time.Time, err error) {
	if since != "" {
		start, err = ParseSince(since, now)
	}
	if until != "" && err == nil {
		end, err = endOfPeriod(Query{Since: since, Until: until}, now)
	}
	return start, end, err
}
