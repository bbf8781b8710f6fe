package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/wrapper"
)

const (
	// The heap is read every heapInterval, and judged by its last heapReadings.
	heapInterval, heapReadings = 5 * time.Second, 12
	// It is nearly full once it stays above fullHeap through collections, and until it falls below easedHeap.
	fullHeap, easedHeap = 0.85, 0.80
)

// Heap is the JVM's heap, in bytes.
type Heap struct {
	jvm.Heap
	// Least is the lowest use of the last minute. Once a collection has run, it is near what is really in use.
	Least int64
	full  bool
}

func (h Heap) problem() Problem {
	return Problem{Condition: HeapFull, Text: fmt.Sprintf("The heap is nearly full: collections leave %s of its %s in use.", humanize.IBytes(uint64(h.Least)), humanize.IBytes(uint64(h.Max)))}
}

// judgeHeap takes the latest readings, oldest first. A heap may fill with garbage and stay so for long,
// so it counts as full only if collections have run, which shows as a fall, and have not helped.
func judgeHeap(now jvm.Heap, used []int64, wasFull bool) *Heap {
	falls := 0
	for i := 1; i < len(used); i++ {
		if used[i] < used[i-1] {
			falls++
		}
	}
	heap := &Heap{Heap: now, Least: slices.Min(used)}
	part := float64(heap.Least) / float64(now.Max)
	heap.full = wasFull && part >= easedHeap || len(used) == heapReadings && falls >= 2 && part >= fullHeap
	return heap
}

func (w *Watcher) watchHeap(ctx context.Context) {
	var used []int64
	var last *jvm.VM
	for pause := checkInterval; sleep(ctx, pause); {
		w.mu.Lock()
		state := *w.present()
		w.mu.Unlock()
		if state.vm != last {
			last, used = state.vm, nil
		}
		if pause = heapInterval; state.vm == nil {
			if w.config.Server.Status().State == wrapper.Starting {
				pause = checkInterval
			}
			continue
		}
		limited, cancel := context.WithTimeout(ctx, time.Minute)
		now, err := state.vm.Heap(limited)
		cancel()
		if err != nil {
			pause = slowInterval
			continue
		}
		used = append(used[max(len(used)-heapReadings+1, 0):], now.Used)
		w.update(state.since, func(s *runState) { s.Heap = judgeHeap(now, used, s.Heap != nil && s.Heap.full) })
	}
}
