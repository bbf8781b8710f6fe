package remote_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"filippo.io/age"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/remote/backend"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/remotetest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTheRemoteFollowsTheStoreEncrypted(t *testing.T) {
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		f := newFixture(t, server)
		first := f.snapshot(60)
		f.sync()
		f.snapshot(60)
		if synced := f.sync(); synced.Snapshots != 2 || synced.Newest != "s2" || synced.Waiting != 0 || synced.Bytes == 0 {
			t.Errorf("got %+v", synced)
		}
		if again := f.sync(); again.Bytes != 0 {
			t.Errorf("%d bytes went up again", again.Bytes)
		}
		f.remoteHas("s1", "s2")
		f.prune(first)
		f.sync()
		f.remoteHas("s2")

		// Each file is an ordinary age file, so the owner needs no mcsteward to decrypt it.
		identity, err := age.ParseX25519Identity(f.key.Reveal())
		check(t, err)
		packs := f.stored("packs")
		if len(packs) != len(f.localPacks()) {
			t.Errorf("the remote has %d packs, and the store %d", len(packs), len(f.localPacks()))
		}
		for name, data := range packs {
			testkit.Lacks(t, string(data), "in the clear", "config.yml", "mcspack1")
			opened, err := age.Decrypt(bytes.NewReader(data), identity)
			check(t, err)
			if plain, err := io.ReadAll(opened); err != nil || string(plain) != testkit.ReadFile(t, f.storeDir, "packs", path.Base(name)) {
				t.Errorf("%s decrypts to something else (%v)", name, err)
			}
		}
		other, err := remote.NewKey()
		check(t, err)
		server.Authorize(other.AuthorizedKey())
		_, err = open(t, server.Config, other).Copies(t.Context())
		testkit.Fails(t, err, "another key", f.key.ID())
	})
}

func TestNoLocalAccidentTakesABackupFromTheRemote(t *testing.T) {
	empty := func(f *fixture, dir string) {
		check(f, os.RemoveAll(dir))
		check(f, os.Mkdir(dir, 0o700))
	}
	for name, accident := range map[string]func(*fixture, []store.Snapshot){
		"the store is deleted":      func(f *fixture, _ []store.Snapshot) { empty(f, f.storeDir) },
		"its snapshots are deleted": func(f *fixture, _ []store.Snapshot) { empty(f, filepath.Join(f.storeDir, "snapshots")) },
		"its packs are deleted":     func(f *fixture, _ []store.Snapshot) { empty(f, filepath.Join(f.storeDir, "packs")) },
		"a snapshot and the ledger are deleted": func(f *fixture, all []store.Snapshot) {
			check(f, os.Remove(filepath.Join(f.storeDir, all[0].Path())))
			empty(f, f.StateDir)
		},
		"a copy of the folder prunes": func(f *fixture, all []store.Snapshot) {
			f.Server = "a copy"
			f.prune(all...)
		},
		"a clone of the machine uploads to the same place": func(f *fixture, _ []store.Snapshot) {
			clone := *f
			clone.storeDir, clone.StateDir = f.TempDir(), f.TempDir()
			check(f, os.CopyFS(clone.storeDir, f.Store.FS()))
			clone.openStore()
			clone.snapshot(20)
			clone.sync()
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, remotetest.S3(t))
			all := []store.Snapshot{f.snapshot(20), f.snapshot(20)}
			f.sync()
			accident(f, all)
			f.openStore()
			f.sync()
			before := f.restorable()
			// Life goes on, with snapshots and prunes.
			made := f.snapshot(20)
			for range 2 {
				f.sync()
				next := f.snapshot(20)
				f.prune(made)
				made = next
			}
			f.sync()
			after := f.restorable()
			for _, name := range append(before, "s1", "s2", made.Name) {
				if !slices.Contains(after, name) {
					t.Errorf("%s is not among %v", name, after)
				}
			}
		})
	}
}

func TestPruningEverythingLeavesTheRemote(t *testing.T) {
	f := newFixture(t, remotetest.S3(t))
	only := f.snapshot(5)
	f.sync()
	f.prune(only)
	testkit.Contains(t, f.sync().NotPruned, "no backup left")
	f.remoteHas("s1")
}

func TestTamperingIsFoundAndMended(t *testing.T) {
	f := newFixture(t, remotetest.S3(t))
	f.snapshot(60)
	f.snapshot(60)
	f.sync()
	files := f.stored("packs")
	maps.Copy(files, f.stored("snapshots"))
	names := slices.Sorted(maps.Keys(files))
	for i, name := range names {
		sound := files[name]
		flip := func(at int) []byte {
			data := slices.Clone(sound)
			data[at]++
			return data
		}
		for how, data := range map[string][]byte{
			"header": flip(40), "middle": flip(len(sound) / 2), "end": flip(len(sound) - 1),
			"cut": sound[:len(sound)-1], "grown": append(slices.Clone(sound), 0), "stub": sound[:10], "swapped": files[names[(i+1)%len(names)]],
		} {
			check(t, f.remote.Backend().Put(t.Context(), name, data))
			copies, err := f.remote.Copies(t.Context())
			check(t, err)
			report, err := copies[0].Verify(t.Context(), store.VerifyOptions{})
			check(t, err)
			if _, inStore, _ := strings.Cut(name, "/"); !slices.Equal(report.Damaged, []string{inStore}) {
				t.Fatalf("%s, %s: got %+v", name, how, report)
			}
			_, err = f.remote.Sync(t.Context(), f.Source, remote.SyncOptions{Again: report.Damaged})
			check(t, err)
		}
	}
	f.remoteHas("s1", "s2")
}

func TestLocalDamageDoesNotSpreadAndIsMendedFromTheRemote(t *testing.T) {
	f := newFixture(t, remotetest.S3(t))
	f.snapshot(20)
	f.sync()
	f.damageLocalPacks()
	if report, err := f.Store.Verify(t.Context(), store.VerifyOptions{}); err != nil || report.Sound() {
		t.Fatal("the damage was not found", err)
	}
	if synced := f.sync(); synced.Mended != 1 {
		t.Errorf("got %+v", synced)
	}
	f.remoteHas("s1")
	if report, err := f.Store.Verify(t.Context(), store.VerifyOptions{}); err != nil || !report.Sound() {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestDamageFoundDuringAnUploadIsHealedByTheNextSnapshot(t *testing.T) {
	f := newFixture(t, remotetest.S3(t))
	f.snapshot(20)
	f.damageLocalPacks()
	f.sync()
	f.snapshot(0)
	f.prune()
	f.sync()
	f.remoteHas("s1", "s2")
}

func TestDroppedConnectionsLoseNothing(t *testing.T) {
	remotetest.Each(t, func(t *testing.T, server remotetest.Server) {
		line := server.Through(t)
		line.DropWithin.Store(1_200_000)
		f := newFixture(t, line.Server)
		for i := 0; i < 4 || line.Drops.Load() < 4 && i < 9; i++ {
			f.snapshot(60)
			f.sync()
		}
		f.remoteHas(slices.Sorted(maps.Keys(f.want))...)
		if f.sync(); line.Drops.Load() < 4 || len(f.stored("packs")) != len(f.localPacks()) {
			t.Errorf("after %d drops, the remote has %d packs of %d", line.Drops.Load(), len(f.stored("packs")), len(f.localPacks()))
		}
	})
}

// hooked calls before ahead of each change, which may stop it.
type hooked struct {
	backend.Backend
	before func(verb string) error
}

func (h hooked) Put(ctx context.Context, name string, data []byte) error {
	if err := h.before("put"); err != nil {
		return err
	}
	return h.Backend.Put(ctx, name, data)
}

func (h hooked) Remove(ctx context.Context, name string) error {
	if err := h.before("remove"); err != nil {
		return err
	}
	return h.Backend.Remove(ctx, name)
}

// Each sync is cut off at a random change, or has the store pruned under it. Whatever is on the remote must stay whole.
func TestRandomBreaksLeaveEverySnapshotWhole(t *testing.T) {
	f := newFixture(t, remotetest.S3(t))
	local := []store.Snapshot{f.snapshot(30)}
	f.sync()
	pruneOne := func() {
		if i := f.random.IntN(len(local)); len(local) > 2 {
			f.prune(local[i])
			local = slices.Delete(local, i, i+1)
		}
	}
	var left atomic.Int64
	var cut bool
	f.remote.Wrap(hooked{f.remote.Backend(), func(string) error {
		if n := left.Add(-1); cut && n < 0 {
			return io.ErrClosedPipe
		} else if !cut && n == -1 {
			pruneOne()
		}
		return nil
	}})
	for range 16 {
		local = append(local, f.snapshot(1+f.random.IntN(30)))
		pruneOne()
		left.Store(f.random.Int64N(7))
		cut = f.random.IntN(3) > 0
		if _, err := f.remote.Sync(t.Context(), f.Source, remote.SyncOptions{}); err != nil && !errors.Is(err, io.ErrClosedPipe) {
			t.Fatal(err)
		}
		if len(f.restorable()) == 0 {
			t.Fatal("the remote is empty")
		}
	}
	left.Store(1 << 30)
	f.sync()
	if got := f.restorable(); len(got) != len(local) || len(f.stored("packs")) != len(f.localPacks()) {
		t.Errorf("at the end the remote has %v in %d packs, for %d snapshots in %d", got, len(f.stored("packs")), len(local), len(f.localPacks()))
	}
}

func TestARemoteThatForbidsDeletingStillGetsEverything(t *testing.T) {
	f := newFixture(t, remotetest.S3(t))
	f.remote.Wrap(hooked{f.remote.Backend(), func(verb string) error { return map[string]error{"remove": fs.ErrPermission}[verb] }})
	first := f.snapshot(5)
	f.sync()
	f.snapshot(5)
	f.prune(first)
	testkit.Contains(t, fmt.Sprint(f.sync().Notes()), "not being removed", "permission denied")
	f.remoteHas("s1", "s2")
}

func TestTheUploaderTellsOfTroubleOnceAndOfItsEnd(t *testing.T) {
	server := remotetest.SFTP(t)
	f := newFixture(t, server)
	f.snapshot(5)
	f.StateDir = t.TempDir()
	var events event.Stream
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	next, stop := iter.Pull2(events.Subscribe(ctx))
	defer stop()
	var keys atomic.Int64
	u := remote.StartUploader(remote.UploaderConfig{
		StateDir: f.StateDir, Events: &events, OnNewKey: func() { keys.Add(1) }, Source: func() (remote.Source, error) { return f.Source, nil },
	})
	defer u.Close()
	settled := func() remote.Status {
		testkit.Eventually(t, "the try ends", func() bool { return !u.Status().Uploading })
		return u.Status()
	}
	u.Configure(server.Config)
	testkit.Contains(t, settled().Trouble(), "Uploads to sftp://", "login was refused")
	u.Wake()
	settled()
	key, _, err := remote.EnsureKey(f.StateDir)
	check(t, err)
	server.Authorize(key.AuthorizedKey())
	u.Wake()
	if status := settled(); status.Trouble() != "" || !status.KeyUnsaved || keys.Load() != 1 {
		t.Errorf("got %+v, and %d keys", status, keys.Load())
	}
	testkit.Contains(t, fmt.Sprint(u.Status().Facts()), "has every backup (1), up to s1")
	if check(t, key.NoteShown(f.StateDir)); u.Status().KeyUnsaved {
		t.Error("the owner is still reminded of the key")
	}
	for _, want := range []event.Kind{"backup_key_made", "backup_remote_failed", "backup_remote_recovered"} {
		if _, got, ok := next(); !ok || got.Kind() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestSmallFilesAreNotDownloadedManyTimesOver(t *testing.T) {
	line := remotetest.S3(t).Through(t)
	f := newFixture(t, line.Server)
	for i := range 300 {
		backuptest.Write(t, f.dir, fmt.Sprintf("world/playerdata/%03d.dat", i), backuptest.Noise(f.random, 2000))
	}
	stored := f.snapshot(1).Added
	f.sync()
	before := line.Bytes.Load()
	if f.remoteHas("s1"); line.Bytes.Load()-before > 8*stored {
		t.Errorf("%d bytes were downloaded for %d", line.Bytes.Load()-before, stored)
	}
}
