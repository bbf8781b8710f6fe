package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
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
	maxExamples     = 3
)

// Match is a masked line, or the part of a long one around the match.
type Match struct {
	// Path is quoted if it holds characters that cannot be printed.
	Path string
	Line int
	Text string
	// MoreInFile tells that later matches of this file were left out.
	MoreInFile bool
}

// SkipCause is why a search of a folder passed over a file.
type SkipCause int

// The causes. A region file is searched only when it is named.
const (
	SkippedRegion SkipCause = iota
	SkippedBinary
	SkippedSecret
	SkippedLink
	SkippedUnreadable
	skipCauses
)

// Skipped counts the files that were passed over for one cause, and names the first few.
type Skipped struct {
	Count    int
	Examples []string
}

// Matches is the result of a search.
type Matches struct {
	Found []Match
	// Files counts the files that were searched.
	Files   int
	Skipped [skipCauses]Skipped
	// AsPlainText tells that the pattern was not a valid expression.
	AsPlainText bool
	// These tell why the result is not whole: the answer was full, time ran out, or the profile's limits on logs were reached.
	Full, TimedOut, LogLimitReached bool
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
	limited, cancel := context.WithTimeout(ctx, timeLimit)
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
	s.TimedOut = errors.Is(limited.Err(), context.DeadlineExceeded)
	return s.Matches, ctx.Err()
}

// A search is the state of one call of Search.
type search struct {
	Matches
	view    View
	stop    context.CancelFunc
	lines   *logs.LineSearch
	perFile int
	// bytes measures the matches so far. logLines and logBytes count those in logs.
	bytes, logLines, logBytes int
}

func (s *search) compile(pattern string) error {
	flags := "(?i)"
	if strings.ContainsFunc(pattern, unicode.IsUpper) {
		flags = ""
	}
	if _, err := regexp.Compile(pattern); err != nil {
		s.AsPlainText, pattern = true, regexp.QuoteMeta(pattern)
	}
	expression, err := regexp.Compile(flags + pattern)
	if err == nil {
		s.lines = logs.NewLineSearch(expression, s.view.logs)
	}
	return err
}

// folder searches settings before logs and saves, which are many and slow. Links to folders are not followed.
func (s *search) folder(ctx context.Context, top string) {
	var slow []string
	for queue := []string{top}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		entries, err := s.view.entries(queue[0])
		s.noteError(ctx, queue[0], err)
		for _, entry := range entries {
			switch name := path.Join(queue[0], entry.Name()); {
			case entry.IsDir():
				queue = append(queue, name)
			case ctx.Err() != nil:
			case isRegion(name):
				s.skip(SkippedRegion, name)
			case isBinary(name), !entry.Type().IsRegular() && entry.Type()&fs.ModeSymlink == 0:
				s.skip(SkippedBinary, name)
			case hasExtension(name, "gz") || isNBT(name) || isLog(name):
				slow = append(slow, name)
			default:
				s.noteError(ctx, name, s.file(ctx, name))
			}
		}
	}
	// Rotated logs are named by their dates, so this takes the newest first.
	for _, name := range slices.Backward(slow) {
		if ctx.Err() == nil {
			s.noteError(ctx, name, s.file(ctx, name))
		}
	}
}

func (s *search) noteError(ctx context.Context, name string, err error) {
	switch {
	case err == nil, ctx.Err() != nil:
	case errors.Is(err, ErrNotText), errors.Is(err, ErrDamaged), errors.Is(err, folder.ErrNotRegular):
		s.skip(SkippedBinary, name)
	case errors.Is(err, errAllSecret):
		s.skip(SkippedSecret, name)
	case errors.Is(err, ErrIsFolder), IsRefusal(err):
		s.skip(SkippedLink, name)
	default:
		s.skip(SkippedUnreadable, name)
	}
}

func (s *search) skip(cause SkipCause, name string) {
	skipped := &s.Skipped[cause]
	if skipped.Count++; len(skipped.Examples) < maxExamples {
		skipped.Examples = append(skipped.Examples, printable(name))
	}
}

func (s *search) file(ctx context.Context, name string) error {
	place, err := s.view.locateFile(name)
	if err != nil {
		return err
	}
	defer place.Close()
	linesBefore, matchesBefore, wantsMore := 0, len(s.Found), true
	_, err = s.view.scan(ctx, place, func(next piece) bool {
		use := func(line logs.LineMatch) bool {
			match := Match{Path: printable(name), Line: linesBefore + line.Index + 1, Text: strings.Clone(excerpt(line.Text, line.At))}
			wantsMore = s.add(match, len(s.Found)-matchesBefore, next.ofLog)
			return wantsMore
		}
		if next.rawLog != nil {
			lines := s.lines.InLog(next.rawLog, use)
			linesBefore += lines
			return wantsMore
		}
		// A slow pattern must not run long past the time limit.
		for rest := next.text; rest != "" && wantsMore && ctx.Err() == nil; {
			end := min(len(rest), pieceBytes)
			line, _, _ := strings.Cut(rest[end:], "\n")
			end = min(len(rest), end+len(line)+1)
			lines := s.lines.InText(rest[:end], use)
			linesBefore, rest = linesBefore+lines, rest[end:]
		}
		return wantsMore
	})
	if err == nil {
		s.Files++
	}
	return err
}

// add records a match that follows earlier ones in its file, and reports whether to go on in that file.
func (s *search) add(match Match, earlier int, ofLog bool) bool {
	const roomForNotes, lineOverhead = 4000, 12
	switch {
	case len(s.Found) == maxMatches || s.bytes > PageBytes-roomForNotes:
		s.Full = true
		s.stop()
		return false
	case earlier == s.perFile:
		s.Found[len(s.Found)-1].MoreInFile = true
		s.bytes += len(match.Path) + 5*lineOverhead
		return false
	case ofLog:
		shown := logs.CutLine(match.Text+"\n", s.view.logs.MaxBytes)
		s.logLines, s.logBytes, match.Text = s.logLines+1, s.logBytes+len(shown), strings.TrimSuffix(shown, "\n")
		if s.LogLimitReached = !s.view.logs.Admits(s.logLines, s.logBytes); s.LogLimitReached {
			return false
		}
	}
	s.Found, s.bytes = append(s.Found, match), s.bytes+len(match.Path)+len(match.Text)+lineOverhead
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
