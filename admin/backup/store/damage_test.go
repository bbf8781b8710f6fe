package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/test/backuptest"
)

func (f *fixture) files() []File {
	files, err := f.store.Files()
	must(f, err)
	return slices.DeleteFunc(files, func(file File) bool { return file.Size == 0 })
}

func TestVerifyFindsEveryDamagedByte(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 1)
	backuptest.SaveChunks(t, f.random, f.dir, someRegion, 40, 1, 2)
	backuptest.Write(t, f.dir, "zeros", make([]byte, 500))
	f.snapshot()
	for _, file := range f.files() {
		sound, err := os.ReadFile(f.store.path(file.Path))
		must(t, err)
		for offset := range sound {
			changed := slices.Clone(sound)
			changed[offset] ^= 1 << f.random.IntN(8)
			must(t, os.WriteFile(f.store.path(file.Path), changed, 0o600))
			// A store that can only be read notes nothing, which spares a sync for each byte.
			s, err := OpenFS(os.DirFS(f.store.dir))
			must(t, err)
			if report, err := s.Verify(t.Context(), VerifyOptions{}); err != nil || !slices.Equal(report.Damaged, []string{file.Path}) {
				t.Fatalf("byte %d of %s: %+v, %v", offset, file.Path, report, err)
			}
		}
		must(t, os.WriteFile(f.store.path(file.Path), sound, 0o600))
	}
}

func TestTheNextSnapshotHealsAnyByteWhileTheWorldIsUnchanged(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 2)
	backuptest.SaveChunks(t, f.random, f.dir, someRegion, 100, 1, 2, 3)
	f.write("plugins/a", 200)
	f.snapshot()
	for range 15 {
		file := f.files()[f.random.IntN(2)]
		f.flip(file.Path, f.random.Int64N(file.Size))
		if f.reopen(); f.verify().Sound() {
			t.Fatal("the damage was not found")
		}
		f.reopen()
		f.prune(f.snapshot())
		if report := f.verify(); !report.Sound() {
			t.Fatalf("after damage to %s: %+v", file.Path, report)
		}
		f.wantAllWhole()
	}
}

func (f *fixture) flipBlob(id ID, offset uint32) {
	at := f.store.current().sound[id]
	f.flip(packPath(at.pack.name), int64(at.place().offset+offset))
}

func (f *fixture) firstBundle(snapshot Snapshot) ID {
	entry, err := f.view(snapshot).Entry(someRegion)
	must(f, err)
	bundles, err := f.store.readBundles(entry.content[0], new(buffers))
	must(f, err)
	return bundles[0].id
}

func TestDamageNamesItsSnapshotsAndFiles(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		rewritten int
		want      []Affected
	}{
		"the damaged chunk is still in the world": {rewritten: 9},
		"it has been rewritten":                   {0, []Affected{{"s2", []string{someRegion}}, {"s3", []string{someRegion}}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 3)
			f.write("other", 100)
			f.snapshot()
			f.save(someRegion, backuptest.Indexes(10)...)
			second := f.snapshot()
			f.save(someRegion, test.rewritten)
			f.snapshot()
			f.flipBlob(f.firstBundle(second), 100)
			if diff := cmp.Diff([]Affected{{"s2", []string{someRegion}}, {"s3", []string{someRegion}}}, f.verify().Affected); diff != "" {
				t.Fatal(diff)
			}
			if _, err := f.extract(second); !errors.Is(err, ErrDamaged) {
				t.Errorf("a damaged snapshot was restored: %v", err)
			}
			f.snapshot()
			f.prune()
			if diff := cmp.Diff(test.want, f.verify().Affected); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestASweepSparesWhatALostPackMayNeed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 4)
	f.save(someRegion, 1, 2, 3)
	first := f.snapshot()
	f.save(someRegion, 4)
	second := f.snapshot()
	lost, away := f.store.path(packPath(f.store.current().sound[second.Root[0]].pack.name)), filepath.Join(t.TempDir(), "pack")
	must(t, os.Rename(lost, away))
	must(t, os.RemoveAll(filepath.Join(f.dir, "world")))
	f.write("later", 50_000)
	if freed := f.prune(first, f.snapshot()); freed < 50_000 {
		t.Errorf("only %d bytes of a later snapshot were freed", freed)
	}
	if got := f.verify().Affected; !cmp.Equal(got, []Affected{{"s2", []string{"./"}}}) {
		t.Error(got)
	}
	must(t, os.Rename(away, lost))
	f.wantAllWhole()
}

func TestASweepKeepsTheOnlySoundCopy(t *testing.T) {
	t.Parallel()
	for damagedCopy := range 2 {
		f := newFixture(t, 5)
		f.write("file", 5000)
		entry, err := f.view(f.snapshot()).Entry("file")
		must(t, err)
		// A sweep that is killed leaves such a second copy.
		var b buffers
		data, err := f.store.readBlob(entry.content[0], &b)
		must(t, err)
		packer := f.store.newPacker(1, nil)
		must(t, errors.Join(packer.add(entry.content[0], b.stored, len(data)), packer.flush()))
		at := f.store.current().copies(entry.content[0])[damagedCopy]
		f.flip(packPath(at.pack.name), int64(at.place().offset))
		f.prune()
		f.wantAllWhole()
	}
}

func TestASweepOnAFullDiskFreesWhatItCanAndLosesNothing(t *testing.T) {
	t.Parallel()
	f, full := newFixture(t, 7), errors.New("full")
	f.write("stays", 1000)
	f.write("goes", 50_000)
	first := f.snapshot()
	f.write("goes", 20_000)
	second := f.snapshot()
	f.write("goes", 0)
	f.snapshot()
	must(t, f.store.Remove(t.Context(), first, second))
	if freed, err := f.store.Sweep(t.Context(), func() error { return full }); !errors.Is(err, full) || freed < 20_000 || freed > 50_000 {
		t.Errorf("%d bytes were freed: %v", freed, err)
	}
	f.wantAllWhole()
}

func TestSlicesOfVerifyCoverTheStore(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 6)
	for range 5 {
		f.write("file", 100)
		f.snapshot()
	}
	packs, next := 0, ""
	for first := true; first || next != ""; first = false {
		report, err := f.store.Verify(t.Context(), VerifyOptions{After: next, MaxBytes: 1})
		if err != nil || report.Packs != 1 {
			t.Fatal(report, err)
		}
		packs, next = packs+1, report.Next
	}
	if packs != 5 {
		t.Errorf("%d packs were read", packs)
	}
}
