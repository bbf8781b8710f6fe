package remote_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/remotetest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var check = testkit.Check

// A fixture is a server's folder, its store, a remote, and what each snapshot should hold.
type fixture struct {
	testing.TB
	remote.Source
	dir, storeDir string
	key           remote.Key
	remote        *remote.Remote
	random        *rand.Rand
	want          map[string]map[string]string
}

func newFixture(t testing.TB, server remotetest.Server) *fixture {
	f := &fixture{TB: t, dir: t.TempDir(), storeDir: t.TempDir(), random: backuptest.Random(1), want: map[string]map[string]string{}}
	f.Server, f.StateDir = "the server", t.TempDir()
	var err error
	f.key, _, err = remote.EnsureKey(f.StateDir)
	check(t, err)
	server.Authorize(f.key.AuthorizedKey())
	f.remote = open(t, server.Config, f.key)
	f.openStore()
	backuptest.Write(t, f.dir, "plugins/Shop/config.yml", []byte("motd: a sentence in the clear"))
	return f
}

func open(t testing.TB, config remote.Config, key remote.Key) *remote.Remote {
	r, err := remote.Open(config, key)
	check(t, err)
	t.Cleanup(r.Close)
	return r
}

func (f *fixture) openStore() {
	var err error
	f.Store, err = store.Create(f.Context(), f.storeDir)
	check(f, err)
}

// snapshot rewrites that many chunks first.
func (f *fixture) snapshot(chunks int) store.Snapshot {
	backuptest.SaveChunks(f, f.random, f.dir, "world/region/r.0.0.mca", 9000, backuptest.Indexes(chunks)...)
	w, err := f.Store.Begin(f.Context(), store.Options{})
	check(f, err)
	defer w.Close()
	var sources []store.Source
	check(f, filepath.Walk(f.dir, func(path string, info fs.FileInfo, err error) error {
		if name, _ := filepath.Rel(f.dir, path); err == nil && name != "." {
			sources = append(sources, store.Source{Name: filepath.ToSlash(name), Path: path, Info: info})
		}
		return err
	}))
	_, err = w.Capture(f.Context(), sources)
	check(f, err)
	snapshot, err := w.Commit(store.About{Name: fmt.Sprint("s", len(f.want)+1)})
	check(f, err)
	f.want[snapshot.Name] = backuptest.Tree(f, f.dir)
	return snapshot
}

func (f *fixture) prune(snapshots ...store.Snapshot) {
	check(f, f.Store.Remove(f.Context(), snapshots...))
	_, err := f.Store.Sweep(f.Context(), nil)
	check(f, err)
}

func (f *fixture) sync() remote.Synced {
	f.Helper()
	synced, err := f.remote.Sync(f.Context(), f.Source, remote.SyncOptions{})
	check(f, err)
	return synced
}

// restorable reads every snapshot on the remote whole, and returns their names.
func (f *fixture) restorable() (names []string) {
	f.Helper()
	copies, err := f.remote.Copies(f.Context())
	check(f, err)
	for _, c := range copies {
		snapshots, err := c.Store.Snapshots()
		check(f, err)
		for _, snapshot := range snapshots {
			view, err := c.Store.View(snapshot)
			check(f, err)
			if diff := cmp.Diff(f.want[snapshot.Name], backuptest.TreeFS(f, view)); diff != "" {
				f.Fatalf("%s differs on the remote:\n%s", snapshot.Name, diff)
			}
			names = append(names, snapshot.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *fixture) remoteHas(names ...string) {
	f.Helper()
	if got := f.restorable(); !slices.Equal(got, names) {
		f.Fatalf("the remote has %v, want %v", got, names)
	}
}

// stored returns the encrypted files in a folder of the copy, by their path on the remote.
func (f *fixture) stored(dir string) map[string][]byte {
	dir = path.Join(f.remote.Folder(f.Source), dir)
	entries, err := f.remote.Backend().List(f.Context(), dir)
	check(f, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		data := make([]byte, entry.Size)
		check(f, f.remote.Backend().ReadAt(f.Context(), dir+"/"+entry.Name, data, 0))
		files[dir+"/"+entry.Name] = data
	}
	return files
}

func (f *fixture) localPacks() []string {
	packs, err := filepath.Glob(filepath.Join(f.storeDir, "packs", "*"))
	check(f, err)
	return packs
}

func (f *fixture) damageLocalPacks() {
	for _, pack := range f.localPacks() {
		if data := []byte(testkit.ReadFile(f, pack)); len(data) > 10_000 {
			data[5000]++
			check(f, os.WriteFile(pack, data, 0o600))
		}
	}
}
