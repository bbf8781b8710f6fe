package blocks

import (
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// A fluid's level is 0 at a source and rises as it thins; falling is a level of its own.
const (
	thinnest = 7
	falling  = 8
)

// Fluid is how water or lava moves in one dimension.
type Fluid struct {
	// Delay is the ticks between two steps of a flow.
	Delay int

	Name string
	kind gamedata.Flags
	// levelDrop is the levels lost with each block, and dropSearch how far it looks for a way down.
	levelDrop, dropSearch int
}

// Fluid returns the fluid in the block, if there is any. Lava runs faster where it is hot.
func (b Block) Fluid(hot bool) (Fluid, bool) {
	switch {
	case !b.Has(gamedata.Lava):
		return Fluid{5, "water", gamedata.Water, 1, 4}, b.Has(gamedata.Water)
	case hot:
		return Fluid{10, "lava", gamedata.Lava, 1, 4}, true
	}
	return Fluid{30, "lava", gamedata.Lava, 2, 2}, true
}

func (b Block) fluidLevel() int { return b.view.Release().FluidLevel(b.State) }

func (b Block) isSource() bool { return b.Has(gamedata.Water|gamedata.Lava) && b.fluidLevel() == 0 }

// Scooped returns what is left after a bucket has taken the block's fluid, if it can.
func (b Block) Scooped() (Block, bool) {
	if b.On("waterlogged") {
		return b.Set("waterlogged", false), true
	}
	return b.Become("air"), b.Has(gamedata.Liquid) && b.isSource() || b.Is("powder_snow")
}

// Poured returns the block after a bucket of "water" or "lava" is emptied into it, if it can be.
func (b Block) Poured(fluid string) (Block, bool) {
	if fluid == "water" && b.Get("waterlogged") != "" && b.Get("type") != "double" {
		return b.Set("waterlogged", true), true
	}
	return b.Become(fluid), b.Has(gamedata.Replaceable) || b.washesAway()
}

// Flow returns the changes of one step of the fluid in b.
func (f Fluid) Flow(b Block) []Block {
	var changes []Block
	if !b.isSource() {
		if next := f.fedByNeighbours(b); next.State != b.State {
			b, changes = next, append(changes, next)
		}
		if !b.Has(f.kind) {
			return changes
		}
	}
	below := b.Side(cube.Down)
	switch {
	case f.kind == gamedata.Lava && below.Is("water"):
		return append(changes, below.Become("stone"))
	case below.washesAway():
		changes = append(changes, f.at(below, falling))
		if f.sourcesBeside(b) < 3 {
			return changes
		}
	case !b.isSource() && below.Has(f.kind):
		return changes
	}
	return append(changes, f.spread(b)...)
}

func (b Block) washesAway() bool {
	return b.Pos.Y >= b.view.MinY() && b.view.Loaded(b.Pos) && b.Has(gamedata.Passable) &&
		!b.Has(gamedata.Water|gamedata.Lava) && b.Get("waterlogged") == "" && !b.Is("sugar_cane", "*_portal", "*_fence_gate")
}

func (f Fluid) at(b Block, level int) Block {
	return b.Become(f.Name).With("level", strconv.Itoa(level))
}

// levelBeside returns the level that the fluid in b gives to a block beside it.
func (f Fluid) levelBeside(b Block) int {
	return choose(b.fluidLevel() >= falling, 0, b.fluidLevel()) + f.levelDrop
}

func (f Fluid) sourcesBeside(b Block) int {
	count := 0
	for _, side := range cube.Sides {
		if next := b.Side(side); next.Has(f.kind) && next.isSource() {
			count++
		}
	}
	return count
}

// fedByNeighbours returns what the neighbours keep a flowing block at.
func (f Fluid) fedByNeighbours(b Block) Block {
	below := b.Side(cube.Down)
	if f.kind == gamedata.Water && f.sourcesBeside(b) >= 2 && (!below.Has(gamedata.Passable) || below.isSource()) {
		return f.at(b, 0)
	}
	if b.Side(cube.Up).Has(f.kind) {
		return f.at(b, falling)
	}
	level := thinnest + 1
	for _, side := range cube.Sides {
		if next := b.Side(side); next.Has(f.kind) {
			level = min(level, f.levelBeside(next))
		}
	}
	return choose(level > thinnest, b.Become("air"), f.at(b, level))
}

// spread runs sideways, in the directions that lead soonest to a drop.
func (f Fluid) spread(b Block) (changes []Block) {
	level := f.levelBeside(b)
	if level > thinnest {
		return nil
	}
	nearest := f.dropSearch + 1
	for _, side := range cube.Sides {
		next := b.Side(side)
		if !f.passes(next) {
			continue
		}
		distance := f.dropDistance(next, side.Opposite(), 0)
		if distance < nearest {
			nearest, changes = distance, changes[:0]
		}
		if distance == nearest && next.washesAway() {
			changes = append(changes, f.at(next, level))
		}
	}
	return changes
}

func (f Fluid) passes(b Block) bool { return b.washesAway() || b.Has(f.kind) && !b.isSource() }

func (f Fluid) dropDistance(b Block, cameFrom cube.Face, travelled int) int {
	if below := b.Side(cube.Down); below.washesAway() || below.Has(f.kind) {
		return travelled
	}
	nearest := f.dropSearch + 1
	for _, side := range cube.Sides {
		if next := b.Side(side); travelled < f.dropSearch && side != cameFrom && f.passes(next) {
			nearest = min(nearest, f.dropDistance(next, side.Opposite(), travelled+1))
		}
	}
	return nearest
}

// solidified turns lava that water touches, from above or beside, into stone of some kind.
func (b Block) solidified() Block {
	for _, side := range cube.Faces {
		if side != cube.Down && b.Side(side).Has(gamedata.Water) {
			return b.Become(choose(b.isSource(), "obsidian", "cobblestone"))
		}
	}
	return b
}
