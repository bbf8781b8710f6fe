package logs

import (
	"context"
	"slices"
	"strings"
)

// search is one reading of a snapshot. One goroutine owns it.
type search struct {
	*snapshot
	filter *filter
	page   *page
	// problems are the files that could not be read to their end.
	problems []error
	// bounds is scratch space.
	bounds [][2]int
}

func (s *search) report(err error) {
	const mostReported = 3
	if err != nil && len(s.problems) < mostReported {
		s.problems = append(s.problems, err)
	}
}

// each passes the entries that the filter lets through to use, oldest first. It
// returns the place of the entry that use refused, or where ctx ended, and false.
func (s *search) each(ctx context.Context, from, to mark, use func(source, entry string, end mark) bool) (stop mark, finished bool) {
	for _, part := range s.between(from, to) {
		stopped := false
		s.report(part.forward(s.dir, func(b block) bool {
			if stopped = ctx.Err() != nil; stopped {
				stop = s.markAt(part, b.offset)
				return false
			}
			for start, end := range s.filter.candidates(b) {
				entry := s.filter.pass(b.text[start:end])
				if stopped = entry != "" && !use(part.name, entry, s.markAt(part, b.offset+int64(end))); stopped {
					stop = s.markAt(part, b.offset+int64(start))
					break
				}
			}
			return !stopped
		}))
		if stopped {
			return stop, false
		}
	}
	return to, true
}

// oldest fills the page with the first entries between two marks.
func (s *search) oldest(ctx context.Context, from, to mark) (stop mark, finished bool) {
	return s.each(ctx, from, to, func(source, entry string, _ mark) bool { return s.page.add(source, entry) })
}

// newest fills the page with the last entries between two marks. They go before
// what the page holds. It returns the source that it was reading if ctx ended.
func (s *search) newest(ctx context.Context, from, to mark) (unfinished string) {
	defer func() { slices.Reverse(s.page.entries) }()
	for _, part := range slices.Backward(s.between(from, to)) {
		if s.page.lines >= s.page.wanted {
			s.page.refused = true // There is no need to unpack a file to learn that.
			return ""
		}
		if part.content != nil {
			s.report(readBackward(part.content, part.from, part.to, func(b block) bool {
				return s.addAll(part.name, s.lastOf(b, nil)) && ctx.Err() == nil
			}))
		} else if last := s.lastOfArchive(ctx, part); ctx.Err() == nil {
			s.addAll(part.name, last)
		}
		if s.page.refused {
			return ""
		}
		if ctx.Err() != nil {
			return part.name
		}
	}
	return ""
}

func (s *search) addAll(source string, entries []string) bool {
	return !slices.ContainsFunc(entries, func(entry string) bool { return !s.page.add(source, entry) })
}

// lastOfArchive is lastOf for a file that can be read only from its start.
func (s *search) lastOfArchive(ctx context.Context, part span) (last []string) {
	s.report(part.forward(s.dir, func(b block) bool {
		last = s.lastOf(b, last)
		return ctx.Err() == nil
	}))
	return last
}

// lastOf returns the entries of b that pass, newest first and then those of
// earlier, up to one more than the page has room for.
func (s *search) lastOf(b block, earlier []string) []string {
	s.bounds = s.bounds[:0]
	for start, end := range s.filter.candidates(b) {
		s.bounds = append(s.bounds, [2]int{start, end})
	}
	var last []string
	lines, size := s.page.lines, s.page.bytes
	keep := func(entry string) (more bool) {
		if entry == "" {
			return true
		}
		more = lines < s.page.wanted && size < s.page.rules.MaxBytes+blockSize
		last = append(last, entry)
		lines, size = lines+strings.Count(entry, "\n"), size+len(entry)
		return more
	}
	for _, bound := range slices.Backward(s.bounds) {
		if !keep(s.filter.pass(b.text[bound[0]:bound[1]])) {
			return last
		}
	}
	for _, entry := range earlier {
		if !keep(entry) {
			break
		}
	}
	return last
}
