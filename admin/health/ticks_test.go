package health

import "testing"

func TestParseTicks(t *testing.T) {
	const average, percentiles = "Average time per tick: 80,5ms (Target: 50,0ms)", "Percentiles: P50: 3,6ms P95: 8,3ms P99: 16,0ms, sample: 100"
	slow := Ticks{Average: 80.5, Budget: 50, P95: 8.3, P99: 16}
	for reply, want := range map[string]Ticks{
		"The game is running normally\nTarget tick rate: 20.0 per second.\n" + average + "\n" + percentiles: slow,
		"The game is running normallyTarget tick rate: 20.0 per second.\n" + average + percentiles:          slow,
		"The game is sprinting\nAverage time per tick: 0.5ms":                                               {Average: 0.5, Budget: 50, Mode: "sprinting"},
	} {
		if got := parseTicks(reply); got == nil || *got != want {
			t.Errorf("%q: got %+v", reply, got)
		}
	}
	if parseTicks("Unknown or incomplete command") != nil || !slow.Overloaded() || (Ticks{Average: 4, Budget: 50}).PerSecond() != 20 {
		t.Error("wrong reading")
	}
}
