package web

import (
	"slices"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/history"
	statustools "github.com/mcsteward/mcsteward/mcp/catalog/status"
)

func TestAMonthIsThinnedAndKeepsItsWorstMinute(t *testing.T) {
	to := time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC)
	period := history.Period{From: to.Add(-history.Kept), To: to}
	for i := range 1000 {
		minute := history.NewMinute(period.From.Add(time.Duration(i) * time.Minute))
		tick, disk := 5.0, 900.0
		if i == 130 {
			tick, disk = 400, 7
		}
		minute.Set(history.Tick, tick)
		minute.Set(history.DiskFree, disk)
		period.Minutes = append(period.Minutes, minute)
	}
	view := historyOf(statustools.History{Period: period})
	tick, disk := view.Figures["tick"], view.Figures["disk"]
	if len(view.Times) != 721 || *tick[1] != 5 || *tick[2] != 400 || *disk[2] != 7 || *disk[3] != 900 || tick[100] != nil {
		t.Errorf("%d points; the third has %v ms and %v bytes", len(view.Times), *tick[2], *disk[2])
	}
	if slices.ContainsFunc(view.Figures["heap"], func(value *float32) bool { return value != nil }) {
		t.Error("a figure that was not measured has values")
	}
}
