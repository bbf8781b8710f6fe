//go:build unix && peers

package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/peers/paperlike"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

var oldPaper, newPaper = paperlike.Server{Release: "1.21.4", Build: 1}, paperlike.Server{Release: "1.21.11", Build: 9}

// offerPaper has the mirror publish one build for each server's release, and returns the mirror.
func offerPaper(t *testing.T, m *mirror.Mirror, servers ...paperlike.Server) *mirror.Mirror {
	const project = "/fill.papermc.io/v3/projects/paper"
	for _, server := range servers {
		jar, path := server.Jar(t), "/fill-data.papermc.io/v1/objects/"+server.Release
		m.Serve(path, jar)
		m.Serve(project+"/versions/"+server.Release, `{"version":{"java":{"version":{"minimum":21}}}}`)
		m.Serve(project+"/versions/"+server.Release+"/builds", fmt.Sprintf(
			`[{"id":%d,"channel":"STABLE","downloads":{"server:default":{"checksums":{"sha256":"%x"},"size":%d,"url":"https:/%s"}}}]`, server.Build, sha256.Sum256([]byte(jar)), len(jar), path))
	}
	return m
}

// paperFolder makes a folder with oldPaper, the plugins and a restart policy.
func paperFolder(t *testing.T, restart string, plugins ...paperlike.Plugin) string {
	dir, files := serverFolder(t, paperlike.Settings(t)+"  restart: "+restart+"\n", ""), map[string]string{"paper.jar": oldPaper.Jar(t)}
	for _, plugin := range plugins {
		files["plugins/"+plugin.Name+".jar"] = plugin.Jar(t)
	}
	testkit.WriteFiles(t, dir, files)
	return dir
}

func runMirrored(t *testing.T, dir string, m *mirror.Mirror) *steward {
	cmd := command(t, dir, "run")
	cmd.Env = append(cmd.Env, "MCSTEWARD_MIRROR="+m.URL)
	return startCommand(t, cmd)
}

// serverFiles lists the folder's files with their hashes, without the logs and what is mcsteward's.
func serverFiles(t *testing.T, dir string) string {
	var lines []string
	testkit.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "logs" || folder.IsPrivateName(entry.Name())):
			return fs.SkipDir
		case entry.IsDir():
			lines = append(lines, name)
		default:
			lines = append(lines, fmt.Sprintf("%s %.4x", name, sha256.Sum256([]byte(testkit.ReadFile(t, dir, name)))))
		}
		return nil
	}))
	return strings.Join(lines, "\n")
}

func wantServerFiles(t *testing.T, dir, want string) {
	t.Helper()
	if got := serverFiles(t, dir); got != want {
		t.Errorf("the folder has\n%s\nand should have\n%s", got, want)
	}
}

// approved calls a tool that must ask, has the owner approve, and returns how the work ended, well or not.
func (s *steward) approved(t *testing.T, name string, arguments args, parts ...string) string {
	t.Helper()
	owner := s.as("owner")
	ended := finish(t, command(t, s.dir, "approve", requestIn(t, owner.fails(name, arguments))))
	text := ended.stdout + ended.stderr
	if job := regexp.MustCompile(`job_status job=(\d+)`).FindStringSubmatch(text); job != nil {
		const mostWaits = 10
		for range mostWaits {
			if text = owner.call("job_status", args{"job": job[1], "wait": 20}); !strings.Contains(text, "is not finished") {
				break
			}
		}
	}
	testkit.Contains(t, text, parts...)
	return text
}

func TestAnUpgradeIsRolledBackKeptAndTakenBack(t *testing.T) {
	t.Parallel()
	broken := paperlike.Server{Release: "1.21.11", Build: 8, Crashes: true}
	m := offerPaper(t, mirror.Start(t, ""), oldPaper, broken)
	dir := paperFolder(t, "on-crash", paperlike.Plugin{Name: "Homes", Steps: "on 1.21.11; write plugins/Homes/config.yml migrated; write plugins/Homes/new/data.db rows"},
		paperlike.Plugin{Name: "NeverWorked", Steps: "throw"}, paperlike.Plugin{Name: "Maps"})
	m.Publish(mirror.Project{Title: "Maps", Builds: []mirror.Build{
		{Number: "1.0", Jar: paperlike.Plugin{Name: "Maps"}.Jar(t)},
		{Number: "1.1", Jar: paperlike.Plugin{Name: "Maps", Version: "1.1", Steps: "write world/scribble here; crash"}.Jar(t)},
		{Number: "2.0", Jar: paperlike.Plugin{Name: "Maps", Version: "2.0", APIVersion: "1.21.11"}.Jar(t), Releases: []string{"1.21.11"}},
	}})
	testkit.WriteFiles(t, dir, map[string]string{"plugins/Homes/config.yml": "original"})
	s := runMirrored(t, dir, m)
	s.awaitReady()
	owner, before := s.as("owner"), serverFiles(t, dir)
	owner.call("server_upgrade", nil, "Nothing to do")
	owner.call("server_upgrade", args{"version": "1.21.11", "dryRun": true}, "Paper 1.21.11 build 8", "The world is converted", "2 ready, 1 updatable", "Maps 1.0: updatable (to 2.0)")
	s.approved(t, "plugin_install", args{"name": "Maps"}, "Rolled back", "Maps 1.1", "did not start", "running again")
	wantServerFiles(t, dir, before)
	owner.fails("server_rollback", nil, "no install or upgrade to take back")

	s.approved(t, "server_upgrade", args{"version": "1.21.11"}, "Rolled back the upgrade to Paper 1.21.11 build 8", "did not start", "running again", "the registry is in an unexpected state")
	wantServerFiles(t, dir, before)

	offerPaper(t, m, newPaper)
	s.typeLine("join Alex")
	s.await("Alex joined the game")
	owner.call("server_command", consoleLine("list"), "Alex")
	before = serverFiles(t, dir)
	s.approved(t, "server_upgrade", args{"version": "1.21.11", "warn": "1s"}, "Finished the upgrade", "server_rollback")
	testkit.Contains(t, s.output.String(), "The server restarts in 1 second.", "Enabling Maps v2.0")
	testkit.Contains(t, serverFiles(t, dir), "world/data-1.21.11")
	owner.fails("server_upgrade", args{"version": "1.21.4"}, "last saved by release 1.21.11", "would damage it")

	s.approved(t, "server_rollback", nil, "Took back the upgrade", "running again")
	wantServerFiles(t, dir, before)
}

func TestAPluginThatStopsWorkingUndoesAnUpgradeUnlessSomeoneHasPlayed(t *testing.T) {
	t.Parallel()
	m := offerPaper(t, mirror.Start(t, ""), newPaper)
	dir := paperFolder(t, "on-crash", paperlike.Plugin{Name: "Shop", Steps: "on 1.21.11; throw"})
	s := runMirrored(t, dir, m)
	s.awaitReady()
	s.as("owner").call("server_control", args{"action": "stop"})
	before := serverFiles(t, dir)
	s.approved(t, "server_upgrade", args{"version": "1.21.11"}, "Rolled back", "Shop worked before and did not enable", "Shop threw IllegalStateException", "The server is not running.")
	wantServerFiles(t, dir, before)

	testkit.WriteFiles(t, dir, map[string]string{"plugins/Guest.jar": paperlike.Plugin{Name: "Guest", Steps: "join Alex"}.Jar(t)})
	s.approved(t, "server_upgrade", args{"version": "1.21.11"}, "not rolled back, since a player has joined", "loses whatever has been played since")
	testkit.Contains(t, serverFiles(t, dir), "world/data-1.21.11", "world/playerdata/Alex.dat")
}

func TestAJarSwappedByHandMeetsTheWorldSafely(t *testing.T) {
	t.Parallel()
	dir := paperFolder(t, "on-crash")
	s := runMirrored(t, dir, offerPaper(t, mirror.Start(t, ""), newPaper))
	s.awaitReady()
	owner := s.as("owner")
	swap := func(server paperlike.Server) {
		owner.call("server_control", args{"action": "stop"})
		testkit.WriteFiles(t, dir, map[string]string{"paper.jar": server.Jar(t)})
	}
	swap(newPaper)
	owner.call("server_control", args{"action": "start"}, "running")
	backup := s.await(`(?s)This start converts the world.*Made and verified backup (\S*upgrade).*server version 1.21.11`)[1]
	swap(oldPaper)
	before := serverFiles(t, dir)
	owner.fails("server_control", args{"action": "start"}, "last saved by the newer release 1.21.11", "restore the world from a backup")
	wantServerFiles(t, dir, before)
	owner.call("backup_restore", args{"name": backup}, "Restored")
	owner.call("server_control", args{"action": "start"}, "running")

	owner.fails("server_memory", args{"size": "4000G"}, "the most that is safe")
	s.approved(t, "server_memory", args{"size": "320mb"}, "is now 320M, and was 256M")
	testkit.Contains(t, testkit.ReadFile(t, dir, ".mcsteward/config.yml"), `memory: "320M" # plenty`)
	owner.call("server_control", args{"action": "restart"})
	s.await("-Xmx320M")
	testkit.WriteFiles(t, dir, map[string]string{"start.sh": "#!/bin/sh\njava -Xmx300M -jar paper.jar nogui\n"})
	owner.fails("server_memory", args{"size": "400M"}, "come from start.sh", "change -Xmx300M to -Xmx400M")
}

func TestOneBadPluginOf32IsFoundInSevenStarts(t *testing.T) {
	t.Parallel()
	var all []paperlike.Plugin
	for i := range 32 {
		all = append(all, paperlike.Plugin{Name: fmt.Sprintf("P%02d", i), Steps: "without P03; write world/scribble here; write server.properties ruined"})
	}
	all[21].Steps, all[21].Depend, all[3].Depend = "crash", []string{"P30"}, []string{"P21"}
	dir := paperFolder(t, "never", all...)
	s := runMirrored(t, dir, mirror.Start(t, ""))
	s.await("The server is down")
	s.as("owner").awaitText("server_diagnose", nil, "plugin_bisect")
	before := serverFiles(t, dir)
	text := s.approved(t, "plugin_bisect", args{"watch": "10ms"}, `The culprit is "plugins/P21.jar"`, `dependencies "plugins/P30.jar"`, `needs it ("plugins/P03.jar")`)
	if !regexp.MustCompile(`It took [1-7] start`).MatchString(text) {
		t.Error(text)
	}
	wantServerFiles(t, dir, before)
	if left, _ := os.ReadDir(filepath.Join(dir, ".mcsteward", "upgrade")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

// Each kill comes as soon as its sign is seen, or at the job's end if the step was too short to see.
func TestAKillAtAnyStepOfAnUpgradeEndsInTheOldStateOrTheNew(t *testing.T) {
	t.Parallel()
	type kill struct {
		sign, holds string
		isGood      bool
	}
	kills := map[string]kill{
		"backing up":          {sign: ".mcsteward/backups/packs"},
		"placing":             {sign: ".mcsteward/upgrade/journal.json"},
		"converting":          {sign: "world/data-1.21.11"},
		"converting for good": {sign: "world/data-1.21.11", isGood: true},
		"reverting":           {sign: ".mcsteward/upgrade/journal.json", holds: "reverting"},
		"swapping the world":  {sign: ".mcsteward/restore.json", holds: `"unpacked":true`},
	}
	for _, name := range slices.Sorted(maps.Keys(kills)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			at, next := kills[name], newPaper
			next.Crashes = !at.isGood
			m, dir := offerPaper(t, mirror.Start(t, ""), next), paperFolder(t, "on-crash")
			s := runMirrored(t, dir, m)
			s.awaitReady()
			before := serverFiles(t, dir)
			spawn(t, command(t, dir, "approve", requestIn(t, s.as("owner").fails("server_upgrade", args{"version": "1.21.11"}))))
			for deadline := time.Now().Add(3 * testkit.Patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
				content, err := os.ReadFile(filepath.Join(dir, at.sign))
				if !os.IsNotExist(err) && strings.Contains(string(content), at.holds) || strings.Contains(s.output.String(), "Rolled back") {
					break
				}
			}
			testkit.Check(t, s.cmd.Process.Kill())
			s.wait()
			journal, _ := os.ReadFile(filepath.Join(dir, ".mcsteward/upgrade/journal.json"))
			t.Logf("the journal after the kill: %.25s", journal)

			s = runMirrored(t, dir, m)
			testkit.Eventually(t, "the journal's end", func() bool {
				_, err := os.Stat(filepath.Join(dir, ".mcsteward/upgrade/journal.json"))
				return err != nil
			})
			s.awaitReady()
			if !at.isGood {
				wantServerFiles(t, dir, before)
			} else if testkit.ReadFile(t, dir, "paper.jar") != next.Jar(t) {
				t.Error("the new jar is gone")
			}
		})
	}
}
