package fullrestore

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// snapshotOf returns a snapshot of a folder with these files, and what it holds.
func snapshotOf(t *testing.T, files map[string]string) (*store.View, map[string]string) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, files)
	s, err := store.Create(t.Context(), t.TempDir())
	testkit.Check(t, err)
	w, err := s.Begin(t.Context(), store.Options{})
	testkit.Check(t, err)
	defer w.Close()
	var sources []store.Source
	testkit.Check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if name, _ := filepath.Rel(dir, path); name != "." {
			sources = append(sources, store.Source{Name: filepath.ToSlash(name), Path: path, Info: info})
		}
		return err
	}))
	_, err = w.Capture(t.Context(), sources)
	testkit.Check(t, err)
	snapshot, err := w.Commit(store.About{Name: "first"})
	testkit.Check(t, err)
	view, err := s.View(snapshot)
	testkit.Check(t, err)
	return view, backuptest.Tree(t, dir)
}

func same(t *testing.T, want map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(want, backuptest.Tree(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAResumedRestoreKeepsWholeFilesAndWritesTheOthersAgain(t *testing.T) {
	view, want := snapshotOf(t, map[string]string{"world/whole": "abc", "world/zeroed": "def", "world/missing": "ghi"})
	dir := t.TempDir()
	staging, err := prepare(dir, view.Snapshot)
	testkit.Check(t, err)
	root, err := os.OpenRoot(staging)
	testkit.Check(t, err)
	defer root.Close()
	testkit.Check(t, view.Extract(t.Context(), ".", root, ".", store.ExtractOptions{Skip: func(name string) bool { return name == "world/missing" }}))
	// After a power cut, a file may have its size and time but not its content.
	zeroed, err := root.Stat("world/zeroed")
	testkit.Check(t, err)
	testkit.Check(t, root.WriteFile("world/zeroed", make([]byte, 3), 0))
	testkit.Check(t, root.Chtimes("world/zeroed", zeroed.ModTime(), zeroed.ModTime()))
	witness := filepath.Join(t.TempDir(), "whole")
	testkit.Check(t, os.Link(filepath.Join(staging, "world/whole"), witness))
	testkit.Fails(t, Recover(dir), "restore of first", "not finished")

	_, err = Restore(t.Context(), view, dir, Options{})
	testkit.Check(t, err)
	same(t, want, dir)
	before, _ := os.Stat(witness)
	if after, _ := os.Stat(filepath.Join(dir, "world/whole")); !os.SameFile(before, after) {
		t.Error("a whole file was written again")
	}
	testkit.Check(t, Recover(dir))
}

func TestWhatWasWrittenOfAnotherSnapshotIsDropped(t *testing.T) {
	other, _ := snapshotOf(t, map[string]string{"other/file": "abc"})
	view, want := snapshotOf(t, map[string]string{"world/file": "abc"})
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Restore(ctx, other, dir, Options{Advance: func(int64) { cancel() }}); err == nil {
		t.Fatal("the restore was not cut short")
	}
	_, err := Restore(t.Context(), view, dir, Options{})
	testkit.Check(t, err)
	same(t, want, dir)
}

func TestAStartFinishesTheMove(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "moved", writtenDir + "/world/level.dat": "not yet"})
	testkit.Check(t, Recover(dir))
	testkit.Contains(t, testkit.ReadFile(t, dir, "world", "level.dat"), "not yet")
}

func TestNothingIsReplaced(t *testing.T) {
	view, _ := snapshotOf(t, map[string]string{".profile": "theirs", ".mcsteward/config.yml": "theirs", "world/file": "abc"})
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{".profile": "ours", ".mcsteward/config.yml": "ours"})
	result, err := Restore(t.Context(), view, dir, Options{})
	if testkit.Check(t, err); !slices.Equal(result.Kept, []string{".profile"}) {
		t.Errorf("got %+v", result)
	}
	testkit.Lacks(t, testkit.ReadFile(t, dir, ".profile")+testkit.ReadFile(t, dir, ".mcsteward/config.yml"), "theirs")
	_, err = Restore(t.Context(), view, dir, Options{})
	testkit.Fails(t, err, "not empty", "world")
}
