package build

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// waterRun is how far water runs over level ground.
const waterRun = 7

// pools splits places into groups that touch. Each is poured whole or not at all.
func pools(places []cube.Pos) (groups [][]cube.Pos) {
	left := map[cube.Pos]bool{}
	for _, pos := range places {
		left[pos] = true
	}
	for _, first := range places {
		if !left[first] {
			continue
		}
		group := []cube.Pos{first}
		delete(left, first)
		for i := 0; i < len(group); i++ {
			for _, face := range cube.Faces {
				if next := group[i].Side(face); left[next] {
					group = append(group, next)
					delete(left, next)
				}
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// spill returns a place that water from the sources would reach and must not: outside the plan's box, where
// the plan wants air or a block, or where it would wash something away. The game lets water run only
// towards the nearest drop; this follows every way, so it errs towards staying dry.
func (s site) spill(view *world.View, sources []cube.Pos) (cube.Pos, bool) {
	data := view.Release()
	// run holds how many more blocks the water in a place can go sideways.
	run, queue := map[cube.Pos]int{}, slices.Clone(sources)
	for _, pos := range sources {
		run[pos] = waterRun + 1
	}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		below := view.Block(from.Side(cube.Down))
		falls := run[from] <= waterRun && (letsWaterIn(data, below) || data.Flags(below).Has(gamedata.Water))
		for _, face := range cube.Faces {
			to, left := from.Side(face), min(run[from], waterRun)-1
			if face == cube.Down {
				left = waterRun
			} else if face == cube.Up || falls {
				continue
			}
			if known, seen := run[to]; left < 0 || seen && known >= left || !letsWaterIn(data, view.Block(to)) || covers(data.Shape(view.Block(from)), face) {
				continue
			}
			if !s.mayFlood(view, to) {
				return to, true
			}
			run[to], queue = left, append(queue, to)
		}
	}
	return cube.Pos{}, false
}

// letsWaterIn reports whether running water enters a block. A ladder or a sign holds it back, and so does a source.
func letsWaterIn(data *gamedata.Release, state gamedata.State) bool {
	flags := data.Flags(state)
	if flags.Has(gamedata.Water) {
		return data.FluidLevel(state) != 0
	}
	// What has a shape but no body, as a carpet or a repeater, is washed away too.
	thin := !slices.ContainsFunc(data.Shape(state), func(box cube.Box) bool { return box.Max.Y > 0.5 })
	return thin && data.Property(state, "waterlogged") == ""
}

func (s site) mayFlood(view *world.View, pos cube.Pos) bool {
	data := view.Release()
	if piece := s.at(pos); piece != nil {
		return isWater(data, piece.Block) || growsInWater(data, piece)
	}
	flags := data.Flags(view.Block(pos))
	return flags.Has(gamedata.Water) || flags.Has(gamedata.IsAir|gamedata.Replaceable) && !flags.Has(gamedata.Lava) && s.bounds().Distance(pos.Centre()) == 0
}

// covers reports whether a shape closes one whole face of its block, as the back of a stair does.
func covers(shape []cube.Box, face cube.Face) bool {
	for corner := range 8 {
		point := cube.Vec{X: float64(corner & 1), Y: float64(corner >> 1 & 1), Z: float64(corner >> 2)}.Scale(0.98).Add(cube.Vec{X: 0.01, Y: 0.01, Z: 0.01})
		onFace := point.Sub(cube.Pos{}.Centre()).Dot(face.Normal()) > 0
		if onFace && !slices.ContainsFunc(shape, func(box cube.Box) bool { return box.Distance(point) == 0 }) {
			return false
		}
	}
	return true
}

// growsInWater reports whether a piece can be placed only in water, as kelp is.
func growsInWater(data *gamedata.Release, piece *blueprint.Piece) bool {
	state := piece.Block.Default
	return data.Flags(state).Has(gamedata.Water) && !isWater(data, piece.Block) && data.Property(state, "waterlogged") == ""
}

// wantsSource reports whether a piece takes a bucket of water.
func wantsSource(data *gamedata.Release, piece *blueprint.Piece) bool {
	if isWater(data, piece.Block) {
		return data.FluidLevel(piece.State(data)) == 0
	}
	return piece.Properties["waterlogged"] == "true" && piece.Properties["type"] != "double" || growsInWater(data, piece)
}

func holdsSource(data *gamedata.Release, state gamedata.State) bool {
	return data.Flags(state).Has(gamedata.Water) && data.FluidLevel(state) == 0
}

// finished returns the world as it will be once the plan's blocks stand, with its water or still dry.
func (s site) finished(view *world.View, wet bool) *world.View {
	data, fork := view.Release(), view.Fork()
	states := map[*blueprint.Piece]gamedata.State{}
	var changes []world.Change
	for pos, piece := range s.plan.All() {
		state, known := states[piece]
		if !known {
			state = piece.State(data)
			if !wet || !wantsSource(data, piece) {
				state, _ = data.With(state, "waterlogged", "false")
			}
			if !wet && data.Flags(state).Has(gamedata.Water) {
				state = gamedata.Air
			}
			states[piece] = state
		}
		now := view.Block(pos)
		if poured := wantsSource(data, piece) && data.Block(now) == piece.Block && holdsSource(data, now); now != state && !poured {
			changes = append(changes, world.Change{Pos: pos, State: state})
		}
	}
	fork.SetBlocks(changes)
	return fork.View()
}
