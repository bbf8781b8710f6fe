package world_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

func TestASectionHoldsItsBlocksAtEveryIndexWidthAndShareOfRepeatedRows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for kinds := 1; kinds <= world.SectionVolume; kinds *= 2 {
		for _, rows := range []int{1, 2, 40, 256} {
			// The first rows are all that occur; with 4096 kinds no block repeats.
			var blocks, unpacked world.Blocks
			for i, state := range random.Perm(world.SectionVolume)[:16*rows] {
				blocks[i] = gamedata.State(state % kinds * 7)
			}
			for row := rows; row < 256; row++ {
				copy(blocks[16*row:][:16], blocks[16*random.IntN(rows):])
			}
			section := world.NewSection(&blocks)
			if section.Unpack(&unpacked); unpacked != blocks {
				t.Fatalf("%d kinds in %d rows: unpacking gives other blocks", kinds, rows)
			}
			wanted := make([]bool, len(section.Palette()))
			for i, state := range section.Palette() {
				wanted[i] = state%3 == 0
			}
			marks := section.Mark(wanted)
			for i, state := range blocks {
				if marked := marks[i>>4]>>(i&15)&1 == 1; section.At(i) != state || marked != (state%3 == 0) {
					t.Fatalf("%d kinds in %d rows: block %d is %d, marked %v; want %d", kinds, rows, i, section.At(i), marked, state)
				}
			}
		}
	}
}
