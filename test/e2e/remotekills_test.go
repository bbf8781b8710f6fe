package e2e

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/fullrestore"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/app/backups"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/remotetest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var remoteKills = flag.Int("remote-kills", 2, "kills of an upload, and of a restore from the remote, for each kind of remote")

// killDuring kills cmd at a random moment of its work, which begins when the first byte passes the line
// and took span the last time. It returns false if cmd ended first, and how long the work then took.
func killDuring(t *testing.T, cmd *exec.Cmd, line *remotetest.Line, random *rand.Rand, span time.Duration) (killed bool, took time.Duration) {
	before, p := line.Bytes.Load(), spawn(t, cmd)
	for deadline := time.Now().Add(testkit.Patience); line.Bytes.Load() == before && !p.ended() && time.Now().Before(deadline); {
		time.Sleep(200 * time.Microsecond)
	}
	began := time.Now()
	defer time.AfterFunc(time.Duration(random.Int64N(int64(span))), func() { _ = cmd.Process.Kill() }).Stop() // It may have ended.
	code := p.wait()
	if code > 0 {
		t.Fatalf("%q failed: %s", cmd.Args, p.output.String())
	}
	return code < 0, time.Since(began)
}

func TestKillsOfUploadsAndRemoteRestoresLoseNothing(t *testing.T) {
	t.Parallel()
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		t.Parallel()
		seed := rand.Uint64()
		t.Log("seed", seed)
		line, random := server.Through(t), backuptest.Random(seed)
		dir := serverFolder(t, remoteSettings(t, line.Server), "")
		testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": anviltest.Level(t, "{}"), "plugins/Shop/config.yml": "price: 3\n"})
		machine, _, restore := keptKey(t, dir)
		opened, err := backups.Open(t.Context(), backups.Options{Dir: dir})
		testkit.Check(t, err)
		key, _, err := backups.Key(opened.Settings)
		testkit.Check(t, err)
		server.Authorize(key.AuthorizedKey())
		root, err := folder.Open(dir)
		testkit.Check(t, err)
		manager, err := backup.Open(root, backup.NoServer{}, opened.Settings.Backups, new(job.Registry), new(event.Stream))
		testkit.Check(t, err)
		defer manager.Close()

		want, latest := map[string]map[string]string{}, ""
		snapshotAndPrune := func() {
			for _, name := range []string{"r.0.0.mca", "r.0.1.mca", "r.0.2.mca"} {
				backuptest.SaveChunks(t, random, dir, "world/region/"+name, 9000, backuptest.Indexes(30)[:30-random.IntN(10)*min(len(want), 1)]...)
			}
			made, err := manager.Create("", "")
			testkit.Check(t, err)
			<-made.Done()
			testkit.Check(t, made.Status().Err)
			all, err := manager.Library().List()
			testkit.Check(t, err)
			if latest, want[all[0].Name] = all[0].Name, backuptest.Tree(t, dir); len(all) > 2 {
				_, err = manager.Library().Remove(t.Context(), all[1+random.IntN(2)])
				testkit.Check(t, err)
			}
		}
		checkRemote := func() (names []string) {
			there, err := backups.Open(t.Context(), backups.Options{Dir: dir, Remote: true})
			testkit.Check(t, err)
			defer there.Close()
			for _, b := range there.Groups[0].Backups {
				to := t.TempDir()
				_, err := there.Restore(t.Context(), backups.Request{Name: b.Name, To: to}, func(int64, int64) {})
				testkit.Check(t, err)
				sameFiles(t, want[b.Name], to)
				testkit.Check(t, os.RemoveAll(to))
				names = append(names, b.Name)
			}
			if len(names) == 0 {
				t.Fatal("the remote is empty")
			}
			return names
		}

		snapshotAndPrune()
		succeed(t, command(t, dir, "backup", "upload"))
		span := 100 * time.Millisecond
		// A command that ends first does not count, and shortens the span.
		repeat := func(what string, round func() (bool, time.Duration)) {
			for kills, rounds := 0, 0; kills < *remoteKills; rounds++ {
				killed, took := round()
				if span += span / 8; killed {
					kills++
				} else {
					span = max(took, time.Millisecond)
				}
				if rounds > 20**remoteKills {
					t.Fatalf("only %d kills of %s landed", kills, what)
				}
			}
		}
		repeat("an upload", func() (bool, time.Duration) {
			snapshotAndPrune()
			defer checkRemote()
			return killDuring(t, command(t, dir, "backup", "upload"), line, random, span)
		})
		succeed(t, command(t, dir, "backup", "upload"))
		if names := checkRemote(); len(names) != 2 || names[0] != latest {
			t.Fatalf("the remote has %v, and the latest is %s", names, latest)
		}

		restored := filepath.Join(machine, "server")
		repeat("a restore", func() (bool, time.Duration) {
			testkit.Check(t, os.RemoveAll(restored))
			killed, took := killDuring(t, onNewMachine(t, machine, restore), line, random, span)
			// The folder is either whole, or looks empty, or is completed by the next command.
			if occupant, _ := fullrestore.Occupant(restored); occupant == "" || fullrestore.IsMoving(restored) {
				succeed(t, onNewMachine(t, machine, restore))
			}
			sameFiles(t, want[latest], restored)
			testkit.Check(t, fullrestore.Recover(restored))
			return killed, took
		})
	})
}
