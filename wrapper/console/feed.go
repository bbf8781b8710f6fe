package console

import (
	"context"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// historyBytes of the latest output are always kept.
	historyBytes = 256 << 10
	// backlogBytes are kept for a subscriber that lags; beyond that it skips.
	backlogBytes = 16 << 20
	// chunkOverhead is the memory that a chunk takes besides its text.
	chunkOverhead = 64
	// A reader that catches up after floodBytes rests for floodPause.
	floodBytes = 2 << 10
	floodPause = 2 * time.Millisecond
)

// Feed is the console's output: a bounded history that subscribers read at
// their own pace. Publishing never waits for them. It is safe for concurrent
// use, and outlives each run of the server.
type Feed struct {
	mu          sync.Mutex
	chunks      []chunk // oldest first
	first       int     // the serial number of chunks[0]
	size        int     // bytes held, overhead included
	lines       int     // lines ever published
	subscribers []*Subscription
}

// chunk is one or more whole lines, each ending in a newline.
type chunk struct {
	text        string
	linesBefore int
	notice      bool
}

// NewFeed returns an empty feed.
func NewFeed() *Feed { return &Feed{} }

// Publish adds the server's output: clean lines, each ending in a newline.
func (f *Feed) Publish(lines string) { f.add(lines, false) }

// Notices returns a writer for our own messages, such as the log. They reach
// terminals, in order with the server's lines, but are not the server's output:
// Recent and Subscription.Lines leave them out. Each Write holds whole lines.
func (f *Feed) Notices() io.Writer { return noticeWriter{f} }

type noticeWriter struct{ feed *Feed }

func (w noticeWriter) Write(text []byte) (int, error) {
	w.feed.add(Clean(string(text)), true)
	return len(text), nil
}

func (f *Feed) add(text string, notice bool) {
	if text == "" {
		return
	}
	count := strings.Count(text, "\n")
	f.mu.Lock()
	defer f.mu.Unlock()
	f.chunks = append(f.chunks, chunk{text: text, linesBefore: f.lines, notice: notice})
	f.size += len(text) + chunkOverhead
	f.lines += count
	oldestUnread := f.first + len(f.chunks)
	for _, s := range f.subscribers {
		oldestUnread = min(oldestUnread, s.next)
		select {
		case s.wake <- struct{}{}:
		default:
		}
	}
	for f.size > backlogBytes || f.size > historyBytes && f.first < oldestUnread && len(f.chunks) > 1 {
		f.size -= len(f.chunks[0].text) + chunkOverhead
		f.chunks[0] = chunk{}
		f.chunks = f.chunks[1:]
		f.first++
	}
}

// Recent returns up to limit of the server's latest lines, oldest first.
func (f *Feed) Recent(limit int) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	var lines []string
	for i := len(f.chunks) - 1; i >= 0 && len(lines) < limit; i-- {
		if !f.chunks[i].notice {
			newest := slices.Collect(splitLines(f.chunks[i].text))
			slices.Reverse(newest)
			lines = append(lines, newest[:min(len(newest), limit-len(lines))]...)
		}
	}
	slices.Reverse(lines)
	return lines
}

// Subscribe returns a subscription to everything published from now on.
func (f *Feed) Subscribe() *Subscription { return f.SubscribeFrom(0) }

// SubscribeFrom is Subscribe, starting about that many lines back.
func (f *Feed) SubscribeFrom(linesBack int) *Subscription {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := &Subscription{feed: f, next: f.first + len(f.chunks), linesRead: f.lines, wake: make(chan struct{}, 1)}
	for s.next > f.first && f.lines-s.linesRead < linesBack {
		s.next--
		s.linesRead = f.chunks[s.next-f.first].linesBefore
	}
	f.subscribers = append(f.subscribers, s)
	return s
}

// Subscription is one reader's place in a Feed. One goroutine reads it, and its owner closes it.
type Subscription struct {
	feed *Feed
	wake chan struct{}
	// burst is how much has been read since the reader last caught up.
	burst int
	// The feed's lock guards these.
	next      int
	linesRead int
}

// Batch is a run of lines from a Feed.
type Batch struct {
	// Text is whole lines, each ending in a newline.
	Text string
	// Notice tells our own messages from the server's.
	Notice bool
	// Skipped counts the lines before these that the reader was too slow for.
	Skipped int
}

// Next waits for the next batch. Once ctx has ended it still returns what is
// waiting, and only then ctx's error.
func (s *Subscription) Next(ctx context.Context) (Batch, error) {
	for {
		ended := ctx.Err()
		if batch, ok := s.take(); ok {
			s.burst += len(batch.Text)
			return batch, nil
		}
		if ended != nil {
			return Batch{}, ended
		}
		if s.burst >= floodBytes {
			// Waking for every chunk of a flood would cost the drain more than the lines do.
			s.burst = 0
			time.Sleep(floodPause)
			continue
		}
		s.burst = 0
		select {
		case <-s.wake:
		case <-ctx.Done():
		}
	}
}

func (s *Subscription) take() (Batch, bool) {
	f := s.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	s.next = max(s.next, f.first)
	index := s.next - f.first
	if index == len(f.chunks) {
		return Batch{}, false
	}
	c := f.chunks[index]
	batch := Batch{Text: c.text, Notice: c.notice, Skipped: c.linesBefore - s.linesRead}
	s.next++
	s.linesRead = f.lines
	if index+1 < len(f.chunks) {
		s.linesRead = f.chunks[index+1].linesBefore
	}
	return batch, true
}

// Lines yields the server's lines, without newlines, until ctx ends. A line
// shares memory with its neighbours, so clone what is kept for long.
func (s *Subscription) Lines(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ctx.Err() == nil {
			batch, err := s.Next(ctx)
			if err != nil || batch.Notice {
				continue
			}
			for line := range splitLines(batch.Text) {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// Close lets the feed forget what this subscription has not read.
func (s *Subscription) Close() {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	s.feed.subscribers = slices.DeleteFunc(s.feed.subscribers, func(other *Subscription) bool { return other == s })
}

// splitLines yields each line of newline-terminated text, without its newline.
func splitLines(text string) iter.Seq[string] {
	return strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n")
}
