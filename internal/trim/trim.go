// Package trim gives unused memory back to the system while the program is quiet.
//
// By itself the runtime keeps twice the live heap, and lets go of what a burst
// took only after minutes. The game server beside us has better use for it.
package trim

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	period = 2 * time.Second
	// A period in which more than quietBytes were allocated is a busy one, and is left alone.
	quietBytes = 1 << 20
	// A collection is worth its time once the garbage may be leastGarbage, and an eighth of the live heap.
	leastGarbage = 1 << 20
)

// WhenQuiet runs until ctx ends.
func WhenQuiet(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	var h history
	for ticks := time.Tick(period); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		if metrics.Read(samples); h.due(samples[0].Value.Uint64(), samples[1].Value.Uint64()) {
			debug.FreeOSMemory()
		}
	}
}

// history holds the bytes that had ever been allocated at the last look, and at the last trim.
type history struct{ looked, trimmed uint64 }

func (h *history) due(allocated, live uint64) bool {
	quiet := allocated-h.looked <= quietBytes
	h.looked = allocated
	if !quiet || allocated-h.trimmed < max(leastGarbage, live/8) {
		return false
	}
	h.trimmed = allocated
	return true
}
