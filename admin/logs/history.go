package logs

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// History is the server's raw logs, for code that draws conclusions from them.
// One goroutine owns and closes it.
type History struct {
	// Logs are newest first. The first is the console's output if the last run
	// wrote nothing to the latest log.
	Logs []Log
	// Console is what the last run printed, if that is not the first of Logs. It has
	// what Java writes past the logger, and what a full disk kept out of the file.
	Console *Log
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
	h.Logs = h.from(mark{})
	if printed := r.transcript.since(r.started()); logs.output.text == "" && printed.text != "" {
		text := &source{name: ConsoleSource, content: strings.NewReader(printed.text)}
		h.Console = &Log{Source: ConsoleSource, whole: span{text, 0, int64(len(printed.text))}, logs: &snapshot{dir: r.dir, output: printed, zone: logs.zone}}
	}
	return h
}

func (h *History) from(start mark) (newestFirst []Log) {
	for _, part := range slices.Backward(h.logs.between(start, h.logs.endOfAll())) {
		newestFirst = append(newestFirst, Log{Source: part.name, whole: part, logs: h.logs})
	}
	return newestFirst
}

// Since reads a time in the forms of Query.Since, and returns it with the parts of Logs from then on.
func (h *History) Since(ctx context.Context, since string) (time.Time, []Log, error) {
	moment, err := ParseSince(since, time.Now().In(h.logs.zone))
	if err != nil {
		return time.Time{}, nil, err
	}
	at, err := h.logs.find(ctx, moment)
	return moment, h.from(at), err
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

// TimeOfLast returns the date and time of the log's last line with a header, in the server's time zone.
func (l Log) TimeOfLast(last logline.Record) time.Time {
	dated := *l.whole.source
	dated.modified = l.Written()
	year, month, date := l.logs.lastDate(&dated, calendar{last: last}).Date()
	return time.Date(year, month, date, 0, 0, int(last.Clock/time.Second), 0, l.logs.zone)
}

// The start of a run shows what loaded, and its end what happened last.
const headBytes, tailBytes = 16 << 20, 48 << 20

// Skipped counts the bytes in the middle of a huge log that Each passes over.
func (l Log) Skipped() int64 {
	if l.whole.content == nil {
		return 0
	}
	return max(l.whole.to-l.whole.from-headBytes-tailBytes, 0)
}

// Each passes use each line that has a header, together with the lines that belong
// to it, until use returns false. The text is unmasked, and valid only during the call.
func (l Log) Each(ctx context.Context, use func(entry string) bool) error {
	parts := []span{l.whole}
	if l.Skipped() > 0 {
		parts = []span{{l.whole.source, l.whole.from, l.whole.from + headBytes}, {l.whole.source, l.whole.to - tailBytes, l.whole.to}}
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
