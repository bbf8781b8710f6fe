package logs

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const day = 24 * time.Hour

var (
	ageText = &lazy.Regexp{Pattern: `^(?:\s*\d+(?:\.\d+)?\s*[a-z]+,?)+$`}
	agePart = &lazy.Regexp{Pattern: `(\d+(?:\.\d+)?)\s*([a-z]+)`}
)

// ParseSince reads an age, a time of day, or a date with or without a time.
// A time of day means its last occurrence. Without a zone, now's applies.
func ParseSince(text string, now time.Time) (time.Time, error) {
	return parseMoment("since", text, now)
}

// parseMoment is ParseSince for the argument of that name.
func parseMoment(argument, text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	words := strings.ToLower(text)
	year, month, today := now.Date()
	switch words {
	case "today":
		return time.Date(year, month, today, 0, 0, 0, 0, now.Location()), nil
	case "yesterday":
		return time.Date(year, month, today-1, 0, 0, 0, 0, now.Location()), nil
	}
	if age, ok := parseAge(strings.TrimSuffix(strings.TrimPrefix(words, "-"), " ago")); ok {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.TimeOnly, "15:04"} {
		if clock, err := time.Parse(layout, text); err == nil {
			moment := time.Date(year, month, today, clock.Hour(), clock.Minute(), clock.Second(), 0, now.Location())
			if moment.After(now) {
				moment = moment.AddDate(0, 0, -1)
			}
			return moment, nil
		}
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(strings.ToUpper(text), " ", "T", 1), now.Location()); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s is %.60q; give an age such as 15m, 2h or 3d, a time such as 14:30, or a date such as 2026-01-31 14:30", argument, text)
}

func parseAge(text string) (time.Duration, bool) {
	units := map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "d": day, "day": day, "w": 7 * day, "week": 7 * day,
	}
	var age float64
	for _, part := range agePart.FindAllStringSubmatch(text, -1) {
		name := part[2]
		if len(name) > len("ms") {
			name = strings.TrimSuffix(name, "s")
		}
		count, err := strconv.ParseFloat(part[1], 64)
		if err != nil || units[name] == 0 {
			return 0, false
		}
		age += count * float64(units[name])
	}
	const longest = 100 * 365 * day
	return time.Duration(min(age, float64(longest))), ageText.MatchString(text)
}

func clockOf(t time.Time) time.Duration {
	hour, minute, second := t.Clock()
	return time.Duration((hour*60+minute)*60+second) * time.Second
}

// dateOf returns t's date as midnight in UTC, where all days are equally long.
func dateOf(t time.Time) time.Time {
	year, month, date := t.Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
}

// find is markSince with an error if ctx ends first.
func (s *snapshot) find(ctx context.Context, moment time.Time) (mark, error) {
	at := s.markSince(ctx, moment)
	if ctx.Err() != nil {
		return mark{}, errors.New("finding that time in the logs took too long; give a later one")
	}
	return at, nil
}

// markSince returns the place of the first line written at or after moment.
func (s *snapshot) markSince(ctx context.Context, moment time.Time) mark {
	moment = moment.In(s.zone)
	at := s.end()
	if first := firstSince(s.output.pieces, moment); first < len(s.output.pieces) {
		at.console = s.output.pieces[first].start
	}
	for file := len(s.files) - 1; file >= 0 && ctx.Err() == nil; file-- {
		f := s.files[file]
		if !f.day.IsZero() && f.day.Before(dateOf(moment)) {
			break
		}
		if f.day.After(dateOf(moment)) && file > 0 && !s.files[file-1].day.Before(dateOf(moment).Add(day)) {
			at.file, at.offset = file, 0 // Even the log before it ends on a later day.
			continue
		}
		offset, older := s.offsetSince(ctx, f, moment)
		if offset != toEnd {
			at.file, at.offset = file, offset
		}
		if older {
			break
		}
	}
	return at
}

// offsetSince returns the place in f of the first line at or after moment, or
// toEnd, and whether f has older lines. The latest log is tried from its end, in
// growing parts, so that the last minutes of a huge one are found at once.
func (s *snapshot) offsetSince(ctx context.Context, f *source, moment time.Time) (offset int64, older bool) {
	for length := int64(blockSize); ; length *= 16 {
		part := span{source: f, to: f.size}
		if f.content != nil {
			part.from = max(f.size-length, 0)
		}
		days := calendar{clock: clockOf(moment)}
		// Damage is reported when the lines are read.
		_ = part.forward(s.dir, func(b block) bool { days.add(b); return ctx.Err() == nil })
		offset, older = days.find(dateOf(moment), s.lastDate(f, days))
		if older || ctx.Err() != nil {
			return offset, older
		}
		if part.from == 0 {
			if f.modified.IsZero() || !f.modified.Before(moment) || len(days.days) > 0 {
				return 0, false
			}
			return toEnd, true // Its lines have no times, so only the file's date is known.
		}
	}
}

// lastDate returns the date of the last line of f.
func (s *snapshot) lastDate(f *source, days calendar) time.Time {
	if year, month, date, ok := days.last.Day(); ok {
		return time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
	}
	if !f.day.IsZero() {
		return f.day
	}
	written := f.modified.In(s.zone)
	if days.last.Clock > clockOf(written)+time.Minute {
		written = written.AddDate(0, 0, -1)
	}
	return dateOf(written)
}

// calendar follows the days through a log whose lines mostly have only a time.
type calendar struct {
	clock time.Duration
	days  []logDay
	// last is the time and date of the latest line.
	last logline.Record
}

type logDay struct {
	// number counts days from any start.
	number int
	// first is the place of the day's first line, and reached that of its first
	// line at or after the calendar's clock, or toEnd.
	first, reached int64
}

// PassedMidnight tells from the times of day of two lines in a row that a new day began between them.
func PassedMidnight(earlier, later time.Duration) bool {
	// Threads log slightly out of order, and summer time ends by going back an hour.
	return later < earlier-90*time.Minute
}

func (c *calendar) add(b block) {
	const maxDays = 4096
	offset := b.offset
	for line := range strings.Lines(b.text) {
		if record := ParseRaw(line); record.HasHeader && !continuesEntry(record) {
			passed := 0
			if record.Date != c.last.Date {
				record.Date = strings.Clone(record.Date)
				passed = daysBetween(c.last, record)
				c.last.Date = record.Date
			}
			if passed == 0 && PassedMidnight(c.last.Clock, record.Clock) {
				passed = 1
			}
			if len(c.days) == 0 {
				c.days = []logDay{{first: offset, reached: toEnd}}
			} else if passed > 0 {
				c.days = append(c.days[max(len(c.days)-maxDays, 0):], logDay{c.days[len(c.days)-1].number + passed, offset, toEnd})
			}
			if today := &c.days[len(c.days)-1]; today.reached == toEnd && record.Clock >= c.clock {
				today.reached = offset
			}
			c.last.Clock = record.Clock
		}
		offset += int64(len(line))
	}
}

// daysBetween is 0 unless both records have a date.
func daysBetween(a, b logline.Record) int {
	number := func(r logline.Record) (int, bool) {
		year, month, date, ok := r.Day()
		return int(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / int64(day.Seconds())), ok
	}
	from, knowFrom := number(a)
	to, knowTo := number(b)
	if !knowFrom || !knowTo {
		return 0
	}
	return max(to-from, 0)
}

// find returns the place of the first line at or after the clock on date, or
// toEnd, and whether any line is older.
func (c *calendar) find(date, lastDate time.Time) (offset int64, older bool) {
	if len(c.days) == 0 {
		return toEnd, false
	}
	wanted := c.days[len(c.days)-1].number - int(lastDate.Sub(date)/day)
	for _, d := range c.days {
		if d.number > wanted {
			return d.first, d.first > c.days[0].first
		}
		if d.number == wanted && d.reached != toEnd {
			return d.reached, d.reached > c.days[0].first
		}
	}
	return toEnd, true
}
