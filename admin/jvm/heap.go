package jvm

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/procfs"
)

// Heap is in bytes. Used includes garbage that is yet to be collected.
type Heap struct{ Used, Max int64 }

// Heap does not pause the JVM.
func (vm *VM) Heap(ctx context.Context) (Heap, error) {
	text, err := vm.command(ctx, "GC.heap_info")
	if err != nil {
		return Heap{}, err
	}
	vm.mu.Lock()
	heap := Heap{Used: parseUsed(text), Max: vm.maxHeap}
	vm.mu.Unlock()
	if heap.Max == 0 {
		flag, err := vm.request(ctx, "printflag", "MaxHeapSize")
		if err != nil {
			return Heap{}, err
		}
		heap.Max, _ = strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(flag), "-XX:MaxHeapSize="), 10, 64) // 0 fails below.
		vm.mu.Lock()
		vm.maxHeap = heap.Max
		vm.mu.Unlock()
	}
	if heap.Used == 0 || heap.Max <= 0 {
		return Heap{}, fmt.Errorf("the JVM describes its heap in an unknown way: %.100q", text)
	}
	return heap, nil
}

// CollectorTime is the processor time of the collector's own threads, which sleep between collections. The serial collector has none.
func (vm *VM) CollectorTime() (total time.Duration) {
	for _, thread := range procfs.Threads(vm.pid) {
		if affix.HasPrefix(thread.Name(), "GC Thread", "ZWorker", "Shenandoah GC") {
			ran, _ := thread.Times()
			total += ran
		}
	}
	return total
}

// usedAmount is "used 16638K" for most collectors, and "26M used" for Shenandoah.
var usedAmount = &lazy.Regexp{Pattern: `\bused (\d{1,12})([BKMG])|\b(\d{1,12})([BKMG]) used`}

// parseUsed adds up the generations. Up to Java 24 the metaspace follows them.
func parseUsed(text string) (used int64) {
	text, _, _ = strings.Cut(text, "Metaspace")
	for _, match := range usedAmount.FindAllStringSubmatch(text, -1) {
		amount, _ := strconv.ParseInt(match[1]+match[3], 10, 64) // The pattern admits only digits.
		used += amount << (10 * strings.Index("BKMG", match[2]+match[4]))
	}
	return used
}
