package worldgen

import (
	"hash/crc32"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

func TestTheLandOfSavedWorldsNeverChanges(t *testing.T) {
	var sums [256]uint32
	for i, state := range Palette() {
		sums[i] = crc32.ChecksumIEEE([]byte(state))
	}
	var c Column
	sum, g := uint32(0), GentleHills(3)
	for i := range int32(64) {
		g.Generate(cube.ColumnPos{X: i % 8 * 7, Z: i / 8 * 7}, &c)
		for s := range c.Sections {
			for _, material := range &c.Sections[s] {
				sum = sum*31 + sums[material]
			}
		}
	}
	if want := uint32(3002462789); sum != want {
		t.Errorf("the land sums to %d, not %d", sum, want)
	}
}
