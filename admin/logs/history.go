package logs

import (
	"context"
	"slices"
	"time"
)

// History is the server's raw logs, for code that draws conclusions from them.
// One goroutine owns and closes it.
type History struct {
	// Logs are newest first. The first is the console's output if the last run
	// wrote nothing to the latest log.
	Logs []Log
	// Unreadable, unless nil, is why files are missing from Logs.
	Unreadable error
	logs       *snapshot
}

// Log is one file, or the console's output.
type Log struct {
	// Source is Latest, a rotated file or ConsoleSource.
	Source string
	whole  span
	logs   *snapshot
}

// History opens the logs as they are now.
func (r *Reader) History() *History {
	logs := r.snapshot()
	h := &History{Unreadable: logs.unreadable, logs: logs}
	for _, part := range slices.Backward(logs.between(mark{}, logs.endOfAll())) {
		h.Logs = append(h.Logs, Log{Source: part.name, whole: part, logs: logs})
	}
	return h
}

// Close releases the logs.
func (h *History) Close() { h.logs.close() }

// Written returns when the last line was written.
func (l Log) Written() time.Time {
	if file := slices.Index(l.logs.files, l.whole.source); file >= 0 {
		return time.UnixMicro(l.logs.modified(file))
	}
	pieces := l.logs.output.pieces
	return pieces[len(pieces)-1].arrived
}

// The start of a run shows what loaded, and its end what happened last.
const headBytes, tailBytes = 16 << 20, 48 << 20

// Skipped counts the bytes in the middle of a huge log that Each passes over.
func (l Log) Skipped() int64 {
	if l.whole.content == nil {
		return 0
	}
	return max(l.whole.to-headBytes-tailBytes, 0)
}

// Each passes use each line that has a header, together with the lines that belong
// to it, until use returns false. The text is unmasked, and valid only during the call.
func (l Log) Each(ctx context.Context, use func(entry string) bool) error {
	parts := []span{l.whole}
	if l.Skipped() > 0 {
		parts = []span{{l.whole.source, 0, headBytes}, {l.whole.source, l.whole.to - tailBytes, l.whole.to}}
	}
	more := true
	for _, part := range parts {
		err := part.forward(l.logs.dir, func(b block) bool {
			for start, end := range b.entries() {
				if more = use(b.text[start:end]); !more {
					break
				}
			}
			return more && ctx.Err() == nil
		})
		if err != nil || !more {
			return err
		}
	}
	return ctx.Err()
}
