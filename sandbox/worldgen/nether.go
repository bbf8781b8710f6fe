package worldgen

import "github.com/mcsteward/mcsteward/botkit/cube"

// The nether's limits. Its floor is at y = 0.
const (
	NetherHeight   = 256
	NetherSeaLevel = 32
	netherRoof     = 127
	// netherIsland is the radius of the level ground at the origin, whose top is at y = 63.
	netherIsland = 16
)

type nether struct{ floor, ceiling noise }

// Nether returns one great cavern of netherrack with lakes of lava.
func Nether(seed int64) Generator {
	return nether{floor: noise(seed).field(11), ceiling: noise(seed).field(12)}
}

func (n nether) Generate(pos cube.ColumnPos, c *Column) {
	*c = Column{Biome: "nether_wastes"}
	c.fillLayers(0, 1, bedrock)
	c.fillLayers(1, NetherSeaLevel, lava)
	c.fillLayers(netherRoof, netherRoof+1, bedrock)
	for i := range 256 {
		x, z := i&15, i>>4
		worldX, worldZ := int(pos.X)*16+x, int(pos.Z)*16+z
		wildness := min(max(float64(max(worldX, -worldX, worldZ, -worldZ)-netherIsland)/48, 0), 1)
		floor := int(lerp(63, 42+22*n.floor.flat(worldX, worldZ, 50), wildness))
		ceiling := int(105 + 12*n.ceiling.flat(worldX, worldZ, 25))
		for y := 1; y < netherRoof; y++ {
			if y <= floor || y >= ceiling {
				*c.at(x, y, z) = netherrack
			}
		}
		if chance := n.floor.hash(worldX, 1, worldZ); chance%4 == 0 {
			*c.at(x, 1+int(chance>>8%uint64(floor)), z) = quartzOre
		}
	}
}

func (nether) Spawn() cube.Pos { return cube.Pos{Y: 64} }
