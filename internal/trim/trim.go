// Package trim gives unused memory back to the system while the program is quiet.
//
// By itself the runtime keeps twice the live heap, and lets go of what a burst
// took only after minutes. The game server beside us has better use for it.
package trim

import (
	"context"
	"os"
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
	// A heap may grow by its own size between collections, but by no more than
	// mostGarbage, unless that is less than leastGrowth percent of it.
	mostGarbage, leastGrowth = 32 << 20, 25
)

// WhenQuiet runs until ctx ends. It also has a large heap collected sooner, unless GOGC is set.
func WhenQuiet(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	var h history
	percent, ownersChoice := 100, os.Getenv("GOGC") != ""
	for ticks := time.Tick(period); ; {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
		if metrics.Read(samples); h.due(samples[0].Value.Uint64(), samples[1].Value.Uint64()) {
			debug.FreeOSMemory()
		}
		if next := growthPercent(samples[1].Value.Uint64()); next != percent && !ownersChoice {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}

// growthPercent is the GOGC for so many live bytes. It goes in steps of 5, since each change pauses the program.
func growthPercent(live uint64) int {
	return int(min(max(100*mostGarbage/max(live, 1)/5*5, leastGrowth), 100))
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
