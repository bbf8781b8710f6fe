package logs

import (
	"cmp"
	"context"
	"time"
)

// pollInterval is one game tick. The log is polled since not every server's
// console is ours to hear, and file notifications fail on container mounts.
const pollInterval = 50 * time.Millisecond

// wait reads on from a mark until an entry matches or ctx ends. It fills the
// page with that entry and what came last before it.
func (r *Reader) wait(ctx context.Context, s *search, from mark, query Query, result *Result) error {
	awaited, err := newFilter(s.page.rules, 0, "waitFor", query.WaitFor)
	if err != nil {
		return err
	}
	awaited.ignoreSpeech = true
	start := s.cursorAt(from)
	var stop, resume mark
	for {
		seen := s.activity()
		watch := search{snapshot: s.snapshot, filter: awaited}
		stop, _ = watch.each(ctx, from, s.end(), func(source, entry string, end mark) bool {
			s.page.add(source, entry)
			result.Matched, resume = true, end
			return false
		})
		checked := s.cursorAt(stop)
		if result.Matched || !r.awaitChange(ctx, seen) {
			break
		}
		s.close()
		s.snapshot = r.snapshot()
		from, _ = s.locate(checked)
	}

	const grace = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	from, _ = s.locate(start)
	s.newest(ctx, from, stop)
	if s.page.refused {
		result.note("Earlier lines from this wait were left out.")
	}
	if !result.Matched {
		resume = stop
		s.explainMiss(ctx, awaited, query, result)
	}
	result.Cursor = s.cursorAt(resume).String()
	return nil
}

func (s *search) explainMiss(ctx context.Context, awaited *filter, query Query, result *Result) {
	result.note("No line matched waitFor within %s. A player's words match only if the pattern names the speaker.", cmp.Or(query.Timeout, DefaultTimeout))
	if query.Cursor != "" || query.Since != "" {
		return
	}
	past := search{snapshot: s.snapshot, filter: awaited, page: &page{rules: s.page.rules, wanted: 1}}
	past.newest(ctx, mark{file: s.end().file}, s.endOfAll())
	if len(past.page.entries) > 0 {
		result.note("A line from before the wait does match: read it with pattern, or next time pass a cursor taken beforehand.")
	}
}

// activity differs whenever there is something new to read.
type activity struct {
	size, modified, console int64
}

// activity describes what the snapshot has seen.
func (s *snapshot) activity() activity {
	seen := activity{console: s.consoleLength}
	if s.latest != nil {
		latest := s.files[len(s.files)-1]
		seen.size, seen.modified = latest.size, latest.modified.UnixNano()
	}
	return seen
}

// awaitChange returns false if ctx ends before there is anything new.
func (r *Reader) awaitChange(ctx context.Context, seen activity) bool {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		now := activity{console: r.transcript.length()}
		if info, err := r.dir.Stat(Latest); err == nil {
			now.size, now.modified = info.Size(), info.ModTime().UnixNano()
		}
		if now != seen {
			return true
		}
	}
}
