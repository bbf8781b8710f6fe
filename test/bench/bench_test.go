package main

import (
	"encoding/json"
	"fmt"
	"slices"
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
		within("b", fast, fast, "idle", 1), under("c", mebibytes(35<<20), 35), {work: "d", failed: true},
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
| d |  |  |  |  |  | **failed** |
`)
}

func TestFlagsPickTrials(t *testing.T) {
	trials, err := options{rows: "logs,path", seeds: "7,8", terrain: "sandbox"}.plan()
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(trials), "[path sandbox 7 path sandbox 8 logs]")
	trials, err = options{seeds: "7", realWorlds: "maps/alps,coast", terrain: "alps", rows: "walk,azalea", azalea: "peer"}.plan()
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(trials), "[walk alps 7 azalea alps 7 azalea alps 7]")
	trials, err = options{seeds: "7", terrain: "flat"}.plan()
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(trials), "[sprint flat 7 command flood logs size]")
	trials, err = options{seeds: "7", tools: true, rows: "world_map,look"}.plan()
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(trials), "[senses and files worlds]")
	for want, bad := range map[string]options{
		"no tool": {tools: true, rows: "look,leap", seeds: "1"},
		"paths":   {rows: "paths", seeds: "1"}, "seed": {seeds: "0"}, "moon": {seeds: "1", terrain: "moon"},
		"-azalea": {rows: "azalea", seeds: "1"}, "none of those": {rows: "crowd", seeds: "1", terrain: "flat"},
	} {
		_, err := bad.plan()
		testkit.Fails(t, err, want)
	}
}

func TestAWrongAnswerEndsTheTrialAndLeavesNothing(t *testing.T) {
	l := &lab{scratch: t.TempDir(), limit: time.Hour}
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

func TestEveryToolHasACase(t *testing.T) {
	var listed []struct{ Name string }
	testkit.Check(t, json.Unmarshal([]byte(testkit.ReadFile(t, testkit.Root(t), "mcp", "catalog", "testdata", "tools.json")), &listed))
	tools, timedTools := slices.Clone(pageOnly), []string{}
	for _, tool := range listed {
		tools = append(tools, tool.Name)
	}
	for _, s := range suites() {
		for _, c := range s.listCases() {
			if timedTools = append(timedTools, c.tool); !slices.Contains(tools, c.tool) {
				t.Errorf("a case times %s, which is no tool", c.tool)
			}
		}
	}
	for _, name := range tools {
		if !slices.Contains(timedTools, name) {
			t.Errorf("no case times %s; add one to a suite in test/bench", name)
		}
	}
}

func TestTheTableOfToolsNamesSteepGrowth(t *testing.T) {
	times := func(cpu time.Duration) toolTimes { return toolTimes{cpu: cpu, https: new(2 * cpu)} }
	var text strings.Builder
	toolTable{rows: []*toolRow{
		{toolCase{tool: "linear", input: "4 stacks"}, [2]toolTimes{times(time.Millisecond), times(10 * time.Millisecond)}},
		{toolCase{tool: "square"}, [2]toolTimes{times(time.Millisecond), times(100 * time.Millisecond)}},
		{toolCase{tool: "unfinished"}, [2]toolTimes{times(time.Millisecond)}},
	}}.print(&text)
	testkit.Contains(t, text.String(), "| `linear` | 4 stacks | 1.00/10.0 | 2.00/20.0 |  |  |  |\n", "| `unfinished` | **failed** |", "times for `square` (100x).\n")
}

func TestWalksThePeerFailedDoNotFlatterUs(t *testing.T) {
	ours := []*walk{{took: 20 * time.Second, arrived: true, damage: 1}, {took: 10 * time.Second, arrived: true, damage: 2}}
	theirs := []*walk{{took: 22 * time.Second, arrived: true}, {took: 90 * time.Second, damage: 9}}
	var text strings.Builder
	(&table{walkRows(ours, theirs)}).print(&text)
	testkit.Contains(t, text.String(),
		"| 20.0 s | mineflayer 22.0 s | 1.10x better on 1 goals (median 1.10x); only mcsteward arrived at 1 more | 1.25x | **missed** |",
		"| 1 (3 on all 2) | mineflayer 0 |  | no more | **missed** |")
	if rows := walkRows(ours[1:], theirs[1:]); rows[0].met {
		t.Errorf("with nothing to compare: %+v", rows)
	}
	theirs[0].took, ours[1].arrived = time.Minute, false
	if pace := walkRows(ours, theirs)[0]; pace.met || !strings.HasSuffix(pace.result, "mcsteward did not arrive at 1") {
		t.Errorf("with a failure of ours: %+v", pace)
	}
}
