package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestVerdictsFollowTheFigures(t *testing.T) {
	fast, slow := millis(500*time.Microsecond), millis(1500*time.Millisecond)
	var all table
	for _, r := range []row{
		ahead("a", fast, slow, "peer", 3000), within("b", slow, fast, "idle", 2), ahead("a", fast, slow, "peer", 3001),
		within("b", fast, fast, "idle", 1), under("c", mebibytes(35<<20), 35),
	} {
		all.add(r)
	}
	var text strings.Builder
	all.print(&text)
	testkit.Contains(t, text.String(), `
| a |  | 0.50 ms | peer 1.50 s | 3000x better | 3000x | met |
| a |  | 0.50 ms | peer 1.50 s | 3000x better | 3001x | **missed** |
| b |  | 1.50 s | idle 0.50 ms | 3000x of it | within 2x | **missed** |
| b |  | 0.50 ms | idle 0.50 ms | 1.00x of it | within 1x | met |
| c |  | 35.0 MiB |  |  | under 35 MiB | **missed** |
`)
}

func TestFlagsPickTrials(t *testing.T) {
	trials, err := options{rows: "logs,path", seeds: "7,8", terrain: "sandbox"}.plan()
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(trials), "[path sandbox 7 path sandbox 8 logs]")
	for want, bad := range map[string]options{"paths": {rows: "paths", seeds: "1"}, "seed": {seeds: "0"}, "moon": {seeds: "1", terrain: "moon"}} {
		_, err := bad.plan()
		testkit.Fails(t, err, want)
	}
}

func TestAWrongAnswerEndsTheTrialAndLeavesNothing(t *testing.T) {
	l := &lab{scratch: t.TempDir()}
	cleaned := false
	err := l.run(t.Context(), plannedTrial{group: group{measure: func(run *trial) {
		run.cleanup(func() { cleaned = true })
		run.together(func() { run.sleep(time.Hour) }, func() { run.require(false, "wrong block") })
		run.report(row{work: "never"})
	}}})
	testkit.Fails(t, err, "wrong block")
	if !cleaned || len(l.table.rows) > 0 {
		t.Errorf("cleaned: %v; rows: %v", cleaned, l.table.rows)
	}
}
