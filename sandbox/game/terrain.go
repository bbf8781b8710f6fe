package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/sandbox/land"
	"github.com/mcsteward/mcsteward/sandbox/registry"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
)

// addLevels makes the dimensions and, for a new world, chooses the spawn.
func (g *Game) addLevels(isNew bool) error {
	generator := worldgen.Hills(g.Settings.Seed)
	if g.Settings.Flat {
		generator = worldgen.Flat()
	} else if g.gentleLand {
		generator = worldgen.GentleHills(g.Settings.Seed)
	}
	saved := g.savedDimension(registry.Overworld())
	err := g.addLevel(registry.Overworld(), saved, generator)
	if err == nil {
		err = g.addLevel(registry.Nether(), g.savedDimension(registry.Nether()), worldgen.Nether(g.Settings.Seed))
	}
	if err != nil || !isNew {
		return err
	}
	if saved == nil {
		g.Spawn = generator.Spawn()
		return nil
	}
	var own bool
	if g.Spawn, own, err = saved.Spawn(); err == nil && !own {
		g.Log.Info("The terrain has no usable spawn, so players start at %s", g.Spawn)
	}
	return err
}

// savedDimension returns nil for a dimension that is generated.
func (g *Game) savedDimension(d registry.Dimension) *terrain.Dimension {
	if g.Terrain == nil {
		return nil
	}
	return g.Terrain.Dimension(d.Name, g.terrainConfig(d))
}

func (g *Game) terrainConfig(d registry.Dimension) terrain.Config {
	return terrain.Config{Data: g.Data, MinY: d.MinY, Height: d.Height, Warn: g.Log.Warn}
}

func (g *Game) newLand(d registry.Dimension, saved *terrain.Dimension, generator worldgen.Generator) (*land.Land, error) {
	if saved != nil {
		return land.From(g.Data, saved, d.MinY, d.Height), nil
	}
	return land.New(g.Data, generator, d.MinY, d.Height)
}

// PastEdge reports whether pos is over or in a chunk that the terrain lacks.
func (l *Level) PastEdge(pos cube.Pos) bool {
	return l.game.Terrain != nil && l.land.Missing(pos.Column())
}

const terrainKey = "terrain"

func (g *Game) terrainTag() nbt.Tag {
	if g.Terrain == nil {
		return nbt.Tag{}
	}
	return nbt.String(g.Terrain.Dir)
}

// SavedTerrain returns the folder from which the world of this level.dat took its land, or "" if that was generated.
func SavedTerrain(level nbt.Tag) string { return level.Get("Data", ownTag, terrainKey).Text() }
