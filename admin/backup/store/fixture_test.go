package store

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/test/backuptest"
)

var must = backuptest.Must

// A fixture is a folder, a store, and what each snapshot should hold.
type fixture struct {
	testing.TB
	dir    string
	store  *Store
	random *rand.Rand
	want   map[string]map[string]string
	made   int
	read   int
}

func newFixture(t testing.TB, seed uint64) *fixture {
	s, err := Create(t.Context(), t.TempDir())
	must(t, err)
	return &fixture{TB: t, dir: t.TempDir(), store: s, random: backuptest.Random(seed), want: map[string]map[string]string{}}
}

func (f *fixture) write(name string, size int) {
	backuptest.Write(f, f.dir, name, backuptest.Noise(f.random, size))
}

func (f *fixture) save(name string, indexes ...int) {
	backuptest.SaveChunks(f, f.random, f.dir, name, 9000, indexes...)
}

func sourcesIn(t testing.TB, dir string) (sources []Source) {
	must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if name, _ := filepath.Rel(dir, path); err == nil && name != "." {
			sources = append(sources, Source{Name: filepath.ToSlash(name), Path: path, Info: info})
		}
		return err
	}))
	return sources
}

func (f *fixture) snapshot() Snapshot {
	f.Helper()
	w, err := f.store.Begin(f.Context(), Options{})
	must(f, err)
	defer w.Close()
	captured, err := w.Capture(f.Context(), sourcesIn(f, f.dir))
	must(f, err)
	f.made++
	snapshot, err := w.Commit(About{Name: fmt.Sprint("s", f.made), Time: time.Now()})
	must(f, err)
	f.want[snapshot.Name], f.read = backuptest.Tree(f, f.dir), captured.Read
	return snapshot
}

func (f *fixture) reopen() {
	var err error
	f.store, err = Open(f.store.dir)
	must(f, err)
}

func (f *fixture) snapshots() []Snapshot {
	all, err := f.store.Snapshots()
	must(f, err)
	return all
}

func (f *fixture) view(snapshot Snapshot) *View {
	f.Helper()
	view, err := f.store.View(snapshot)
	must(f, err)
	return view
}

func (f *fixture) extract(snapshot Snapshot) (string, error) {
	dir := f.TempDir()
	root, err := os.OpenRoot(dir)
	must(f, err)
	defer root.Close()
	return dir, f.view(snapshot).Extract(f.Context(), ".", root, ".", ExtractOptions{})
}

func (f *fixture) wantAllWhole() {
	f.Helper()
	for _, snapshot := range f.snapshots() {
		if diff := cmp.Diff(f.want[snapshot.Name], backuptest.TreeFS(f, f.view(snapshot))); diff != "" {
			f.Fatalf("%s differs:\n%s", snapshot.Name, diff)
		}
	}
}

func (f *fixture) verify() Report {
	f.Helper()
	report, err := f.store.Verify(f.Context(), VerifyOptions{})
	must(f, err)
	return report
}

func (f *fixture) prune(snapshots ...Snapshot) int64 {
	f.Helper()
	must(f, f.store.Remove(f.Context(), snapshots...))
	freed, err := f.store.Sweep(f.Context(), nil)
	must(f, err)
	return freed
}

func (f *fixture) flip(name string, offset int64) {
	data, err := os.ReadFile(f.store.path(name))
	must(f, err)
	data[offset] ^= 1 << f.random.IntN(8)
	must(f, os.WriteFile(f.store.path(name), data, 0o600))
}
