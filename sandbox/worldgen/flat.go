package worldgen

import "github.com/mcsteward/mcsteward/botkit/cube"

type flat struct{}

// Flat returns the classic flat world: bedrock, two layers of dirt, and grass at y = -61.
func Flat() Generator { return flat{} }

func (flat) Generate(_ cube.ColumnPos, c *Column) {
	*c = Column{minY: MinY, Biome: "plains"}
	c.fillLayers(MinY, MinY+1, bedrock)
	c.fillLayers(MinY+1, MinY+3, dirt)
	c.fillLayers(MinY+3, MinY+4, grass)
}

func (flat) Spawn() cube.Pos { return cube.Pos{Y: MinY + 4} }
