package logs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const (
	// DefaultLines is how many lines a Query gets that asks for no number.
	DefaultLines = 100
	// DefaultTimeout bounds a wait or a search, so that it ends before clients give up.
	DefaultTimeout = 30 * time.Second
)

// Reader reads one server's logs. It is safe for concurrent use.
type Reader struct {
	dir        *folder.Folder
	started    func() time.Time
	transcript transcript
}

// NewReader returns a reader that follows feed until ctx ends; make it before the
// server starts. started tells when the last run began, or is zero if unknown.
// A run that has not written to the latest log is read from the console.
func NewReader(ctx context.Context, dir *folder.Folder, feed *console.Feed, started func() time.Time) *Reader {
	r := &Reader{dir: dir, started: started}
	lines := feed.Subscribe()
	safe.Go("console transcript", func() {
		defer lines.Close()
		r.transcript.follow(ctx, lines)
	})
	return r
}

// Query says which lines to read. With neither Since nor Cursor they are the
// last that match; with either, the first from there on.
type Query struct {
	// Lines is how many; more are given to finish a stack trace.
	Lines int
	// Pattern is a regular expression. It ignores case unless it has a capital letter.
	Pattern string
	// Level is the least severe level to show, by name.
	Level string
	// Since is an age such as "15m", a time of day, or a date.
	Since string
	// Until, in the forms of Since, leaves out later lines. A date includes its whole day.
	Until string
	// Cursor is that of an earlier Result. It takes precedence over Since.
	Cursor string
	// WaitFor, a pattern, holds the answer until a line matches it: a new one, or
	// one after Since or Cursor. A player's words match only with their speaker.
	WaitFor string
	// Timeout bounds the wait and the search; zero means DefaultTimeout.
	Timeout time.Duration
}

// Result is the answer to a Query.
type Result struct {
	// Parts are oldest first.
	Parts []Part
	// Cursor continues after this answer.
	Cursor string
	// More tells that lines after these were left for the cursor.
	More bool
	// Matched tells that the last entry is the one that was waited for.
	Matched bool
	// Notes say what is missing from the answer, and why.
	Notes []string
}

// Part is the lines from one file, or from ConsoleSource.
type Part struct {
	Source string
	Lines  []string
}

// Read answers a query within the rules.
func (r *Reader) Read(ctx context.Context, rules Rules, query Query) (Result, error) {
	rules = rules.WithDefaults()
	shown, err := query.filter(rules)
	if err != nil {
		return Result{}, err
	}
	s := &search{snapshot: r.snapshot(), filter: shown, page: &page{rules: rules, wanted: min(cmp.Or(query.Lines, DefaultLines), rules.MaxLines)}}
	defer func() { s.close() }() // A wait replaces the snapshot.

	limited, cancel := context.WithTimeout(ctx, cmp.Or(query.Timeout, DefaultTimeout))
	defer cancel()
	var result Result
	from, err := s.start(limited, query, &result)
	switch {
	case err != nil:
	case query.Until != "":
		err = s.readUntil(limited, from, query, &result)
	case query.WaitFor != "":
		err = r.wait(limited, s, from, query, &result)
	case query.Cursor == "" && query.Since == "":
		s.readTail(limited, s.endOfAll(), &result)
	default:
		s.readOn(limited, from, query, &result)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Result{}, err
	}
	s.finish(query, &result)
	return result, nil
}

func (q Query) filter(rules Rules) (_ *filter, err error) {
	if q.Lines < 0 {
		return nil, errors.New("lines must be at least 1")
	}
	level := logline.NoLevel
	if q.Level != "" && !strings.EqualFold(q.Level, "all") {
		if level, err = logline.ParseLevel(q.Level); err != nil {
			return nil, err
		}
	}
	return newFilter(rules, level, "pattern", q.Pattern)
}

// start returns the place that the query names, or else the end.
func (s *search) start(ctx context.Context, query Query, result *Result) (mark, error) {
	switch {
	case query.Cursor != "":
		c, err := parseCursor(query.Cursor)
		if err != nil {
			return mark{}, err
		}
		at, found := s.locate(c)
		if !found {
			result.note("The log that the cursor points into is gone, so lines may be missing before these.")
		}
		return at, nil
	case query.Since != "":
		moment, err := ParseSince(query.Since, time.Now().In(s.zone))
		if err != nil {
			return mark{}, err
		}
		return s.find(ctx, moment)
	}
	return s.end(), nil
}

func (s *search) readTail(ctx context.Context, to mark, result *Result) {
	if unfinished := s.newest(ctx, mark{}, to); unfinished != "" {
		result.note("Time ran out in %s; older logs were not searched. Use since to search a period.", unfinished)
	}
	if s.page.refused && s.filter.pattern != nil {
		result.note("There may be earlier matches.")
	}
	result.Cursor = s.cursorAt(s.end()).String()
}

func (s *search) readOn(ctx context.Context, from mark, query Query, result *Result) {
	to := s.end()
	if query.Cursor == "" {
		to = s.endOfAll()
	}
	stop, finished := s.oldest(ctx, from, to)
	if finished {
		stop = s.end()
	}
	result.Cursor, result.More = s.cursorAt(stop).String(), !finished
}

func (s *search) finish(query Query, result *Result) {
	result.Parts = s.page.parts()
	rules := s.page.rules
	if s.page.refused && s.page.lines < cmp.Or(query.Lines, DefaultLines) || s.page.cut {
		result.note("Limited to this profile's %d lines and %d bytes.", rules.MaxLines, rules.MaxBytes)
	}
	s.report(s.unreadable)
	for _, problem := range s.problems {
		result.note("Not read in full: %v.", problem)
	}
	if len(s.files) == 0 && s.output.text == "" && s.unreadable == nil {
		result.note("The server has written no log yet.")
	}
}

func (r *Result) note(format string, values ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, values...))
}
