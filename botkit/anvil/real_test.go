package anvil_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func realOverworld(t testing.TB, name string) *anvil.Dimension {
	w, err := anvil.OpenDir(testkit.RealData(t, "worlds", name))
	testkit.Check(t, err)
	return w.Dimension(anvil.Overworld)
}

// The game's own height maps are the independent judge of where the blocks are.
func TestEveryRealWorldReadsInFull(t *testing.T) {
	release, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	testkit.Check(t, err)
	type counts struct{ Chunks, Full int }
	for name, wanted := range map[string]counts{
		"snowy-1.21.11": {2574, 689}, "jungle-1.21": {552, 134}, "forest-1.18.1": {593, 593}, "ocean-1.18": {556, 331},
		"built-1.20.5": {3387, 1473}, "outpost-1.20.4": {5, 5}, "flat-26.1.1": {928, 378}, "lz4-1.21.11": {256, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			overworld, translator := realOverworld(t, name), anvil.NewTranslator(release)
			translator.Lacks = func(kind, name string) { t.Errorf("%s has no %s %s", release.Version, kind, name) }
			var got counts
			for chunk, err := range overworld.Chunks(anvil.Blocks) {
				testkit.Check(t, err)
				if got.Chunks++; chunk.Full {
					got.Full++
					checkChunk(t, translator, chunk)
				}
			}
			want(t, "chunks", got, wanted)
			for _, folder := range []anvil.Folder{anvil.Entities, anvil.PointsOfInterest} {
				for chunk, err := range overworld.Chunks(folder) {
					testkit.Check(t, err)
					for e := range chunk.Entities() {
						if e.ID == "" || e.Pos.Pos().Column() != chunk.Pos {
							t.Errorf("chunk %v holds %q at %v", chunk.Pos, e.ID, e.Pos)
						}
					}
				}
			}
		})
	}
}

func checkChunk(t *testing.T, translator *anvil.Translator, chunk *anvil.Chunk) {
	_, err := translator.Column(chunk, -64, 384)
	testkit.Check(t, err)
	var heights [256]int
	if !chunk.Heights("WORLD_SURFACE", &heights) || chunk.Misplaced {
		t.Fatalf("chunk %v has no height map, or is misplaced", chunk.Pos)
	}
	isAir := func(b *anvil.Block) bool { return b.Name == "air" || strings.HasSuffix(b.Name, "_air") }
	for i, y := range heights {
		above := cube.Pos{X: i & 15, Y: y, Z: i >> 4}
		if top := chunk.Block(above.Side(cube.Down)); isAir(top) && y > -64 || !isAir(chunk.Block(above)) {
			t.Fatalf("chunk %v has %v at %v, over %v", chunk.Pos, chunk.Block(above), above, top)
		}
	}
}

// BenchmarkWorld reads a real world. The aim is that "search" takes at most 1.5 times as long as only inflating.
func BenchmarkWorld(b *testing.B) {
	release, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	testkit.Check(b, err)
	for _, name := range []string{"forest-1.18.1", "snowy-1.21.11", "built-1.20.5"} {
		overworld, translator := realOverworld(b, name), anvil.NewTranslator(release)
		var (
			reader  region.Reader
			decoder anvil.Decoder
			indices anvil.Indices
		)
		unpack := func(wanted func(*anvil.Block) bool) readChunk {
			return func(f *region.File, index int) error {
				chunk, err := decoder.Read(f, index)
				for i := 0; err == nil && i < len(chunk.Sections); i++ {
					if slices.ContainsFunc(chunk.Sections[i].Palette, wanted) {
						err = chunk.Sections[i].Unpack(&indices)
					}
				}
				return err
			}
		}
		inflate := func(f *region.File, index int) error {
			_, _, err := reader.Read(f, index)
			return err
		}
		b.Run(name+"/search", compare(overworld, inflate, unpack(func(block *anvil.Block) bool { return block.Name == "spawner" })))
		b.Run(name+"/unpack", compare(overworld, inflate, unpack(func(*anvil.Block) bool { return true })))
		b.Run(name+"/translate", compare(overworld, inflate, func(f *region.File, index int) error {
			chunk, err := decoder.Read(f, index)
			if err == nil {
				_, err = translator.Column(chunk, -64, 384)
			}
			return err
		}))
	}
}

type readChunk func(f *region.File, index int) error

// compare reads the world in both ways by turns. It counts each chunk's fastest
// time, which other work on the machine hardly changes.
func compare(d *anvil.Dimension, inflate, read readChunk) func(*testing.B) {
	return func(b *testing.B) {
		regions, err := d.Regions(anvil.Blocks)
		testkit.Check(b, err)
		fastest := [2]map[cube.ColumnPos]time.Duration{{}, {}}
		for b.Loop() {
			for _, r := range regions {
				f, err := region.Open(d.FS, r.Path)
				testkit.Check(b, err)
				timeChunks(b, f, inflate, fastest[0])
				timeChunks(b, f, read, fastest[1])
				f.Close()
			}
		}
		var totals [2]float64
		for i := range totals {
			for _, took := range fastest[i] {
				totals[i] += took.Seconds()
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(1e6*totals[1]/float64(len(fastest[1])), "µs/chunk")
		b.ReportMetric(totals[1]/totals[0], "×inflate")
	}
}

func timeChunks(b *testing.B, f *region.File, read readChunk, fastest map[cube.ColumnPos]time.Duration) {
	for index, entry := range f.Header {
		if !entry.Exists() {
			continue
		}
		pos, start := f.Pos.Chunk(index), time.Now()
		err := read(f, index)
		took := time.Since(start)
		testkit.Check(b, err)
		fastest[pos] = min(took, cmp.Or(fastest[pos], took))
	}
}
