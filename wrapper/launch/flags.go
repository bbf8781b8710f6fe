package launch

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Heap sizes, in MiB.
const (
	minHeap        = 256
	maxDefaultHeap = 8 << 10
	maxHeap        = 4 << 20
)

// jvmFlags sizes the heap, and tunes the collector for a game that allocates
// much, keeps little and must not pause for long.
func jvmFlags(options Options) ([]string, error) {
	heap := defaultHeap(memoryBytes())
	if options.Memory != "" {
		var err error
		if heap, err = parseHeap(options.Memory); err != nil {
			return nil, err
		}
	}
	tuning := options.JVMFlags
	if len(tuning) == 0 {
		tuning = []string{
			"-XX:+UseG1GC", "-XX:MaxGCPauseMillis=200", "-XX:+DisableExplicitGC", "-XX:+PerfDisableSharedMem",
			"-XX:+UnlockExperimentalVMOptions", "-XX:G1NewSizePercent=30", "-XX:G1MaxNewSizePercent=40",
			"-XX:G1HeapRegionSize=8M", "-XX:G1ReservePercent=20", "-XX:InitiatingHeapOccupancyPercent=15",
		}
	}
	return slices.Concat([]string{fmt.Sprintf("-Xmx%dM", heap)}, tuning), nil
}

// defaultHeap leaves two fifths of memory to the JVM's own needs, the bots and the file cache.
func defaultHeap(memory uint64) int {
	heap := int(min(memory>>20*3/5, maxDefaultHeap))
	return max(heap-heap%minHeap, minHeap)
}

// parseHeap reads a size as Java does, where G and M are powers of two, into MiB.
func parseHeap(text string) (int, error) {
	size := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "B"), "I")
	for unit, mebibytes := range map[string]float64{"G": 1 << 10, "M": 1} {
		if digits, ok := strings.CutSuffix(size, unit); ok {
			number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
			if heap := math.Round(number * mebibytes); err == nil && minHeap <= heap && heap <= maxHeap {
				return int(heap), nil
			}
		}
	}
	return 0, fmt.Errorf("%q is not a heap size; write one such as 4G or 1536M, of at least %dM", text, minHeap)
}
