package region_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var methods = []region.Compression{region.Gzip, region.Zlib, region.None, region.LZ4}

func chunk(t testing.TB, index int, method region.Compression, plain string) region.Chunk {
	data, err := region.Compress(method, []byte(plain))
	testkit.Check(t, err)
	return region.Chunk{Index: index, Timestamp: uint32(1000 + index), Compression: method, Data: data}
}

func written(t testing.TB, chunks ...region.Chunk) []byte {
	var file bytes.Buffer
	testkit.Check(t, region.Write(&file, chunks))
	return file.Bytes()
}

func read(file []byte, index int) (string, error) {
	f, err := region.New(bytes.NewReader(file), region.Pos{}, nil)
	if err != nil {
		return "", err
	}
	_, plain, err := new(region.Reader).Read(f, index)
	return string(plain), err
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestPositions(t *testing.T) {
	at := cube.ColumnPos{X: -1, Z: 65}
	if pos := region.Of(at); pos.Name() != "r.-1.2.mca" || region.Index(at) != 63 || pos.Chunk(63) != at {
		t.Errorf("%v is in %v at %d", at, pos, region.Index(at))
	}
	for name, want := range map[string]bool{"r.-1.2.mca": true, "r.0.0.mca.bak": false, "r.01.0.mca": false, "r.0.0 (1).mca": false, "r.2000000000.0.mca": false} {
		if _, ok := region.ParseName(name); ok != want {
			t.Errorf("%s: %v", name, ok)
		}
	}
}

func TestEveryCompressionInsideAndOutside(t *testing.T) {
	plain := strings.Repeat("stone ", 30_000) + noise(140_001)
	for _, method := range methods {
		outside := chunk(t, 33, method, plain)
		outside.External = true
		file := string(written(t, chunk(t, 1023, method, plain), outside))
		archive := testkit.Zip("w/r.-1.0.mca", file, "w/c.-31.1.mcc", string(outside.Data))
		zipped, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
		testkit.Check(t, err)
		for _, fsys := range []fs.FS{zipped, fstest.MapFS{"w/r.-1.0.mca": {Data: []byte(file)}, "w/c.-31.1.mcc": {Data: outside.Data}}} {
			f, err := region.Open(fsys, "w/r.-1.0.mca")
			testkit.Check(t, err)
			var r region.Reader
			for _, index := range []int{1023, 33} {
				stored, got, err := r.Read(f, index)
				if err != nil || string(got) != plain || stored.Timestamp != uint32(1000+index) || stored.External != (index == 33) {
					t.Errorf("%s, index %d: %d bytes, %v", method, index, len(got), err)
				}
			}
			if _, _, err := r.Read(f, 0); !errors.Is(err, region.ErrAbsent) {
				t.Errorf("an absent chunk: %v", err)
			}
			testkit.Check(t, f.Close())
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	const data = region.HeaderBytes + 5
	for _, c := range []struct {
		method region.Compression
		damage func([]byte) []byte
		want   string
	}{
		{region.Zlib, func(f []byte) []byte { return f[:100] }, "header is cut short"},
		{region.Zlib, func(f []byte) []byte { return f[:region.HeaderBytes] }, "beyond the end"},
		{region.Zlib, func(f []byte) []byte { return f[:data+3] }, "chunk is cut short"},
		{region.Zlib, func(f []byte) []byte { f[2] = 1; return f }, "from sector 1"},
		{region.Zlib, func(f []byte) []byte { clear(f[region.HeaderBytes:]); return f }, "empty"},
		{region.Zlib, func(f []byte) []byte { f[data-1] = 127; return f }, "unknown compression 127"},
		{region.Zlib, func(f []byte) []byte { f[data-1] |= 0x80; return f }, "c.0.0.mcc"},
		{region.Zlib, func(f []byte) []byte { f[data+30]++; return f }, "zlib"},
		{region.Gzip, func(f []byte) []byte { f[data+30]++; return f }, "gzip"},
		{region.LZ4, func(f []byte) []byte { f[data+30]++; return f }, "checksum"},
	} {
		_, err := read(c.damage(written(t, chunk(t, 0, c.method, noise(100)))), 0)
		testkit.Fails(t, err, c.want)
	}
	_, err := read(written(t, chunk(t, 0, region.Zlib, strings.Repeat("\x00", region.MaxChunkBytes+1))), 0)
	testkit.Fails(t, err, "larger than 64 MiB")
}

func TestEmptyUnpaddedAndOverlongFiles(t *testing.T) {
	if _, err := read(nil, 0); !errors.Is(err, region.ErrAbsent) {
		t.Errorf("an empty file: %v", err)
	}
	if got, err := read(written(t, chunk(t, 0, region.None, "abc"))[:region.HeaderBytes+8], 0); got != "abc" {
		t.Errorf("an unpadded file: %q, %v", got, err)
	}
	long := chunk(t, 0, region.None, noise(region.MaxInlineBytes+1))
	testkit.Fails(t, region.Write(new(bytes.Buffer), []region.Chunk{long}), "must be external")
	header := region.Header{{Sector: 2, Sectors: 255}}
	if got, err := read(long.Append(header.Append(nil)), 0); got != string(long.Data) {
		t.Errorf("a chunk of 256 sectors, as Spigot writes it: %d bytes, %v", len(got), err)
	}
}

func TestAChunkThatMovedIsFollowed(t *testing.T) {
	file := written(t, chunk(t, 0, region.Zlib, "old"), chunk(t, 1, region.Zlib, "neighbour"))
	f, err := region.New(bytes.NewReader(file), region.Pos{}, nil)
	testkit.Check(t, err)
	// The game saves both again, and the neighbour takes the sector that was freed.
	copy(file, written(t, chunk(t, 1, region.Zlib, "neighbour"), chunk(t, 0, region.Zlib, "new")))
	binary.BigEndian.PutUint32(file[region.SectorBytes:], 2000)
	if stored, got, err := new(region.Reader).Read(f, 0); string(got) != "new" || stored.Timestamp != 2000 {
		t.Errorf("got %q of %d, %v", got, stored.Timestamp, err)
	}
}

// The writer does as the game does: new sectors first, then the header, and then the old sectors are free.
func TestReadingWhileTheGameSaves(t *testing.T) {
	const chunks = 4
	var stored []region.Chunk
	for i := range chunks {
		stored = append(stored, chunk(t, i, region.Zlib, strconv.Itoa(i)))
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "r.0.0.mca"))
	testkit.Check(t, err)
	defer file.Close()
	testkit.Check(t, region.Write(file, stored))
	f, err := region.New(file, region.Pos{}, nil)
	testkit.Check(t, err)
	saved := make(chan error, 1)
	go func() {
		header, free := f.Header, uint32(2+chunks)
		var err error
		for save := 0; save < 3000 && err == nil; save++ {
			entry := &header[save%chunks]
			entry.Sector, free = free, entry.Sector
			entry.Timestamp++
			if _, err = file.WriteAt(stored[save%chunks].Append(nil), entry.Offset()); err == nil {
				_, err = file.WriteAt(header.Append(nil), 0)
			}
		}
		saved <- err
	}()
	var r region.Reader
	for i, last := 0, false; !last; i++ {
		last = len(saved) > 0
		if _, got, err := r.Read(f, i%chunks); string(got) != strconv.Itoa(i%chunks) && (last || !errors.Is(err, region.ErrBusy)) {
			t.Errorf("chunk %d read as %q, %v", i%chunks, got, err)
			break
		}
	}
	testkit.Check(t, <-saved)
}

func TestRealRegionsSurviveRewriting(t *testing.T) {
	worlds := os.DirFS(testkit.RealData(t, "worlds"))
	for name, want := range map[string]int{"lz4-1.21.11/region/r.0.-2.mca": 256, "outpost-1.20.4/region/r.-3.-3.mca": 5} {
		f, err := region.Open(worlds, name)
		testkit.Check(t, err)
		defer f.Close()
		var chunks []region.Chunk
		for index, entry := range f.Header {
			if entry.Exists() {
				stored, err := f.Stored(index, nil)
				testkit.Check(t, err)
				chunks = append(chunks, stored)
			}
		}
		again, err := region.New(bytes.NewReader(written(t, chunks...)), f.Pos, nil)
		testkit.Check(t, err)
		var a, b region.Reader
		for _, stored := range chunks {
			_, before, err := a.Read(f, stored.Index)
			testkit.Check(t, err)
			if copied, after, err := b.Read(again, stored.Index); !bytes.Equal(before, after) || copied.Timestamp != stored.Timestamp {
				t.Fatalf("%s, index %d: %v", name, stored.Index, err)
			}
		}
		if len(chunks) != want {
			t.Errorf("%s has %d chunks, want %d", path.Base(name), len(chunks), want)
		}
	}
}

// FuzzRead takes an entry and its sectors, since a whole header would hide them among 8 KiB of zeros.
func FuzzRead(f *testing.F) {
	for _, method := range methods {
		f.Add(uint32(2), uint8(1), chunk(f, 0, method, strings.Repeat("stone ", 20)).Append(nil))
	}
	f.Fuzz(func(t *testing.T, sector uint32, sectors uint8, body []byte) {
		header := region.Header{{Sector: sector, Sectors: sectors}}
		plain, err := read(append(header.Append(nil), body...), 0)
		if err != nil || len(plain) > region.MaxInlineBytes/2 {
			return
		}
		if again, err := read(written(t, chunk(t, 0, region.LZ4, plain)), 0); err != nil || again != plain {
			t.Fatalf("%q came back as %q, %v", plain, again, err)
		}
	})
}
