package build

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// lowRoof is how near above a place a block must be to hinder work on it.
	lowRoof = 3
	// deepestCover bounds the steps from the open air that are told apart.
	deepestCover = 64
)

// isRoofed reports whether a block lies close above pos.
func (b *builder) isRoofed(pos cube.Pos) bool {
	for up := 1; up <= lowRoof; up++ {
		if !b.FlagsAt(pos.Offset(0, up, 0)).Has(gamedata.Passable) {
			return true
		}
	}
	return false
}

// coveredFirst ranks, ahead of all else, the places that lie under something already: in a hill, a tree's
// crown or a tunnel. The one farthest from the open air goes first, so that none is hidden by its neighbours.
func (b *builder) coveredFirst(places []cube.Pos) map[cube.Pos]int {
	free := func(pos cube.Pos) bool { return b.FlagsAt(pos).Has(gamedata.Passable) }
	// The covered space around the places is explored first, and then walked back from its mouths.
	depth, space := map[cube.Pos]int{}, []cube.Pos{}
	for _, pos := range places {
		if b.isRoofed(pos) && standsAlone(b.Data, b.at(pos)) {
			depth[pos], space = deepestCover, append(space, pos)
		}
	}
	covered := space[:len(space):len(space)]
	var front []cube.Pos
	for i := 0; i < len(space) && i < len(covered)+workSpotBudget; i++ {
		for _, face := range cube.Faces {
			next := space[i].Side(face)
			if _, seen := depth[next]; seen || !free(next) {
				continue
			}
			if b.isRoofed(next) || face == cube.Down {
				depth[next], space = deepestCover, append(space, next)
			} else {
				depth[next], front = 0, append(front, next)
			}
		}
	}
	for i := 0; i < len(front); i++ {
		for _, face := range cube.Faces {
			if next := front[i].Side(face); depth[next] > depth[front[i]]+1 {
				depth[next], front = depth[front[i]]+1, append(front, next)
			}
		}
	}
	ranks, height := map[cube.Pos]int{}, b.World.MaxY()-b.World.MinY()+1
	for _, pos := range covered {
		ranks[pos] = math.MinInt/4*3 - depth[pos]*height + pos.Y
	}
	return ranks
}
