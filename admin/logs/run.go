package logs

import (
	"context"
	"iter"
	"time"
)

// Run is the raw output of the server's last run. One goroutine owns and closes it.
type Run struct {
	// Source is Latest, a rotated file, ConsoleSource, or "" if there is no output at all.
	Source string
	// Written is when the last line was, if that is known.
	Written time.Time
	// Skipped counts the bytes in the middle of a huge log that Entries passes over.
	Skipped int64

	logs  *snapshot
	spans []span
	err   error
}

// The start of a run shows what loaded, and its end what happened last.
const runHeadBytes, runTailBytes = 16 << 20, 48 << 20

// LastRun opens the output of the server's last run.
func (r *Reader) LastRun() (*Run, error) {
	logs, err := r.snapshot()
	if err != nil {
		return nil, err
	}
	run := &Run{logs: logs}
	all := logs.between(mark{}, logs.endOfAll())
	if len(all) == 0 {
		return run, nil
	}
	last := all[len(all)-1]
	run.Source, run.Written, run.spans = last.name, last.modified, []span{last}
	if last.content != nil && last.to > runHeadBytes+runTailBytes {
		run.Skipped = last.to - runHeadBytes - runTailBytes
		run.spans = []span{{last.source, 0, runHeadBytes}, {last.source, last.to - runTailBytes, last.to}}
	}
	return run, nil
}

// Entries yields each line that has a header together with the lines that belong
// to it, unmasked. A string is valid only until the next is yielded.
func (r *Run) Entries(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := true
		for _, part := range r.spans {
			if r.err = part.forward(r.logs.dir, func(b block) bool {
				for start, end := range b.entries() {
					if more = yield(b.text[start:end]); !more {
						break
					}
				}
				return more && ctx.Err() == nil
			}); r.err != nil || !more {
				return
			}
		}
	}
}

// Err reports what kept Entries from reaching the end.
func (r *Run) Err() error { return r.err }

// Close releases the log.
func (r *Run) Close() { r.logs.close() }
