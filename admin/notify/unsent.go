package notify

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/event"
)

const (
	// saveDelay lets most messages go out first, so that they cost no write.
	saveDelay = 3 * gatherTime
	// unsentLife is less than a week, since a late message tells its time by the weekday.
	unsentLife = 6 * 24 * time.Hour
)

// storedBatch is the format in which a target's unsent notices are kept. They are masked already.
type storedBatch struct {
	Notices []notice           `json:"notices"`
	Omitted map[event.Kind]int `json:"omitted,omitempty"`
}

// key names the target in the file, without giving its address away.
func (t Target) key() string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q", t.URL, t.Events)))
}

// unsentFile keeps what has not been delivered across a restart. One goroutine at a time uses it.
type unsentFile struct {
	// path is empty if nothing is kept.
	path string
	// content is what the file holds, or nil if there is none.
	content []byte
	// failing keeps a full disk from being logged at each event.
	failing bool
}

// load returns the batches by their targets' keys.
func (f *unsentFile) load() (batches map[string]batch) {
	var err error
	if f.content, err = os.ReadFile(f.path); err == nil {
		batches, err = parseUnsent(f.content, time.Now())
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the notifications that were unsent before the restart cannot be read, and are lost", "file", f.path, "error", err)
	}
	return batches
}

// parseUnsent passes over notices that are too old, or of a kind that this release does not know.
func parseUnsent(data []byte, now time.Time) (map[string]batch, error) {
	var stored map[string]storedBatch
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	isSound := func(kind event.Kind, count int) bool {
		_, known := kinds[kind]
		return known && count > 0
	}
	batches := map[string]batch{}
	for key, kept := range stored {
		var b batch
		for _, n := range kept.Notices {
			if isSound(n.Kind, n.Count) && now.Sub(n.Time) < unsentLife {
				b.add(n)
			}
		}
		for kind, count := range kept.Omitted {
			if isSound(kind, count) {
				b.count(kind, count)
			}
		}
		if len(b.notices) > 0 {
			batches[key] = b
		}
	}
	return batches, nil
}

// save removes the file once nothing is unsent.
func (f *unsentFile) save(senders []*sender) {
	stored := map[string]storedBatch{}
	for _, s := range senders {
		if b := s.unsent(); len(b.notices) > 0 {
			stored[s.target.key()] = storedBatch{b.notices, b.omitted}
		}
	}
	var content []byte
	var err error
	switch {
	case f.path == "":
	case len(stored) > 0:
		if content, err = json.Marshal(stored); err == nil && !bytes.Equal(content, f.content) {
			err = atomicfile.Write(f.path, content, 0o600)
		}
	case f.content != nil:
		if err = os.Remove(f.path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	if err == nil {
		f.content = content
	} else if !f.failing {
		slog.Warn("unsent notifications cannot be recorded, so a restart may lose or repeat them", "error", err)
	}
	f.failing = err != nil
}

// keepUnsent brings the file up to date a moment after each change, until ctx ends.
func (n *Notifier) keepUnsent(ctx context.Context) {
	for {
		select {
		case <-n.changed:
		case <-ctx.Done():
			return
		}
		if !pause(ctx, saveDelay) {
			return
		}
		n.saveUnsent()
	}
}

func (n *Notifier) saveUnsent() {
	n.mu.Lock()
	senders, configured := n.senders, n.configured
	n.mu.Unlock()
	if configured { // Until then no sender has taken over what the file holds.
		n.file.save(senders)
	}
}

// noteChange never waits.
func (n *Notifier) noteChange() {
	select {
	case n.changed <- struct{}{}:
	default:
	}
}
