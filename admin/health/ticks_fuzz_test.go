package health

import (
	"encoding/json"
	"strings"
	"testing"
)

// FuzzTicks reads any reply. Its figures are never negative, and finite, as the history and the page need them.
func FuzzTicks(f *testing.F) {
	f.Add("The game is frozenTarget tick rate: 20,0 per second.Average time per tick: 3,2ms (Target: 50,0ms)Percentiles: P50: 3,0ms P95: 4,1ms P99: 9,9ms, sample: 100")
	f.Add("Average time per tick: " + strings.Repeat("9", 400) + ".0ms (Target: 50.0ms)")
	f.Fuzz(func(t *testing.T, reply string) {
		ticks := parseTicks(reply)
		if _, err := json.Marshal(ticks); err != nil || ticks != nil && (ticks.Budget <= 0 || min(ticks.Average, ticks.P95, ticks.P99) < 0) {
			t.Errorf("got %+v (%v)", ticks, err)
		}
	})
}
