//go:build peers

package edit

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Four real chunks are backed up, and four others take their places. A box then cuts through all of them.
func TestPrismarineReadsARestoredAndPrunedWorld(t *testing.T) {
	t.Parallel()
	for name, release := range map[string]string{"forest-1.18.1": "1.18.1", "jungle-1.21": "1.21", "snowy-1.21.11": "1.21.11"} {
		real, err := anvil.OpenDir(testkit.RealData(t, "worlds", name))
		testkit.Check(t, err)
		var land []*anvil.Chunk
		for chunk, err := range real.Dimensions[0].Chunks(anvil.Blocks) {
			if testkit.Check(t, err); chunk.Full && len(land) < 8 {
				kept, err := real.Dimensions[0].Chunk(&anvil.Decoder{}, anvil.Blocks, chunk.Pos)
				testkit.Check(t, err)
				land = append(land, kept)
			} else if len(land) == 8 {
				break
			}
		}
		f, then, now := openFixture(t, t.TempDir(), backup.Config{}), land[:4], land[4:]
		f.write(map[string]string{"world/level.dat": anviltest.Level(t, "{SpawnX:0,SpawnY:0,SpawnZ:0}")})
		f.save("world/region", bare(30, 30, "InhabitedTime:0L"))
		for i, pos := range corners {
			f.putNBT("world/region", pos, region.Zlib, then[i].NBT)
		}
		view, area := f.backUp(), box(-9, -30, -5, 6, 75, 11)
		for i, pos := range corners {
			f.putNBT("world/region", pos, region.Zlib, now[i].NBT)
		}
		want(t, "many blocks change", f.restore(view, area).Blocks > 1000, true)
		pruned, err := f.prune(f.planPrune(""))
		testkit.Check(t, err)
		want(t, "chunks pruned", pruned.Removed, 1)

		question := struct {
			Dir      string         `json:"dir"`
			Versions map[int]string `json:"versions"`
		}{t.TempDir(), map[int]string{land[0].DataVersion: release}}
		testkit.Check(t, os.CopyFS(question.Dir, os.DirFS(filepath.Join(f.dir, "world"))))
		var theirs map[string]string
		testkit.AskPeer(t, "read-world.js", question, &theirs)
		want(t, "chunks", len(theirs), len(corners))
		for i, pos := range corners {
			var sums []byte
			for n := range 16 * 16 * 384 {
				at, source := cube.Pos{X: int(pos.X)*16 + n&15, Y: n>>8 - 64, Z: int(pos.Z)*16 + n>>4&15}, now[i]
				if area.Contains(at) {
					source = then[i]
				}
				sums = binary.NativeEndian.AppendUint32(sums, crc32.ChecksumIEEE([]byte(source.Block(at).String())))
			}
			testkit.Contains(t, theirs[fmt.Sprintf("region %d,%d", pos.X, pos.Z)], fmt.Sprintf("blocks %d ", crc32.ChecksumIEEE(sums)))
		}
	}
}
