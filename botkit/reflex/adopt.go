package reflex

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// adoptShelter takes a covered hole in which a new bot finds itself for the shelter of an earlier run.
// Nothing is stored between runs, so it goes by the shape.
func (c *camp) adoptShelter(s action.Senses) {
	den := s.Body.Pos.Pos()
	lid := den.Offset(0, maxDepth-1, 0)
	if len(c.changes) > 0 || !isCoveredHole(s, den) || action.MayAlter(s, action.Digging, lid) != nil || s.May(action.Placing) != nil {
		return
	}
	for pos := lid; pos.Y >= den.Y; pos = pos.Side(cube.Down) {
		c.record(s, change{pos: pos, block: s.KindAt(den.Side(cube.East))})
	}
	c.record(s, change{pos: lid, block: s.KindAt(lid), placed: true})
	c.sealed, c.den = true, den
}

// isCoveredHole reports whether den is the bottom of a shaft in natural ground, with one cheap block for a lid.
func isCoveredHole(s action.Senses, den cube.Pos) bool {
	nature, head, lid := action.NatureOf(s), den.Side(cube.Up), den.Offset(0, maxDepth-1, 0)
	open := func(pos cube.Pos) bool {
		return s.FlagsAt(pos).Has(gamedata.Passable) && !s.FlagsAt(pos).Has(gamedata.Liquid)
	}
	walled := func(pos cube.Pos) bool {
		return !slices.ContainsFunc(cube.Sides[:], func(face cube.Face) bool { return !s.FlagsAt(pos.Side(face)).Has(gamedata.Solid) })
	}
	// The lid is judged by its drop, since grass spreads to a lid of dirt.
	cheap := droppedBlock(s.Data, s.KindAt(lid))
	return open(den) && open(head) && walled(den) && walled(head) && nature.IsGround(den.Side(cube.East)) &&
		cheap != nil && slices.Contains(gamedata.Fillers, cheap.Name) && open(lid.Side(cube.Up)) && open(lid.Offset(0, 2, 0)) &&
		unprotected(s, lid) && !nature.NearBuilding(lid) && !touchesFluid(s, lid)
}
