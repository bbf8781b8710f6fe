package files_test

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/files"
	container "github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// region puts each chunk, its compression byte first, in a sector of its own.
func region(chunks ...string) string {
	file := make([]byte, 8192)
	for i, chunk := range chunks {
		binary.BigEndian.PutUint32(file[4*i:], uint32(2+i)<<8|1)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(chunk))), chunk...)
		file = append(file, make([]byte, 4096-4-len(chunk))...)
	}
	return string(file)
}

func cowChunk(t testing.TB) string {
	cow := nbt.Compound(nbt.F("id", nbt.String("minecraft:cow")))
	chunk, err := nbt.AppendNamed(nil, nbt.Compound(nbt.F("Entities", nbt.List(cow, cow))))
	testkit.Check(t, err)
	return string(chunk)
}

func TestRegionsAreSummedUpByChunk(t *testing.T) {
	cows := cowChunk(t)
	lz4, err := container.Compress(container.LZ4, []byte(cows))
	testkit.Check(t, err)
	f := newFixture(t, map[string]string{
		"world/r.-1.2.mca": region("\x01"+testkit.Gzip(cows), "\x03"+cows, "\x02junk", "\x04"+string(lz4), "\x82"), "world/r.0.0.mca": "short",
	})
	lines := strings.Split(f.shown("world/r.-1.2.mca"), "\n")
	testkit.Contains(t, lines[0], "chunk -32, 64 (blocks from -512, 1024)")
	for i, want := range []string{`2 "minecraft:cow"`, `2 "minecraft:cow"`, "damaged", `2 "minecraft:cow"`, "c.-28.64.mcc"} {
		testkit.Contains(t, lines[i], want)
	}
	testkit.Fails(t, errorOf(f.Read(t.Context(), "world/r.0.0.mca", files.Range{})), "cut short")
}

func TestEveryRealSaveReads(t *testing.T) {
	saves := os.DirFS(testkit.RealData(t, "saves"))
	f := newFixture(t, nil)
	testkit.Check(t, os.CopyFS(f.dir, saves))
	regions := map[string]struct {
		chunks int
		part   string
	}{"r.-1.0.mca": {8, `status "full"`}, "r.-2.0.mca": {26, "structure_starts"}, "r.-1.-1.mca": {2, "Entities: "}, "r.0.0.mca": {}}
	testkit.Check(t, fs.WalkDir(saves, ".", func(name string, _ fs.DirEntry, err error) error {
		switch want := regions[path.Base(name)]; path.Ext(name) {
		case ".dat":
			saved, err := nbt.ReadGzip(strings.NewReader(testkit.ReadFile(t, f.path(name))))
			testkit.Check(t, err)
			if shown, err := nbt.Parse(f.shown(name)); err != nil || shown.String() != saved.String() {
				t.Errorf("%s (%v) reads as:\n%s", name, err, shown)
			}
		case ".mca":
			if text := f.shown(name); strings.Count(text, "DataVersion") != want.chunks || strings.Count(text, "\n") != want.chunks || !strings.Contains(text, want.part) {
				t.Errorf("%s:\n%s", name, text)
			}
		}
		return err
	}))
}

func FuzzRegion(f *testing.F) {
	f.Add(region("\x03"+cowChunk(f), "\x02junk"))
	server := newFixture(f, nil)
	f.Fuzz(func(t *testing.T, file string) {
		testkit.WriteFiles(t, server.dir, map[string]string{"r.0.0.mca": file})
		page, _ := server.Read(t.Context(), "r.0.0.mca", files.Range{})
		for line := range strings.Lines(page.Text) {
			if !strings.HasPrefix(line, "chunk ") {
				t.Fatalf("got %q", line)
			}
		}
	})
}
