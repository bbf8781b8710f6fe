//go:build peers

package anvil_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// prismarine's reader knows neither 26.1 nor LZ4, so those two worlds are not here.
func TestRealWorldsAgreeWithPrismarine(t *testing.T) {
	for name, versions := range map[string]map[int]string{
		"forest-1.18.1": {2865: "1.18.1"}, "ocean-1.18": {2855: "1.18"}, "outpost-1.20.4": {3700: "1.20.4"},
		"built-1.20.5": {3700: "1.20.4", 3837: "1.20.5"}, "jungle-1.21": {3953: "1.21"}, "snowy-1.21.11": {4671: "1.21.11"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			question := struct {
				Dir      string         `json:"dir"`
				Versions map[int]string `json:"versions"`
			}{t.TempDir(), versions}
			testkit.Check(t, os.CopyFS(question.Dir, os.DirFS(testkit.RealData(t, "worlds", name))))
			var theirs map[string]string
			testkit.AskPeer(t, "read-world.js", question, &theirs)
			ours := summarise(t, realOverworld(t, name))
			want(t, "chunks", len(ours), len(theirs))
			for key := range ours {
				if ours[key] != theirs[key] {
					t.Fatalf("%s is\n%.300s\nand for prismarine\n%.300s", key, ours[key], theirs[key])
				}
			}
		})
	}
}

// summarise gives a line for each chunk, as read-world.js does.
func summarise(t *testing.T, d *anvil.Dimension) map[string]string {
	lines, sums := map[string]string{}, map[*anvil.Block]uint32{}
	place := func(id string, pos cube.Pos) string { return fmt.Sprintf("%s@%d,%d,%d", id, pos.X, pos.Y, pos.Z) }
	for _, folder := range []anvil.Folder{anvil.Blocks, anvil.Entities} {
		for chunk, err := range d.Chunks(folder) {
			testkit.Check(t, err)
			var parts []string
			if folder == anvil.Blocks {
				if !chunk.Full {
					continue
				}
				parts = append(parts, checksums(chunk, sums))
			}
			for e := range chunk.BlockEntities() {
				parts = append(parts, place(e.ID, e.Pos))
			}
			for e := range chunk.Entities() {
				parts = append(parts, place(e.ID, e.Pos.Pos()))
			}
			lines[fmt.Sprintf("%s %d,%d", folder, chunk.Pos.X, chunk.Pos.Z)] = strings.Join(parts, " ")
		}
	}
	return lines
}

func checksums(chunk *anvil.Chunk, sums map[*anvil.Block]uint32) string {
	blocks, biomes := make([]byte, 0, 4*16*16*384), []byte{}
	var last *anvil.Block
	var sum uint32
	for i := range 16 * 16 * 384 {
		if block := chunk.Block(cube.Pos{X: i & 15, Y: i>>8 - 64, Z: i >> 4 & 15}); block != last {
			if sums[block] == 0 {
				sums[block] = crc32.ChecksumIEEE([]byte(block.String()))
			}
			last, sum = block, sums[block]
		}
		blocks = binary.NativeEndian.AppendUint32(blocks, sum)
	}
	for i := range 4 * 4 * 96 {
		y := i>>4*4 - 64
		biomes = binary.NativeEndian.AppendUint32(biomes, crc32.ChecksumIEEE([]byte(chunk.Section(y).Biome(i&3*4, y, i>>2&3*4))))
	}
	return fmt.Sprintf("blocks %d biomes %d", crc32.ChecksumIEEE(blocks), crc32.ChecksumIEEE(biomes))
}
