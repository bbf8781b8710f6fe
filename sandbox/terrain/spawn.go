package terrain

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// spawnRadius is how far from the world's spawn the game places new players, by default.
	spawnRadius = 10
	// searchedRegions bounds the search for a spawn to the largest region files, and so to a few seconds.
	searchedRegions = 16
)

// Spawn returns where new players stand: at or near the world's own spawn, or
// else on dry land in the middle of the largest area of finished chunks.
func (d *Dimension) Spawn() (pos cube.Pos, own bool, err error) {
	level, err := d.world.saved.Level()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.config.Warn("Cannot read the terrain's spawn: %v", err)
	}
	if at := level.Spawn; level.SpawnDimension == d.saved.Name && max(at.X, -at.X, at.Z, -at.Z) < cube.WorldEdge {
		if pos, ok := d.dryNear(at); ok {
			return pos, true, nil
		}
	}
	chunks, err := d.finishedChunks()
	if err != nil {
		return cube.Pos{}, false, err
	}
	var ranked []cube.ColumnPos
	for _, area := range areas(chunks) {
		ranked = append(ranked, innermostFirst(area)...)
	}
	// A world of water or of single blocks still gets a spawn, on whatever there is.
	for _, suits := range []func(*world.View, cube.Pos) bool{openGround, dry, func(*world.View, cube.Pos) bool { return true }} {
		for _, chunk := range ranked {
			middle := cube.Pos{X: int(chunk.X)*16 + 8, Z: int(chunk.Z)*16 + 8}
			if pos, ok := surfaceNear(d.load(middle, 7), middle, 7, suits); ok {
				return pos, false, nil
			}
		}
	}
	return cube.Pos{}, false, errors.New("the terrain has no block to stand on")
}

// dryNear prefers the spawn itself, which an owner may have set indoors.
func (d *Dimension) dryNear(spawn cube.Pos) (cube.Pos, bool) {
	view := d.load(spawn, spawnRadius)
	if dry(view, spawn) {
		return spawn, true
	}
	return surfaceNear(view, spawn, spawnRadius, dry)
}

func (d *Dimension) load(centre cube.Pos, radius int) *world.View {
	w := world.New(d.config.Data, d.config.MinY, d.config.Height, nil)
	low, high := centre.Offset(-radius, 0, -radius).Column(), centre.Offset(radius, 0, radius).Column()
	for x := low.X; x <= high.X; x++ {
		for z := low.Z; z <= high.Z; z++ {
			if column := d.Column(cube.ColumnPos{X: x, Z: z}); column != nil {
				w.SetColumn(cube.ColumnPos{X: x, Z: z}, column)
			}
		}
	}
	return w.View()
}

// surfaceNear returns the place on the surface that suits and is nearest to centre.
func surfaceNear(view *world.View, centre cube.Pos, radius int, suits func(*world.View, cube.Pos) bool) (best cube.Pos, found bool) {
	isSurface := func(s gamedata.State) bool {
		flags := view.Release().Flags(s)
		return !flags.Has(gamedata.Passable|gamedata.Leaves) || flags.Has(gamedata.Water|gamedata.Lava)
	}
	nearest := 0
	for dx := -radius; dx <= radius; dx++ {
		for dz := -radius; dz <= radius; dz++ {
			if found && dx*dx+dz*dz >= nearest {
				continue
			}
			if top, ok := view.Highest(centre.X+dx, centre.Z+dz, isSurface); ok && suits(view, top.Side(cube.Up)) {
				best, found, nearest = top.Side(cube.Up), true, dx*dx+dz*dz
			}
		}
	}
	return best, found
}

// dry reports whether a player can stand with its feet in pos, unharmed and out of water.
func dry(view *world.View, pos cube.Pos) bool {
	const unfit = gamedata.Water | gamedata.Lava | gamedata.Hurts | gamedata.Snares
	flags := func(up int) gamedata.Flags { return view.Release().Flags(view.Block(pos.Offset(0, up, 0))) }
	return !flags(-1).Has(gamedata.Passable|gamedata.Tall) && flags(0).Has(gamedata.Passable) && flags(1).Has(gamedata.Passable) &&
		!(flags(-1) | flags(0) | flags(1)).Has(unfit)
}

// openGround is dry, level with its neighbours and not on ice, so it is neither a tree's trunk nor a frozen sea.
func openGround(view *world.View, pos cube.Pos) bool {
	switch view.Release().Block(view.Block(pos.Side(cube.Down))).Name {
	case "ice", "packed_ice", "blue_ice":
		return false
	}
	return dry(view, pos) && !slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool { return !dry(view, pos.Side(side)) })
}

type chunkSet = map[cube.ColumnPos]bool

// finishedChunks leaves out what it cannot read. Column reports that, if a player comes near.
func (d *Dimension) finishedChunks() (chunkSet, error) {
	regions, err := d.saved.Regions(anvil.Blocks)
	sorting.Stable(regions, func(a, b anvil.Region) int { return cmp.Compare(b.Size, a.Size) })
	chunks := chunkSet{}
	for i := 0; i < len(regions) && (i < searchedRegions || len(chunks) == 0); i++ {
		for chunk, err := range d.saved.ChunksOf(regions[i : i+1]) {
			if err == nil && chunk.Full {
				chunks[chunk.Pos] = true
			}
		}
	}
	return chunks, err
}

func neighbours(pos cube.ColumnPos) []cube.ColumnPos {
	return []cube.ColumnPos{{X: pos.X - 1, Z: pos.Z}, {X: pos.X + 1, Z: pos.Z}, {X: pos.X, Z: pos.Z - 1}, {X: pos.X, Z: pos.Z + 1}}
}

// spread returns start, and then the chunks of unvisited that are connected to it, nearest first. It removes them all from unvisited.
func spread(start []cube.ColumnPos, unvisited chunkSet) []cube.ColumnPos {
	for _, pos := range start {
		delete(unvisited, pos)
	}
	for i := 0; i < len(start); i++ {
		for _, next := range neighbours(start[i]) {
			if unvisited[next] {
				delete(unvisited, next)
				start = append(start, next)
			}
		}
	}
	return start
}

// areas empties chunks into groups that touch, largest first.
func areas(chunks chunkSet) (found [][]cube.ColumnPos) {
	byPosition := func(a, b cube.ColumnPos) int { return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X)) }
	for _, pos := range sorting.Sorted(maps.Keys(chunks), byPosition) {
		if chunks[pos] {
			found = append(found, spread([]cube.ColumnPos{pos}, chunks))
		}
	}
	sorting.Stable(found, func(a, b []cube.ColumnPos) int { return len(b) - len(a) })
	return found
}

// innermostFirst orders an area's chunks by their distance from its edge, furthest first.
func innermostFirst(area []cube.ColumnPos) []cube.ColumnPos {
	inside := chunkSet{}
	for _, pos := range area {
		inside[pos] = true
	}
	edge := slices.DeleteFunc(slices.Clone(area), func(pos cube.ColumnPos) bool {
		return !slices.ContainsFunc(neighbours(pos), func(next cube.ColumnPos) bool { return !inside[next] })
	})
	order := spread(edge, inside)
	slices.Reverse(order)
	return order
}
