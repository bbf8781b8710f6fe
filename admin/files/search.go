package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
)

const (
	maxPatternBytes = 1000
	maxMatches      = 200
	// maxMatchesAFile keeps one log from crowding the other files out of a folder's results.
	maxMatchesAFile = 20
	excerptBytes    = 240
)

// Matches is the result of a search.
type Matches struct {
	// Text has a line for each match: "path:line: text".
	Text string
	// Count is the number of matches in Text, and Files that of the files searched.
	Count, Files int
	// Notes say what was left out, and why.
	Notes []string
}

// Search finds the lines that match a regular expression, in a file or below a folder. A pattern
// with no capital letter ignores case, and one that is not a valid expression is taken as plain text.
func (v View) Search(ctx context.Context, pattern, name string) (Matches, error) {
	if pattern == "" || len(pattern) > maxPatternBytes {
		return Matches{}, fmt.Errorf("the pattern must have 1 to %d bytes", maxPatternBytes)
	}
	place, err := v.locate(name)
	if err != nil {
		return Matches{}, err
	}
	defer place.Close()
	if place.Info == nil {
		return Matches{}, v.missing(place.Given)
	}
	limited, cancel := context.WithTimeoutCause(ctx, timeLimit, errors.New("time ran out before everything was searched; narrow the path"))
	defer cancel()
	s := search{view: v, stop: cancel, perFile: maxMatches}
	if err := s.compile(pattern); err != nil {
		return Matches{}, err
	}
	if isFolder(place) {
		s.perFile = maxMatchesAFile
		s.folder(limited, place.Given)
	} else if err := s.file(limited, place.Given); err != nil && limited.Err() == nil {
		return Matches{}, err
	}
	return s.result(limited), ctx.Err()
}

// A search is the state of one call of Search.
type search struct {
	view View
	stop context.CancelFunc
	// pattern is tried on a line, and only where hint occurs in the text, after lowering its case if fold is set.
	pattern *regexp.Regexp
	hint    string
	fold    bool
	perFile int

	found      Matches
	text       strings.Builder
	isFull     bool
	unreadable int
	// logLines and logBytes count the matches in logs, those over the profile's limits too.
	logLines, logBytes int
}

func (s *search) compile(pattern string) error {
	exact, err := regexp.Compile(pattern)
	if err != nil {
		s.found.Notes = append(s.found.Notes, "the pattern is not a valid regular expression, so it was taken as plain text")
		if exact, err = regexp.Compile(regexp.QuoteMeta(pattern)); err != nil {
			return err
		}
	}
	s.pattern = exact
	s.hint, _ = exact.LiteralPrefix()
	if s.fold = !strings.ContainsFunc(pattern, unicode.IsUpper); s.fold {
		s.hint = strings.ToLower(s.hint)
		s.pattern, err = regexp.Compile("(?i)" + exact.String())
	}
	return err
}

// folder searches settings before logs and saves, which are many and slow. Links to folders are not followed.
func (s *search) folder(ctx context.Context, top string) {
	var slow []string
	for queue := []string{top}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		entries, err := s.view.entries(queue[0])
		s.count(err)
		for _, entry := range entries {
			switch name := path.Join(queue[0], entry.Name()); {
			case entry.IsDir():
				queue = append(queue, name)
			case ctx.Err() != nil, isBinary(name):
			case !entry.Type().IsRegular() && entry.Type()&fs.ModeSymlink == 0:
			case isLog(name) || isNBT(name) || hasExtension(name, "gz"):
				slow = append(slow, name)
			default:
				s.count(s.file(ctx, name))
			}
		}
	}
	for _, name := range slow {
		if ctx.Err() == nil {
			s.count(s.file(ctx, name))
		}
	}
}

func (s *search) count(err error) {
	if err != nil && !IsRefusal(err) && !errors.Is(err, errNotText) && !errors.Is(err, folder.ErrNotRegular) {
		s.unreadable++
	}
}

func (s *search) file(ctx context.Context, name string) error {
	place, err := s.view.locateFile(name)
	if err != nil {
		return err
	}
	defer place.Close()
	linesBefore, matchesBefore := 0, s.found.Count
	_, err = s.view.scan(ctx, place, func(next piece) bool {
		if !s.mayMatch(next.text) {
			linesBefore += strings.Count(next.text, "\n")
			return true
		}
		for line := range strings.Lines(next.text) {
			if linesBefore++; ctx.Err() != nil {
				return false
			}
			if !s.line(name, linesBefore, strings.TrimSuffix(line, "\n"), s.found.Count-matchesBefore, next.ofLog) {
				return false
			}
		}
		return true
	})
	if err == nil {
		s.found.Files++
	}
	return err
}

func (s *search) mayMatch(text string) bool {
	if s.fold && s.hint != "" {
		text = strings.ToLower(text)
	}
	return strings.Contains(text, s.hint)
}

// line records a match, and reports whether to go on in this file.
func (s *search) line(name string, number int, text string, earlier int, ofLog bool) bool {
	if !s.mayMatch(text) {
		return true
	}
	match := s.pattern.FindStringIndex(text)
	switch {
	case match == nil:
		return true
	case s.found.Count == maxMatches || s.text.Len() > PageBytes-2000:
		s.isFull = true
		s.stop()
		return false
	case earlier == s.perFile:
		fmt.Fprintf(&s.text, "%s: more matches follow; search this file alone for them\n", printable(name))
		return false
	}
	shown := excerpt(text, match[0]) + "\n"
	if ofLog {
		shown = logs.CutLine(shown, s.view.logs.MaxBytes)
		s.logLines, s.logBytes = s.logLines+1, s.logBytes+len(shown)
		if !s.view.logs.Admits(s.logLines, s.logBytes) {
			return false
		}
	}
	s.found.Count++
	fmt.Fprintf(&s.text, "%s:%d: %s", printable(name), number, shown)
	return true
}

func excerpt(line string, at int) string {
	if len(line) <= excerptBytes {
		return line
	}
	start := max(0, min(at-excerptBytes/4, len(line)-excerptBytes))
	text := strings.ToValidUTF8(line[start:start+excerptBytes], "")
	if start > 0 {
		text = "…" + text
	}
	if start+excerptBytes < len(line) {
		text += "…"
	}
	return text
}

func (s *search) result(ctx context.Context) Matches {
	s.found.Text = s.text.String()
	if s.isFull {
		s.found.Notes = append(s.found.Notes, "there are more matches; narrow the pattern or the path")
	} else if ctx.Err() != nil {
		s.found.Notes = append(s.found.Notes, context.Cause(ctx).Error())
	}
	if !s.view.logs.Admits(s.logLines, s.logBytes) {
		s.found.Notes = append(s.found.Notes, "logs hold more matches than this profile gets in one answer; narrow the pattern")
	}
	if s.unreadable > 0 {
		s.found.Notes = append(s.found.Notes, fmt.Sprintf("%d files or folders could not be read", s.unreadable))
	}
	return s.found
}
