package logs

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// transcriptBytes bounds the console output that is kept.
const transcriptBytes = 1 << 20

// transcript is the console's latest output, with the time at which it came.
// It stands in for the log of a server that writes none, or dies before it can.
// It is safe for concurrent use.
type transcript struct {
	mu     sync.Mutex
	pieces []piece
	size   int
	total  int64
	// serverZone is nil while it is taken to be ours.
	serverZone *time.Location
	// lastClock and lastOffset are the time of the last line that fitted a
	// zone, and how far that zone is ahead of ours.
	lastClock, lastOffset time.Duration
}

type piece struct {
	text    string
	start   int64
	arrived time.Time
}

// pieceOverhead is the memory that a piece takes besides its text.
const pieceOverhead = 64

// output is a copy of the end of a transcript.
type output struct {
	text string
	// start counts the console's bytes before text.
	start  int64
	pieces []piece
}

func (o output) end() int64 { return o.start + int64(len(o.text)) }

// follow records the subscription's lines until ctx ends.
func (t *transcript) follow(ctx context.Context, lines *console.Subscription) {
	for ctx.Err() == nil {
		if batch, err := lines.Next(ctx); err == nil && !batch.Notice {
			t.add(batch.Text, time.Now())
		}
	}
}

func (t *transcript) add(text string, now time.Time) {
	last := ParseRaw(text[lineStart(text, len(text)-1):])
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pieces = append(t.pieces, piece{text: text, start: t.total, arrived: now})
	t.total += int64(len(text))
	t.size += len(text) + pieceOverhead
	for t.size > transcriptBytes && len(t.pieces) > 1 {
		t.size -= len(t.pieces[0].text) + pieceOverhead
		t.pieces[0] = piece{}
		t.pieces = t.pieces[1:]
	}
	if last.HasHeader {
		t.learnZone(last, now)
	}
}

// learnZone compares a fresh line's time with ours. Logs name no time zone, and
// a server in a container is often in another. Two lines of different seconds
// must agree, since an old line that is printed again can fit a zone by chance.
func (t *transcript) learnZone(fresh logline.Record, now time.Time) {
	const step, tolerance = 15 * time.Minute, 2 * time.Second
	_, localSeconds := now.Zone()
	ahead := (fresh.Clock-clockOf(now)+day+day/2)%day - day/2
	if (ahead - ahead.Round(step)).Abs() > tolerance {
		return
	}
	if ahead = ahead.Round(step); ahead == 0 {
		t.serverZone = nil
	} else if ahead == t.lastOffset && fresh.Clock != t.lastClock {
		t.serverZone = time.FixedZone("", localSeconds+int(ahead.Seconds()))
	}
	t.lastClock, t.lastOffset = fresh.Clock, ahead
}

func (t *transcript) zone() *time.Location {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.serverZone == nil {
		return time.Local
	}
	return t.serverZone
}

func (t *transcript) length() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.total
}

// since returns the output that came at or after moment.
func (t *transcript) since(moment time.Time) output {
	t.mu.Lock()
	out := output{start: t.total, pieces: slices.Clone(t.pieces[firstSince(t.pieces, moment):])}
	t.mu.Unlock()
	var text strings.Builder
	for _, p := range out.pieces {
		text.WriteString(p.text)
	}
	out.text = text.String()
	out.start -= int64(len(out.text))
	return out
}

func firstSince(pieces []piece, moment time.Time) int {
	i, _ := slices.BinarySearchFunc(pieces, moment, func(p piece, moment time.Time) int { return p.arrived.Compare(moment) })
	return i
}
