package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/test/backuptest"
)

// seeds returns a small region, and the pack, layout, page and record of a snapshot of it.
func seeds(t testing.TB) (regionFile, packFile, layoutBlob, page, record []byte) {
	f := newFixture(t, 1)
	backuptest.SaveChunks(t, f.random, f.dir, "r.0.0.mca", 50, 0, 7)
	f.write("a/b", 10)
	must(t, os.Symlink("a", filepath.Join(f.dir, "link")))
	snapshot := f.snapshot()
	entry, _ := f.view(snapshot).Entry("r.0.0.mca")
	regionFile, _ = os.ReadFile(filepath.Join(f.dir, "r.0.0.mca"))
	packFile, _ = os.ReadFile(f.store.path(f.files()[0].Path))
	layoutBlob, _ = f.store.readBlob(entry.content[0], new(buffers))
	page, _ = f.store.readBlob(snapshot.Root[0], new(buffers))
	record, _ = os.ReadFile(f.store.path(snapshot.Path()))
	return regionFile[:3*4096+100], packFile, layoutBlob, page, record[:len(record)/2]
}

func FuzzPack(f *testing.F) {
	_, seed, _, _, _ := seeds(f)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		p := pack{size: int64(len(data))}
		if p.readTable(bytes.NewReader(data)) != nil {
			return
		}
		if sum, _ := p.check(bytes.NewReader(data), new(buffers)); sum != idOf(data) {
			t.Error("the check did not cover the file")
		}
	})
}

func FuzzPage(f *testing.F) {
	_, _, _, seed, _ := seeds(f)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := parsePage(nil, data)
		if err != nil {
			return
		}
		var page []byte
		for _, entry := range entries {
			if page = appendEntry(page, entry); !isPlainName(entry.name) {
				t.Errorf("the name %q was accepted", entry.name)
			}
		}
		if again, err := parsePage(nil, page); err != nil || !reflect.DeepEqual(again, entries) {
			t.Errorf("%v became %v, %v", entries, again, err)
		}
	})
}

// readRegion puts a region together from bundles that are at hand.
func readRegion(t *testing.T, l *layout, blobs map[ID]cachedBlob, size int64) []byte {
	file := &openFile{layout: l, header: l.header().Append(nil), blobs: blobs}
	data := make([]byte, size)
	for offset := int64(0); offset < size; offset += 5000 {
		must(t, file.fillFromChunks(data[offset:min(size, offset+5000)], offset))
	}
	return data
}

func FuzzLayout(f *testing.F) {
	_, _, seed, _, _ := seeds(f)
	f.Add(seed)
	zeros := make([]byte, 2*bundleBytes)
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := parseLayout(data)
		if err != nil {
			return
		}
		if again, err := parseLayout(l.encode()); err != nil || !reflect.DeepEqual(again, l) {
			t.Errorf("%v became %v, %v", l, again, err)
		}
		blobs := map[ID]cachedBlob{}
		for i := range l.bundles {
			l.bundles[i].id = ID{byte(i), byte(i >> 8)}
			blobs[l.bundles[i].id] = cachedBlob{data: zeros[:l.bundles[i].size]}
		}
		readRegion(t, l, blobs, min(l.size, 1<<16))
	})
}

// FuzzRegion checks that whatever is cut at its chunks comes back with them.
func FuzzRegion(f *testing.F) {
	seed, _, _, _, _ := seeds(f)
	f.Add(seed[:32], seed[2*4096:][:60], seed[3*4096:])
	f.Fuzz(func(t *testing.T, header, first, second []byte) {
		file := make([]byte, 3*4096)
		copy(file, header)
		copy(file[2*4096:], first)
		file = append(file, second...)
		l := scanRegion(file)
		if l == nil {
			return
		}
		l.bundles = []bundle{{size: len(file)}}
		for i, s := range l.slots {
			l.slots[i].offset = int(s.end()) - s.size
		}
		stored, err := parseLayout(l.encode())
		must(t, err)
		back := readRegion(t, stored, map[ID]cachedBlob{{}: {data: file}}, l.size)
		for _, s := range append(l.slots, slot{size: 8192 - chunkPrefixBytes}) {
			if !bytes.Equal(back[s.Offset():s.end()], file[s.Offset():s.end()]) {
				t.Errorf("%+v differs", s)
			}
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	_, _, _, _, seed := seeds(f)
	f.Add(seed, []byte("tail"))
	f.Fuzz(func(t *testing.T, record, tail []byte) {
		file := fmt.Sprintf("00000007_name_%.32s.json", idOf(record))
		data := slices.Concat(record, tail)
		got := parseSnapshot(file, data)
		if got.Sequence != 7 || got.Name != "name" || got.Err == nil && !got.flawed && !bytes.Equal(data, bytes.Repeat(record, 2)) {
			t.Errorf("%+v", got)
		}
	})
}
