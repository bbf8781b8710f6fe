package land

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
)

// generated is a Source that turns a generator's materials into a release's blocks.
type generated struct {
	data      *gamedata.Release
	generator worldgen.Generator
	height    int
	palette   []gamedata.State

	materials worldgen.Column
	states    world.Blocks
	// On flat ground each column is like the one before, so the last one is kept with its materials.
	built     world.Column
	builtFrom worldgen.Column
}

// New returns a generated dimension in which nothing has changed.
func New(data *gamedata.Release, generator worldgen.Generator, minY, height int) (*Land, error) {
	g := &generated{data: data, generator: generator, height: height}
	for _, name := range worldgen.Palette() {
		state, err := data.ParseState(name)
		if err != nil {
			return nil, fmt.Errorf("terrain for %s: %w", data.Version, err)
		}
		g.palette = append(g.palette, state)
	}
	return From(data, g, minY, height), nil
}

func (g *generated) BlockEntities(cube.ColumnPos) map[cube.Pos]nbt.Tag { return nil }

func (g *generated) Column(pos cube.ColumnPos) world.Column {
	if g.generator.Generate(pos, &g.materials); g.materials != g.builtFrom {
		g.built, g.builtFrom = g.build(), g.materials
	}
	return g.built
}

func (g *generated) build() world.Column {
	id, _ := g.data.Biomes.ID(g.materials.Biome)
	column := slices.Repeat(world.Column{world.Uniform(gamedata.Air, world.Biome(id))}, g.height/16)
	for i := range g.materials.Sections {
		if materials := &g.materials.Sections[i]; *materials != [world.SectionVolume]worldgen.Material{} {
			for j, material := range materials {
				g.states[j] = g.palette[material]
			}
			column[i] = world.NewSection(&g.states, world.Biome(id))
		}
	}
	return column
}
