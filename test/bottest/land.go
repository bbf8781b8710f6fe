package bottest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// WildWorlds names the real worlds that have natural land.
var WildWorlds = []string{"forest-1.18.1", "jungle-1.21", "snowy-1.21.11", "ocean-1.18"}

const (
	// protectedRadius is the game's default for spawn protection.
	protectedRadius = 16
	// treeReach is how far from a start the nearest unprotected tree may stand.
	treeReach = 48
)

// RealWorld describes a real world as a server has it by default: normal
// difficulty, mobs and spawn protection. It skips the test if the world is missing.
func RealWorld(t *testing.T, name string, seed int64) Config {
	return Config{
		Terrain: testkit.RealData(t, "worlds", name), Seed: seed,
		Properties: map[string]string{"difficulty": "normal", "spawn-monsters": "true", "spawn-animals": "true"},
	}
}

// finishedChunks holds the []cube.ColumnPos of each terrain's folder.
var finishedChunks sync.Map

func (r *Rig) terrainChunks() (chunks []cube.ColumnPos) {
	if known, ok := finishedChunks.Load(r.config.Terrain); ok {
		return known.([]cube.ColumnPos)
	}
	saved, err := anvil.OpenDir(r.config.Terrain)
	testkit.Check(r.t, err)
	for chunk, err := range saved.Dimension(anvil.Overworld).Chunks(anvil.Blocks) {
		if err == nil && chunk.Full {
			chunks = append(chunks, chunk.Pos)
		}
	}
	slices.SortFunc(chunks, func(a, b cube.ColumnPos) int { return int(a.X-b.X)<<24 + int(a.Z-b.Z) })
	finishedChunks.Store(r.config.Terrain, chunks)
	return chunks
}

// RandomStart picks a place on the terrain's dry land, with a tree in reach that spawn protection would not cover.
func (r *Rig) RandomStart(random *rand.Rand) cube.Pos {
	r.t.Helper()
	chunks, data := r.terrainChunks(), r.Server.Release()
	isLog := func(state gamedata.State) bool { return strings.HasSuffix(data.Block(state).Name, "_log") }
	for range 1000 {
		chunk := chunks[random.IntN(len(chunks))]
		column := cube.Pos{X: int(chunk.X)*16 + random.IntN(16), Z: int(chunk.Z)*16 + random.IntN(16)}
		start, dry := Surface(r.Server.View(column.Box()), column.X, column.Z)
		if !dry {
			continue
		}
		for log := range r.Server.View(start.Box().Grow(treeReach)).Nearest(start, treeReach, isLog) {
			if max(log.X-start.X, start.X-log.X, log.Z-start.Z, start.Z-log.Z) > protectedRadius+2 && log.Y > start.Y-16 {
				return start
			}
		}
	}
	r.t.Fatal("the terrain has no dry land near a tree")
	return cube.Pos{}
}

// Surface returns the place on the ground at x and z, and whether it is dry land with room to stand.
func Surface(view *world.View, x, z int) (feet cube.Pos, dry bool) {
	data := view.Release()
	top, found := view.Highest(x, z, func(state gamedata.State) bool {
		flags := data.Flags(state)
		return flags.Has(gamedata.Water|gamedata.Lava|gamedata.Hurts) || !flags.Has(gamedata.Passable|gamedata.Leaves)
	})
	ground, free := view.Block(top), func(up int) bool { return data.Flags(view.Block(top.Offset(0, up, 0))).Has(gamedata.Passable) }
	firm := data.Flags(ground).Has(gamedata.Solid) && !data.Flags(ground).Has(gamedata.Hurts)
	land := data.Block(ground).Origin == gamedata.Ground && !strings.HasSuffix(data.Block(ground).Name, "ice")
	return top.Side(cube.Up), found && firm && land && free(1) && free(2)
}

// StartAt makes pos the world's spawn, with an operator so that it is protected, and puts the bot there.
func (r *Rig) StartAt(pos cube.Pos) {
	r.t.Helper()
	r.Command("op Owner")
	r.Command("setworldspawn %v", pos)
	r.Command("tp %s %v", Name, pos)
	r.Step(40)
	r.Origin = pos
}

// Reachable lists, without the planner's help, the dry places within radius that can
// be reached from start and left again, by single steps up and down and by swimming.
func Reachable(view *world.View, start cube.Pos, radius float64) (dry []cube.Pos) {
	flags := func(pos cube.Pos) gamedata.Flags { return view.Release().Flags(view.Block(pos)) }
	open := func(pos cube.Pos) bool {
		return flags(pos).Has(gamedata.Passable) && !flags(pos).Has(gamedata.Water|gamedata.Hurts)
	}
	firm := func(pos cube.Pos) bool { return flags(pos).Has(gamedata.Solid) && !flags(pos).Has(gamedata.Hurts) }
	afloat := func(pos cube.Pos) bool { return flags(pos).Has(gamedata.Liquid) && flags(pos).Has(gamedata.Water) }
	queue, seen := []cube.Pos{start}, map[cube.Pos]bool{start: true}
	for i := 0; i < len(queue); i++ {
		for _, side := range cube.Sides {
			for rise := -1; rise <= 1; rise++ {
				from, to := queue[i], queue[i].Side(side).Offset(0, rise, 0)
				lower := from
				if rise < 0 {
					lower = to
				}
				stands := open(to) && firm(to.Side(cube.Down))
				if !stands && !afloat(to) || !open(to.Side(cube.Up)) || rise != 0 && !open(lower.Offset(0, 2, 0)) ||
					seen[to] || to.Vec().Sub(start.Vec()).Flat().Len() > radius {
					continue
				}
				seen[to], queue = true, append(queue, to)
				if stands {
					dry = append(dry, to)
				}
			}
		}
	}
	return dry
}

// Changed returns the blocks that differ between two views, in the columns that both hold.
func Changed(before, after *world.View) (changed []cube.Pos) {
	for at, column := range before.Columns() {
		for level, now := range after.Column(at) {
			for i := 0; now != column[level] && i < world.SectionVolume; i++ {
				if now.At(i) != column[level].At(i) {
					changed = append(changed, cube.Pos{X: int(at.X)*16 + i&15, Y: before.MinY() + level*16 + i>>8, Z: int(at.Z)*16 + i>>4&15})
				}
			}
		}
	}
	return changed
}
