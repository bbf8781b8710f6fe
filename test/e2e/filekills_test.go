//go:build long && unix

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var killRounds = flag.Int("kill-rounds", 4, "kills of mcsteward for each of write, backup and restore")

// A killRig has a server that exits at once, so that mcsteward alone touches the folder.
type killRig struct {
	t      *testing.T
	dir    string
	random *rand.Rand
	*steward
	admin *client
}

func (r *killRig) restart() {
	r.steward = start(r.t, r.dir, "run", "--", "echo", "[12:00:00] [main/INFO]: You need to agree to the EULA in order to run the server. Go to eula.txt for more info.")
	r.admin = r.as("admin")
	r.await(`server is down`)
}

// timed returns a tool's answer and how long it took.
func (r *killRig) timed(tool string, arguments args) (string, time.Duration) {
	began := time.Now()
	return r.admin.call(tool, arguments), time.Since(began)
}

// killDuring kills mcsteward at a random moment of a call that takes about so long, and starts it again.
func (r *killRig) killDuring(tool string, arguments args, takes time.Duration) {
	ended := make(chan struct{})
	go func() { _, _ = r.admin.try(tool, arguments); close(ended) }()
	time.Sleep(time.Duration(r.random.Float64() * 1.2 * float64(takes)))
	testkit.Check(r.t, r.cmd.Process.Kill())
	r.wait()
	<-ended
	r.restart()
}

var killedWorlds = []string{"world", "world_nether", "world_the_end"}

const killedRegions = 4

func (r *killRig) fillWorlds(version string) {
	for _, world := range killedWorlds {
		for i := range killedRegions {
			testkit.WriteFiles(r.t, r.dir, map[string]string{fmt.Sprintf("%s/region/%d.mca", world, i): strings.Repeat(version, 1<<16)})
		}
	}
}

// versionIn fails the test unless the worlds in dir are whole and of one version, which it returns.
func (r *killRig) versionIn(dir string) string {
	first := testkit.ReadFile(r.t, dir, "world", "region", "0.mca")
	for _, world := range killedWorlds {
		for i := range killedRegions {
			if got := testkit.ReadFile(r.t, dir, world, "region", fmt.Sprint(i, ".mca")); got != first || len(got) != 4<<16 {
				r.t.Fatalf("%s/%s is mixed or cut short", dir, world)
			}
		}
	}
	return first[:4]
}

func TestKillsDuringWritesBackupsAndRestoresLoseNothing(t *testing.T) {
	t.Parallel()
	r := &killRig{t: t, dir: serverFolder(t, "backups: {reserveMiB: 0, keepManual: 1}\n", ""), random: rand.New(rand.NewPCG(1, 1))}
	r.fillWorlds("base")
	r.restart()
	content := func(round int) args {
		return args{"path": "a.txt", "content": strings.Repeat(fmt.Sprintf("%04d", round), 1<<16)}
	}
	_, writeTakes := r.timed("fs_write", content(0))
	made, backupTakes := r.timed("backup_create", nil)
	_, restoreTakes := r.timed("backup_restore", args{"name": backupNamePattern.FindString(made)})

	for round := 1; round <= *killRounds; round++ {
		before := testkit.ReadFile(t, r.dir, "a.txt")
		if r.killDuring("fs_write", content(round), writeTakes); testkit.ReadFile(t, r.dir, "a.txt") == content(round)["content"] {
			r.admin.call("fs_undo", args{"path": "a.txt"})
		}
		if testkit.ReadFile(t, r.dir, "a.txt") != before {
			t.Fatalf("round %d: the file is neither old nor new, or has no way back", round)
		}

		r.fillWorlds("base")
		r.killDuring("backup_create", nil, backupTakes)
		newest := args{"name": backupNamePattern.FindString(r.admin.call("backup_list", nil))}

		played := fmt.Sprintf("%04d", round)
		r.fillWorlds(played)
		if r.killDuring("backup_restore", newest, restoreTakes); r.versionIn(r.dir) == played {
			r.admin.call("backup_restore", newest)
		}
		aside, err := os.ReadDir(filepath.Join(r.dir, ".mcsteward-replaced"))
		testkit.Check(t, err)
		if now, kept := r.versionIn(r.dir), r.versionIn(filepath.Join(r.dir, ".mcsteward-replaced", aside[len(aside)-1].Name())); now != "base" || kept != played {
			t.Fatalf("round %d: the world is %s, and %s is set aside", round, now, kept)
		}
	}
}

func TestAKillWhileSavingIsOffLosesNoPlay(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "backups: {reserveMiB: 0}\n", "level-type=minecraft:flat"))
	admin := s.as("admin")
	earlier := backupNamePattern.FindString(admin.call("backup_create", nil))
	// A sparse file takes no room, and seconds to read. One that never rests is read again with saving off.
	testkit.WriteFiles(t, s.dir, map[string]string{"world/bulk": ""})
	testkit.Check(t, os.Truncate(filepath.Join(s.dir, "world", "bulk"), 1<<30))
	go func() { _, _ = admin.try("backup_create", nil) }() // The kill ends the call.
	for deadline := time.Now().Add(time.Minute); !backup.SavingPaused(s.dir) && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		testkit.Check(t, os.Chtimes(filepath.Join(s.dir, "world", "bulk"), time.Now(), time.Now()))
	}
	admin.awaitText("backup_list", nil, "under way: writing the latest")
	admin.call("server_command", args{"command": "setblock 1 70 1 gold_block"}, "Changed the block")
	testkit.Check(t, s.cmd.Process.Kill())
	s.wait()
	if !backup.SavingPaused(s.dir) {
		t.Skip("the backup was over before the kill")
	}

	admin = startSandbox(t, s.dir).as("admin")
	admin.call("server_command", args{"command": "execute if block 1 70 1 gold_block"}, "Test passed")
	admin.call("server_command", args{"command": "save-on"}, "already turned on")
	if left := backupsOfKind(t, s.dir, ""); len(left) != 1 || !strings.Contains(left[0], earlier) {
		t.Errorf("the backups are %v", left)
	}
}
