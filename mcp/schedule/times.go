package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and slim containers have no zone files.

	"github.com/robfig/cron/v3"
)

const (
	dateLayout = "2006-01-02 15:04"
	everyHour  = 1<<24 - 1
)

// times says when an entry runs: by a cron line, at an interval, or once.
type times struct {
	zone  *time.Location
	cron  *cron.SpecSchedule
	every time.Duration
	once  time.Time
}

// loadZone takes "" for the host's zone.
func loadZone(name string) (*time.Location, error) {
	if name = strings.TrimSpace(name); name == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("unknown time zone %.40q; name one such as Europe/Berlin, America/New_York or UTC", name)
	}
	return zone, nil
}

// CheckZone reports a name that is no time zone's.
func CheckZone(name string) error {
	_, err := loadZone(name)
	return err
}

func parseTimes(at, zoneName string) (t times, err error) {
	if t.zone, err = loadZone(zoneName); err != nil {
		return t, err
	}
	fields := strings.Fields(strings.ToLower(at))
	at = strings.Join(fields, " ")
	if wall, err := time.Parse(dateLayout, strings.Replace(at, "t", " ", 1)); err == nil {
		t.once = firstMoment(wall, t.zone)
		return t, nil
	}
	if interval, ok := strings.CutPrefix(at, "@every "); ok {
		if t.every, err = time.ParseDuration(interval); err != nil || t.every < time.Second {
			return t, errors.New("@every needs a time of a second or more, such as 10m or 6h")
		}
		return t, nil
	}
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return t, fmt.Errorf(`at must be a cron line (minute hour day month weekday) such as "0 4 * * *", "@every 10m", or one time such as "2030-01-31 04:00": %w`, err)
	}
	if t.cron, _ = parsed.(*cron.SpecSchedule); t.cron == nil || t.next(time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return t, errors.New("at names a day that never comes")
	}
	return t, nil
}

// sundayAsZero rewrites the weekday 7, which crontab takes and the library does not.
func sundayAsZero(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		if part == "7" {
			parts[i] = "0"
		} else if regexp.MustCompile(`^([0-6]|mon|tue|wed|thu|fri|sat)-(7|sun)$`).MatchString(part) {
			first, _, _ := strings.Cut(part, "-")
			parts[i] = first + "-6,0"
		}
	}
	return strings.Join(parts, ",")
}

// next returns the first run after a moment, or zero if there is none.
func (t times) next(after time.Time) time.Time {
	switch {
	case t.every > 0:
		return after.Truncate(t.every).Add(t.every).In(t.zone) // Fixed marks, so that restarts do not put it off.
	case t.cron == nil && t.once.After(after):
		return t.once
	case t.cron == nil:
		return time.Time{}
	case t.cron.Hour&everyHour == everyHour:
		return t.cron.Next(after.In(t.zone)) // It keeps its rhythm when the clocks change.
	}
	// The library would skip an hour that the clocks leave out, and run twice in one that they repeat.
	for wall := t.cron.Next(wallClock(after.In(t.zone))); !wall.IsZero(); wall = t.cron.Next(wall) {
		if moment := firstMoment(wall, t.zone); moment.After(after) {
			return moment
		}
	}
	return time.Time{}
}

// wallClock returns what the clocks show at a moment, as a time in UTC.
func wallClock(moment time.Time) time.Time {
	_, offset := moment.Zone()
	return moment.UTC().Add(time.Duration(offset) * time.Second)
}

// firstMoment returns when the zone's clocks first show wall, or jump past it.
func firstMoment(wall time.Time, zone *time.Location) time.Time {
	moment := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, zone)
	start, end := moment.ZoneBounds()
	switch shown := wallClock(moment); {
	case shown.After(wall):
		return start
	case shown.Before(wall):
		return end
	}
	_, formerOffset := start.Add(-time.Second).Zone()
	if earlier := wall.Add(-time.Duration(formerOffset) * time.Second); !start.IsZero() && earlier.Before(start) {
		return earlier.In(zone)
	}
	return moment
}
