//go:build unix && long

package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var backupBefore = regexp.MustCompile(`in the backup (\S+)\. `)

func TestAGriefIsUndoneInOneCall(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, profile("keeper", "preset: admin, tools: {server_control: false}")+
		profile("narrow", "preset: admin, paths: {deny: [entities, region]}")+"backups: {every: 0, reserveMiB: 0}\n", flatOffline+"\nview-distance=2")
	s := startSandbox(t, dir, "--regions")
	owner := s.as("owner")
	run := func(lines ...string) {
		for _, line := range lines {
			owner.call("server_command", consoleLine(line))
		}
	}
	has := func(block string) {
		owner.call("server_command", consoleLine("execute if block "+block), "Test passed")
	}
	run(`setblock 3 -60 3 chest{Items:[{Slot:0b,id:"minecraft:diamond",count:7}]}`, "fill -2 -60 -2 1 -59 1 gold_block")
	owner.call("backup_create", args{"label": "sound"})
	run("setblock 3 -60 3 air", "fill -2 -60 -2 1 -59 1 air", "setblock 6 -60 3 stone", "save-all flush")

	box := func(more args) args {
		all := args{"name": "sound", "from": []int{5, -50, 5}, "to": []int{-5, -64, -5}}
		maps.Copy(all, more)
		return all
	}
	owner.picture(t, "backup_restore", box(args{"dryRun": true}), "Dry run", "Blocks: 33.", "block entities: 1.")
	owner.fails("backup_restore", args{"name": "sound", "from": []int{1, 2, 3}}, "give both from and to")
	owner.fails("backup_restore", args{"name": "sound", "dimension": "overworld"}, "give both from and to")
	owner.fails("backup_restore", args{"name": "sound", "from": []int{}, "to": []int{}}, "give both from and to")
	owner.fails("backup_restore", box(args{"world": "world"}), "takes no world")
	owner.fails("backup_restore", box(args{"dimension": "moon"}), "no dimension")
	owner.fails("backup_restore", box(args{"from": []int{9000, 9000}, "to": []int{9001, 9001}}), "no finished, readable chunk")
	s.as("narrow").fails("backup_restore", box(nil), "paths hide")
	has("3 -60 3 air")

	// This part of the grief is saved only by the stop.
	run("setblock 4 -60 4 tnt")
	answer := owner.call("backup_restore", box(nil), "Restored the box", "Blocks: 34.", "running again")
	has("-2 -59 -2 gold_block")
	has("4 -60 4 air")
	has("6 -60 3 stone")
	owner.call("server_command", consoleLine("data get block 3 -60 3 Items"), "diamond")

	asked := s.as("keeper").fails("backup_restore", box(args{"name": backupBefore.FindStringSubmatch(answer)[1]}), "stops a running server")
	testkit.Contains(t, s.approve(t, asked), "Restored the box")
	has("4 -60 4 tnt")
}

func TestACancelledRestoreLeavesTheServerRunning(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "backups: {every: 0, reserveMiB: 0}\n", flatOffline+"\nview-distance=2"), "--regions")
	owner, other := s.as("owner"), s.as("owner")
	s.visit("Alex")
	owner.call("server_command", consoleLine("setblock 3 -60 3 gold_block"))
	owner.call("backup_create", args{})
	owner.call("server_command", consoleLine("setblock 3 -60 3 stone"))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = other.try("backup_restore", args{"name": "latest", "from": []int{0, 0}, "to": []int{5, 5}, "warn": "5m"}) // The job tells how it ended.
	}()
	s.await(`\[Server\] The server restarts in 5 minutes`)
	id := regexp.MustCompile(`(\d+)\D*restore of a box`).FindStringSubmatch(owner.call("job_status", nil, "restore of a box"))[1]
	owner.call("job_status", args{"job": id, "cancel": true}, "nothing was changed")
	<-ended
	s.await(`called off`)
	owner.call("server_command", consoleLine("execute if block 3 -60 3 stone"), "Test passed")
}

func TestABoxIsRestoredUnderAttachOnlyOnceTheGameHasStopped(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {every: 0, reserveMiB: 0}\n", fmt.Sprintf("%s\nview-distance=2\nenable-rcon=true\nrcon.port=%d\nrcon.password=p", flatOffline, testkit.FreePort(t)))
	game := spawn(t, command(t, dir, "sandbox", "--regions"))
	owner := start(t, dir, "attach").as("owner")
	owner.awaitText("server_command", consoleLine("list"), "players online")
	owner.call("server_command", consoleLine("setblock 3 -60 3 gold_block"))
	owner.call("backup_create", args{})
	owner.call("server_command", consoleLine("setblock 3 -60 3 stone"))
	box := args{"name": "latest", "from": []int{0, 0}, "to": []int{5, 5}}
	owner.fails("backup_restore", box, "stop it first")
	game.typeLine("stop")
	game.wait()
	owner.awaitText("server_status", nil, "State: stopped")
	owner.call("backup_restore", box, "Blocks: 1.", "still stopped")
	owner.call("world_find", args{"block": "gold_block"}, "(3, -60, 3)")
}

func TestAPruneRemovesOnlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {every: 0, reserveMiB: 0}\nbots: {protectedAreas: [{from: [1600, 0, 0], to: [1600, 0, 0]}]}\n", "")
	strip := func(length int32, extra map[int32]string) map[string]string {
		var chunks []anviltest.Chunk
		for x := range length {
			chunks = append(chunks, flatChunk(x, 0, map[cube.Pos]string{}, "{InhabitedTime:5L"+extra[x]+"}"))
		}
		return anviltest.Files(t, "world/region", chunks...)
	}
	testkit.WriteFiles(t, dir, strip(250, nil))
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": anviltest.Level(t, "{SpawnX:0,SpawnY:0,SpawnZ:0}")})
	s := startStopped(t, dir)
	owner := s.as("owner")
	owner.call("server_control", args{"action": "start"})
	owner.picture(t, "world_prune", args{"dryRun": true}, "would remove 228 of the 250", "round the spawn 13", "protected 9")
	owner.fails("world_prune", args{"inhabitedUnder": 0}, "more than zero")
	owner.call("world_prune", args{"inhabitedUnder": "100ms"}, "none of the 250")
	asked := owner.fails("world_prune", args{"warn": 0}, "remove 228 chunks")

	// While the owner decides, someone settles at chunk 50 and explores further.
	testkit.WriteFiles(t, dir, strip(255, map[int32]string{50: ",InhabitedTime:9000L"}))
	before := backuptest.DiskUsage(t, filepath.Join(dir, "world"))
	answer := s.approve(t, asked)
	testkit.Contains(t, answer, "Removed 219 of the 255", "lived in 1", "margin 8", "not approved 5", "running again")
	if after := backuptest.DiskUsage(t, filepath.Join(dir, "world")); before-after < 219*4096 {
		t.Errorf("the world has gone from %d bytes to %d", before, after)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, ".mcsteward-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	if _, err := os.Stat(filepath.Join(dir, "world/region/r.2.0.mca")); err == nil {
		t.Error("an empty region is still there")
	}
	owner.call("server_control", args{"action": "stop"})
	testkit.Lacks(t, owner.call("backup_create", args{})+owner.call("server_status", args{})+s.output.String(), "sharp loss")
	owner.call("backup_restore", args{"name": backupBefore.FindStringSubmatch(answer)[1], "from": []int{0, 0}, "to": []int{9000, 0}}, "come back whole, also where they reach out of the box: 219")
	owner.call("world_prune", args{"dryRun": true}, "of the 255")
}
