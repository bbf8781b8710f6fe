//go:build unix && peers

package e2e

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTheJavaServerLoadsARestoredAndPrunedWorld(t *testing.T) {
	t.Parallel()
	dir := javaFolder(t, "backups: {every: 0, reserveMiB: 0}\n", "")
	isReal := useRealWorld(t, dir, "built-1.20.5")
	s := launchJava(t, dir, "26.1")
	s.awaitReady()
	judge := s.as("judge")
	run := func(lines ...string) {
		for _, line := range lines {
			judge.call("server_command", consoleLine(line))
		}
	}
	run("setblock -1 100 -1 gold_block", "setblock 0 100 0 oak_log[axis=x]", "setblock 9 100 0 gold_block", "save-all")
	judge.call("backup_create", args{"label": "sound"})
	run("setblock -1 100 -1 air", "setblock 0 100 0 tnt", "setblock 1 100 1 tnt", "setblock 9 100 0 sand")
	judge.call("backup_restore", args{"name": "sound", "from": []int{-8, -8}, "to": []int{8, 8}, "warn": 0}, "Blocks: 3.", "running again")
	if isReal {
		judge.picture(t, "world_prune", args{"dryRun": true}, "would remove")
		testkit.Contains(t, s.approve(t, judge.fails("world_prune", args{"warn": 0}, "approve")), "Approved")
		testkit.Eventually(t, "the prune has ended", func() bool { return strings.Contains(judge.call("job_status", args{}), "(prune) finished") })
	}
	for _, block := range []string{"-1 100 -1 gold_block", "0 100 0 oak_log", "1 100 1 air", "9 100 0 sand"} {
		judge.call("server_command", consoleLine("execute if block "+block), "Test passed")
	}
	judge.call("server_command", consoleLine("getblock 0 100 0"), "axis=x")
	wantNoComplaints(t, s)
}
