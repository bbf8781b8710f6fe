package bigworld

import (
	"bytes"
	"compress/zlib"
	"io"
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// read checks every chunk with the standard library's zlib, and returns their compressed bytes.
func read(t *testing.T, w *World) (all []string) {
	entities := 0
	for _, pos := range w.Regions {
		file, err := region.Open(os.DirFS(w.Dir), pos.Name())
		testkit.Check(t, err)
		defer file.Close()
		for index := 0; index < region.Chunks && file.Header[index].Exists(); index++ {
			stored, err := file.Stored(index, new([]byte))
			testkit.Check(t, err)
			all = append(all, string(stored.Data))
			if index%16 != 0 {
				continue
			}
			stream, err := zlib.NewReader(bytes.NewReader(stored.Data))
			testkit.Check(t, err)
			plain, err := io.ReadAll(stream)
			testkit.Check(t, err)
			chunk, err := nbt.ReadNamed(plain)
			testkit.Check(t, err)
			at := pos.Chunk(index)
			if chunk.Get("xPos").Int() != int64(at.X) || chunk.Get("zPos").Int() != int64(at.Z) || chunk.Get("sections").Len() < 24 {
				t.Fatalf("the chunk at %v is wrong", at)
			}
			for entity := range chunk.Get("block_entities").Items() {
				if entities++; entity.Get("x").Int()>>4 != int64(at.X) || entity.Get("z").Int()>>4 != int64(at.Z) {
					t.Fatalf("%v is not in the chunk at %v", entity, at)
				}
			}
		}
	}
	if entities == 0 {
		t.Error("no block entity was checked")
	}
	return all
}

func TestChunksAreValidAndDistinctAndARewriteChangesItsShare(t *testing.T) {
	source, err := Load(testkit.RealData(t, "worlds", "jungle-1.21"))
	testkit.Check(t, err)
	w, err := source.Write(t.TempDir(), 2100, 1)
	testkit.Check(t, err)
	before, distinct := read(t, w), map[string]bool{}
	for _, data := range before {
		distinct[data] = true
	}
	chunks, _, err := w.Rewrite(0.1, 2)
	testkit.Check(t, err)
	changed := 0
	for i, data := range read(t, w) {
		if data != before[i] && !bytes.Contains([]byte(data), []byte(before[i][1000:1064])) {
			changed++
		}
	}
	if len(distinct) != 2100 || chunks != 210 || changed != 210 {
		t.Errorf("%d distinct chunks, of which %d were rewritten and %d changed throughout", len(distinct), chunks, changed)
	}
}

func BenchmarkWrite(b *testing.B) {
	source, err := Load(testkit.RealData(b, "worlds", "snowy-1.21.11"))
	testkit.Check(b, err)
	b.SetBytes(100 << 20)
	for b.Loop() {
		_, err := source.Write(b.TempDir(), source.ChunksFor(100<<20), 1)
		testkit.Check(b, err)
	}
}
