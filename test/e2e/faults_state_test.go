//go:build long && linux

package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// damages are what a power cut, a full disk or a slip in an editor leaves of a file.
var damages = map[string]func(content string) string{
	"cut short": func(content string) string { return content[:len(content)/2] },
	"zeros":     func(content string) string { return strings.Repeat("\x00", len(content)) },
	"empty":     func(string) string { return "" },
	"null":      func(string) string { return "null" },
	"no fields": func(string) string { return "{}" },
}

// isTheOwners tells the files that mcsteward must not make anew by itself, since clients or the owner's choices depend on them.
func isTheOwners(name string) bool {
	return name == "config.yml" || strings.HasSuffix(name, ".pem") || strings.HasSuffix(name, ".key")
}

// useEverything makes each part store its state, and leaves a request waiting, whose id it returns.
func (r *paperRig) useEverything() (request string) {
	r.t.Helper()
	page := r.openPage()
	page.must("call/map_tile", landTile, `"Image":"`)
	page.must("call/server_history", "{}")
	r.master.call("schedule_set", args{"name": "weekly", "at": "@weekly", "tool": "players_list"}, "Scheduled")
	r.master.call("fs_write", args{"path": "notes.txt", "content": r.url})
	r.cli("deny", requestIn(r.t, r.master.fails("plugin_install", installOf("1"))))
	r.master.call("server_control", args{"action": "stop"}) // The puppet cannot pause its saving.
	made := r.master.call("backup_create", nil, "Made and verified")
	r.master.call("backup_restore", args{"name": backupNamePattern.FindString(made), "dryRun": true})
	r.master.call("server_control", args{"action": "start"}, "running")
	return requestIn(r.t, r.as("asker").fails("server_command", marking("damaged")))
}

func TestFaultDamagedStateFiles(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	request := r.useEverything()
	for _, kind := range slices.Sorted(maps.Keys(damages)) {
		r.stop()
		damaged := map[string]string{}
		for _, name := range slices.DeleteFunc(stateFiles(t, r.dir), isTheOwners) {
			damaged[name] = damages[kind](testkit.ReadFile(t, r.dir, ".mcsteward", name))
		}
		t.Log(kind, slices.Sorted(maps.Keys(damaged)))
		testkit.WriteFiles(t, filepath.Join(r.dir, ".mcsteward"), damaged)
		r.start()
		refusedWith(t, command(t, r.dir, "approve", request), "no request")
		r.master.call("schedule_list", nil, "Nothing is scheduled")
		r.master.call("server_status", nil)
		r.master.call("audit_log", nil, "schedule_list")
		request = r.useEverything()
		testkit.Lacks(t, r.output.String(), "panic")
	}
	if r.timesRun("damaged") > 0 {
		t.Error("a damaged request was carried out")
	}
}

// The journal alone says whether the jars are a mix of old and new, so no guess is made at what it held.
func TestFaultDamagedJournalOfAnInstall(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	r.master.call("server_control", args{"action": "stop"})
	r.master.call("backup_create", nil)
	testkit.WriteFiles(t, r.dir, map[string]string{"world/built since": "a castle"})
	const journal = ".mcsteward/upgrade/journal.json"
	for _, kind := range []string{"cut short", "no fields"} {
		r.stop()
		testkit.WriteFiles(t, r.dir, map[string]string{journal: damages[kind](`{"phase":"reverting","title":"the install"}`)})
		r.launch()
		r.await("journal.json cannot be read")
		r.master.fails("plugin_install", installOf("1"), "journal.json cannot be read", "delete it")
		r.master.fails("server_control", args{"action": "start"}, "journal.json cannot be read")
	}
	wantStarts(t, r.dir, 1)
	testkit.Check(t, os.Remove(filepath.Join(r.dir, journal)))
	r.master.call("server_control", args{"action": "start"}, "running")
	testkit.Contains(t, testkit.ReadFile(t, r.dir, "world/built since"), "a castle")
}

func TestFaultReadOnlyFolderUnderTheOwnersWork(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t)
	r.adjust = unprivileged
	t.Cleanup(func() { setWritable(t, r.dir, true) })
	testkit.WriteFiles(t, r.dir, map[string]string{"finish": ""})
	asker := r.start().as("asker")
	r.master.call("schedule_set", args{"name": "tick", "at": "@every 1s", "tool": "server_command", "args": consoleLine("say tick")})
	stored := requestIn(t, asker.fails("server_command", marking("stored")))
	install := requestIn(t, r.master.fails("plugin_install", installOf("1")))
	before := r.vitals()

	setWritable(t, r.dir, false)
	page := r.openPage()
	page.must("call/map_tile", landTile, `"Image":"`)
	// A request that stays on the disk could be approved again after a restart.
	for _, id := range []string{stored, install} {
		refusedWith(t, command(t, r.dir, "approve", id), "still waits", "permission denied")
	}
	testkit.Contains(t, r.approve(t, asker.fails("server_command", consoleLine("say never stored"))), "Approved and done")
	r.master.fails("plugin_install", installOf("2"), "Nothing was installed", "permission denied")
	r.master.fails("schedule_set", args{"name": "new", "at": "@daily", "tool": "players_list"}, "could not be saved")
	r.master.fails("schedule_set", args{"name": "tick", "remove": true}, "could not be saved")
	ticks := func() int { return strings.Count(r.output.String(), "[Server] tick") }
	earlier := ticks()
	testkit.Eventually(t, "the schedule to go on", func() bool { return ticks() >= earlier+2 })
	if complaints := strings.Count(r.output.String(), "the schedule could not be saved"); complaints != 1 {
		t.Errorf("the console was told %d times that the schedule is not saved", complaints)
	}
	r.awaitRecovery(before)

	setWritable(t, r.dir, true)
	testkit.Lacks(t, r.master.call("schedule_list", nil, "tick"), "new")
	if r.cli("approve", stored); r.timesRun("stored") != 1 || r.installed() != "" {
		t.Errorf("the commands that ran are %v, and Homes is %q", wordsOf(r.dir, "ran"), r.installed())
	}
	wantStarts(t, r.dir, 1)
}
