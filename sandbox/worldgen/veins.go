package worldgen

import (
	"math/rand/v2"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// vein is one way in which a material is scattered through rock.
type vein struct {
	material Material
	// count is attempts a column, and size the most blocks that each gives.
	count, size int
	low, high   int
	// peaked makes the middle of the range the likeliest height.
	peaked bool
}

// veins has the game's counts and heights. Attempts outside the rock place nothing.
var veins = [...]vein{
	{granite, 2, 150, 0, 60, false},
	{andesite, 2, 150, 0, 60, false},
	{dirt, 7, 60, 0, 160, false},
	{gravel, 14, 60, -64, 320, false},
	{coalOre, 20, 22, 0, 192, true},
	{ironOre, 10, 9, -24, 56, true},
	{ironOre, 10, 4, -64, 72, false},
	{copperOre, 16, 10, -16, 112, true},
	{goldOre, 4, 8, -64, 32, true},
	{redstoneOre, 4, 7, -64, 15, false},
	{redstoneOre, 8, 7, -96, -32, true},
	{lapisOre, 2, 6, -32, 32, true},
	{lapisOre, 4, 6, -64, 64, false},
	{diamondOre, 7, 3, -144, 16, true},
	{diamondOre, 4, 6, -144, 16, true},
	{diamondOre, 2, 6, -64, -4, false},
}

// rockCeiling is above the highest hill.
const rockCeiling = 110

func (h *hills) placeVeins(pos cube.ColumnPos, c *Column) {
	random := rand.New(rand.NewPCG(h.scatter.hash(int(pos.X), 2, int(pos.Z)), 0))
	for _, v := range veins {
		for range v.count {
			y := v.low + random.IntN(v.high-v.low+1)
			if v.peaked {
				y = (y + v.low + random.IntN(v.high-v.low+1)) / 2
			}
			if y > MinY && y < rockCeiling {
				v.placeVein(c, cube.Pos{X: random.IntN(16), Y: y, Z: random.IntN(16)}, random)
			}
		}
	}
}

// placeVein wanders through the rock from a start, staying inside the column.
func (v vein) placeVein(c *Column, at cube.Pos, random *rand.Rand) {
	for range v.size {
		switch block := c.at(at.X, at.Y, at.Z); {
		case *block == deepslate && v.material >= coalOre:
			*block = v.material + 1
		case *block == stone || *block == deepslate:
			*block = v.material
		}
		at = at.Side(cube.Face(random.IntN(6)))
		at = cube.Pos{X: min(max(at.X, 0), 15), Y: min(max(at.Y, MinY), rockCeiling), Z: min(max(at.Z, 0), 15)}
	}
}
