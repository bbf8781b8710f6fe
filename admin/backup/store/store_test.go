package store

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/test/backuptest"
)

const someRegion = "world/region/r.0.0.mca"

func TestASnapshotIsAFileSystemAFolderAndAnArchive(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 1)
	f.save(someRegion, 0, 5, 1023)
	f.write("world/region/r.1.0.mca", 0)
	f.write("plugins/a/config.yml", 100)
	must(t, os.Mkdir(filepath.Join(f.dir, "empty"), 0o750))
	must(t, os.Symlink("plugins/a/config.yml", filepath.Join(f.dir, "link")))
	must(t, fstest.TestFS(f.view(f.snapshot()), someRegion, "link", "empty"))

	for i, size := range []int{pieceBytes - 1, pieceBytes, 2*pieceBytes + 1} {
		f.write(fmt.Sprint("big", i), size)
	}
	for i := range 300 {
		f.write(fmt.Sprintf("many/%d.dat", i), i)
	}
	must(t, os.Chmod(filepath.Join(f.dir, "big0"), 0o700))
	snapshot := f.snapshot()
	dir, err := f.extract(snapshot)
	must(t, err)
	if diff := cmp.Diff(f.want[snapshot.Name], backuptest.Tree(t, dir)); diff != "" {
		t.Fatal(diff)
	}

	var archive bytes.Buffer
	must(t, f.view(snapshot).Export(t.Context(), &archive, nil))
	plain, err := zstd.NewReader(&archive)
	must(t, err)
	defer plain.Close()
	unpacked := fstest.MapFS{}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		data, err := io.ReadAll(entries)
		must(t, err)
		unpacked[filepath.Clean(header.Name)] = &fstest.MapFile{Data: append(data, header.Linkname...), Mode: header.FileInfo().Mode()}
	}
	if diff := cmp.Diff(f.want[snapshot.Name], backuptest.TreeFS(t, unpacked)); diff != "" {
		t.Fatal(diff)
	}
}

func TestOnlyWhatChangedIsReadAndAdded(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 2)
	f.save(someRegion, backuptest.Indexes(600)...)
	f.write("server.jar", 1<<20)
	f.snapshot()
	if same := f.snapshot(); f.read != 0 || same.Added != 0 {
		t.Errorf("with no change, %d files were read and %d bytes added", f.read, same.Added)
	}
	f.save(someRegion, 3, 300, 599)
	if changed := f.snapshot(); f.read != 1 || changed.Added > 3*9000+10_000 || changed.Chunks != 600 {
		t.Errorf("with three chunks changed, %d files were read: %+v", f.read, changed)
	}
	must(t, os.Rename(filepath.Join(f.dir, "world"), filepath.Join(f.dir, "renamed")))
	if renamed := f.snapshot(); renamed.Added > 12_000 {
		t.Errorf("a renamed world added %d bytes", renamed.Added)
	}

	// Tools that keep a file's size and time do not hide a change.
	path := filepath.Join(f.dir, "server.jar")
	before, err := os.Stat(path)
	must(t, err)
	f.write("server.jar", 1<<20)
	must(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	f.snapshot()
	f.wantAllWhole()
}

func TestAnOddRegionComesBackByteForByte(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func([]byte) []byte{
		"cut short":           func(b []byte) []byte { return b[:region.HeaderBytes+3] },
		"two at one place":    func(b []byte) []byte { copy(b[40:44], b[:4]); return b },
		"inside the header":   func(b []byte) []byte { binary.BigEndian.PutUint32(b[40:], 1<<8|1); return b },
		"beyond the end":      func(b []byte) []byte { binary.BigEndian.PutUint32(b[40:], 900<<8|1); return b },
		"header wiped":        func(b []byte) []byte { clear(b[:region.HeaderBytes]); return b },
		"length of zero":      func(b []byte) []byte { clear(b[region.HeaderBytes:][:4]); return b },
		"unpadded":            func(b []byte) []byte { return bytes.TrimRight(b, "\x00") },
		"a deleted chunk":     func(b []byte) []byte { b[region.SectorBytes+400] = 7; return b },
		"unknown compression": func(b []byte) []byte { b[region.HeaderBytes+4] = 127; return b },
		"external with bytes": func(b []byte) []byte { b[region.HeaderBytes+4] |= 0x80; return b },
		"external": func(b []byte) []byte {
			binary.BigEndian.PutUint32(b[40:], uint32(len(b)/region.SectorBytes)<<8|1)
			return append(b, 0, 0, 0, 1, 0x82)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 3)
			f.save(someRegion, 0, 1, 2)
			sound, err := os.ReadFile(filepath.Join(f.dir, someRegion))
			must(t, err)
			want := change(sound)
			backuptest.Write(t, f.dir, someRegion, want)
			if got, err := fs.ReadFile(f.view(f.snapshot()), someRegion); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("got %d bytes for %d, %v", len(got), len(want), err)
			}
		})
	}
}

func TestRealWorldsComeBackAndTakeLessThanTheirChunks(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 4)
	f.dir = "../../../../shared/data/worlds"
	if _, err := os.Stat(f.dir); err != nil {
		t.Skip("the real worlds are not at hand")
	}
	snapshot := f.snapshot()
	f.wantAllWhole()
	t.Logf("%d bytes and %d chunks take %d", snapshot.Bytes, snapshot.Chunks, snapshot.Added)
	if snapshot.Chunks < 8000 || snapshot.Added > snapshot.Bytes/3 {
		t.Errorf("%+v", snapshot.Totals)
	}
}

func TestChunksAreListedReadAndCompared(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 5)
	f.save(someRegion, 9, 2, 700)
	f.write("text", 10)
	view := f.view(f.snapshot())
	chunks, err := view.Chunks(someRegion)
	must(t, err)
	file, err := region.Open(view, someRegion)
	must(t, err)
	defer file.Close()
	for i, index := range []int{2, 9, 700} {
		chunk, err := file.Stored(index, nil)
		if want := (ChunkInfo{index, chunk.Timestamp, len(chunk.Data), HashChunk(chunk.Data), false}); err != nil || chunks[i] != want {
			t.Errorf("got %v, want %v (%v)", chunks[i], want, err)
		}
	}
	if _, err := view.Chunks("text"); !errors.Is(err, ErrNotCut) {
		t.Error(err)
	}
	f.save(someRegion, 9, 10)
	f.write("text", 10)
	for name, want := range map[string]Difference{someRegion: {true, 2}, "text": {Differs: true}} {
		entry, _ := view.Entry(name)
		if got, err := view.Compare(entry, filepath.Join(f.dir, name)); got != want {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestLinksDoNotLeadOutOfAView(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 6)
	for name, target := range map[string]string{"up": "..", "absolute": f.dir, "loop": "loop"} {
		must(t, os.Symlink(target, filepath.Join(f.dir, name)))
	}
	view := f.view(f.snapshot())
	for _, name := range []string{"up/x", "absolute"} {
		if _, err := view.Open(name); !errors.Is(err, folder.ErrOutside) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := view.Open("loop"); err == nil {
		t.Error("a loop was opened")
	}
}

func TestAFailedSnapshotLeavesNothingAndWritersTakeTurns(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 7)
	f.write("small", 10)
	f.snapshot()
	before := backuptest.DiskUsage(t, f.store.dir)
	f.write("large", packTargetBytes+2*checkSpaceEveryBytes)
	full, calls := errors.New("full"), 0
	w, err := f.store.Begin(t.Context(), Options{CheckSpace: func() error {
		if calls++; calls > 5 {
			return full
		}
		return nil
	}})
	must(t, err)
	_, err = w.Capture(t.Context(), sourcesIn(t, f.dir))
	if _, committed := w.Commit(About{Name: "x"}); !errors.Is(err, full) || committed == nil {
		t.Errorf("capture: %v; commit: %v", err, committed)
	}
	brief, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := f.store.Sweep(brief, nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a sweep beside a writer: %v", err)
	}
	w.Close()
	if after := backuptest.DiskUsage(t, f.store.dir); after != before {
		t.Errorf("the store grew from %d to %d", before, after)
	}
	f.wantAllWhole()
}

func TestANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	backuptest.Write(t, dir, "store-v2-ABCDEFGHIJKLMNOPQRSTUVWXYZ", nil)
	if _, err := Create(t.Context(), dir); !errors.Is(err, ErrNewerFormat) {
		t.Error(err)
	}
}

func TestAViewOutlivesASweepByAnotherProcess(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 8)
	f.write("stays", 1000)
	f.write("goes", 9000)
	first := f.snapshot()
	must(t, os.Remove(filepath.Join(f.dir, "goes")))
	view := f.view(f.snapshot())
	f.reopen()
	if freed := f.prune(first); freed < 9000 {
		t.Errorf("%d bytes were freed", freed)
	}
	if diff := cmp.Diff(f.want["s2"], backuptest.TreeFS(t, view)); diff != "" {
		t.Error(diff)
	}
}

// edit makes one random change.
func (f *fixture) edit() {
	name := fmt.Sprintf("w%d/r.%d.0.mca", f.random.IntN(2), f.random.IntN(2))
	other := fmt.Sprintf("d%d/f%d", f.random.IntN(2), f.random.IntN(4))
	switch f.random.IntN(10) {
	case 0:
		must(f, os.RemoveAll(filepath.Join(f.dir, []string{name, other, filepath.Dir(other)}[f.random.IntN(3)])))
	case 1:
		if data, err := os.ReadFile(filepath.Join(f.dir, name)); err == nil {
			backuptest.Write(f, f.dir, "w1/"+filepath.Base(name), data)
		}
	case 2, 3:
		f.write(other, f.random.IntN([]int{2, 3000, 3 * pieceBytes / 2}[f.random.IntN(3)]))
	default:
		f.save(name, f.random.Perm(40)[:1+f.random.IntN(30)]...)
	}
}

func TestRandomEditsSnapshotsAndPrunesRestoreExactly(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, seed)
			for range 25 {
				for range f.random.IntN(4) {
					f.edit()
				}
				if f.snapshot(); f.random.IntN(3) == 0 {
					f.reopen()
					f.prune(slices.DeleteFunc(f.snapshots(), func(Snapshot) bool { return f.random.IntN(2) == 0 })...)
					f.wantAllWhole()
				}
			}
			if f.wantAllWhole(); !f.verify().Sound() {
				t.Error(f.verify())
			}
			if f.prune(f.snapshots()...); backuptest.DiskUsage(t, f.store.path(packsDir)) > 0 {
				t.Error("a store without snapshots takes space")
			}
		})
	}
}
