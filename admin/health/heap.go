package health

import (
	"context"
	"fmt"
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

// heapReading has the collector's time only while the heap is near its limit.
type heapReading struct {
	used      int64
	collector time.Duration
}

// judgeHeap takes the latest readings, oldest first. A heap may fill with garbage and stay so for long, so it counts
// as full only if collections have run and have not helped. One that frees next to nothing shows only in the collector's time.
func judgeHeap(now jvm.Heap, readings []heapReading, wasFull bool) *Heap {
	heap, collections := &Heap{Heap: now, Least: readings[0].used}, 0
	for i, after := range readings[1:] {
		if before := readings[i]; after.used < before.used || after.collector-before.collector > time.Millisecond {
			collections++
		}
		heap.Least = min(heap.Least, after.used)
	}
	part := float64(heap.Least) / float64(now.Max)
	heap.full = wasFull && part >= easedHeap || len(readings) == heapReadings && collections >= 2 && part >= fullHeap
	return heap
}

func (w *Watcher) watchHeap(ctx context.Context) {
	var readings []heapReading
	var last *jvm.VM
	for pause := checkInterval; sleep(ctx, pause); {
		w.mu.Lock()
		state := *w.present()
		w.mu.Unlock()
		if state.vm != last {
			last, readings = state.vm, nil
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
		reading := heapReading{used: now.Used}
		if float64(now.Used) >= easedHeap*float64(now.Max) {
			reading.collector = state.vm.CollectorTime()
		}
		readings = append(readings[max(len(readings)-heapReadings+1, 0):], reading)
		w.update(state.since, func(s *runState) { s.Heap = judgeHeap(now, readings, s.Heap != nil && s.Heap.full) })
	}
}
