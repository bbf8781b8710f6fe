package farm

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// waterReach is how far across water keeps farmland moist, at its own height or one below.
const waterReach = 4

func isWatered(s action.Senses, soil cube.Pos) bool {
	for pos := range soil.Offset(-waterReach, 0, -waterReach).Box().Union(soil.Offset(waterReach, 1, waterReach).Box()).Grow(-0.01).Blocks() {
		if s.FlagsAt(pos).Has(gamedata.Water) {
			return true
		}
	}
	return false
}

// water sinks a block of water wherever plots lack it, as far as the bot can get any, and returns the plots that remain.
func (w *work) water(plots []cube.Pos) ([]cube.Pos, error) {
	full := w.Data.Gear(gamedata.WaterBucket)
	for w.Dimension != "the_nether" && w.May(action.Digging) == nil && w.May(action.Using) == nil {
		var hole cube.Pos
		var found bool
		s, candidates := w.Frozen(), slices.Clone(plots)
		if err := w.Compute(func(context.Context) { hole, found = bestWaterHole(s, candidates) }); err != nil || !found {
			return plots, err
		}
		if err := w.fetchWater(); action.Fatal(err) || w.supply(full) == 0 {
			return plots, w.note(hole, err)
		}
		w.Progress("watering the field")
		plots = slices.DeleteFunc(plots, func(pos cube.Pos) bool { return pos == hole.Side(cube.Up) })
		if err := w.sinkWater(hole, full); err != nil {
			return plots, w.note(hole, err)
		}
		w.done.Water = append(w.done.Water, hole)
	}
	return plots, nil
}

func (w *work) sinkWater(hole cube.Pos, full *gamedata.Item) error {
	if err := w.weed(hole.Side(cube.Up)); err != nil {
		return err
	}
	if _, err := action.Dig(w.Actor, hole, action.DigOptions{}); err != nil {
		return err
	}
	return action.PourBucket(w.Actor, hole, full)
}

// bestWaterHole returns the block of soil that would water the most dry plots, of those that would hold the water in.
func bestWaterHole(s action.Senses, plots []cube.Pos) (best cube.Pos, found bool) {
	dry := map[cube.Pos]bool{}
	for _, plot := range plots {
		dry[plot.Side(cube.Down)] = !isWatered(s, plot.Side(cube.Down))
	}
	most := 1 // A hole that waters only the plot which it takes up is of no use.
	for _, plot := range plots {
		hole, watered := plot.Side(cube.Down), 0
		leaks := slices.ContainsFunc(cube.Faces[:], func(face cube.Face) bool {
			return face != cube.Up && !s.FlagsAt(hole.Side(face)).Has(gamedata.Solid) && !s.KindAt(hole.Side(face)).IsFarmland()
		})
		if leaks || action.MaySpill(s, "water", hole) != nil {
			continue
		}
		for dx := -waterReach; dx <= waterReach; dx++ {
			for dz := -waterReach; dz <= waterReach; dz++ {
				if dry[hole.Offset(dx, 0, dz)] {
					watered++
				}
			}
		}
		if watered > most {
			best, found, most = hole, true, watered
		}
	}
	return best, found
}

// fetchWater fills a bucket from a pond, unless the bot has a full one or no empty one.
func (w *work) fetchWater() error {
	if w.supply(w.Data.Gear(gamedata.WaterBucket)) > 0 || w.supply(w.Data.Gear(gamedata.Bucket)) == 0 {
		return nil
	}
	ponds, err := findOpenWater(w.Actor, 1)
	if len(ponds) > 0 {
		_, err = action.FillBucket(w.Actor, ponds[0])
	}
	return err
}

// IsOpenWater reports whether pos is water with air above that fills up again when a bucket is taken from it.
func IsOpenWater(s action.Senses, pos cube.Pos) bool {
	isSource := func(pos cube.Pos) bool {
		flags := s.FlagsAt(pos)
		return flags.Has(gamedata.Water) && flags.Has(gamedata.Liquid) && s.Data.FluidLevel(s.World.Block(pos)) == 0
	}
	if !isSource(pos) || !s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.IsAir) {
		return false
	}
	beside := 0
	for _, side := range cube.Sides {
		if isSource(pos.Side(side)) {
			beside++
		}
	}
	return beside >= 2 && (isSource(pos.Side(cube.Down)) || s.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Solid))
}

// FindOpenWater returns up to count unprotected blocks of open water within radius, nearest first.
func FindOpenWater(ctx context.Context, s action.Senses, radius float64, count int) (found []cube.Pos) {
	guarded := action.GuardedLand(s)
	for pos := range s.World.Nearest(s.Body.Pos.Pos(), radius, func(state gamedata.State) bool { return s.Data.Flags(state).Has(gamedata.Water) }) {
		if IsOpenWater(s, pos) && mayWork(s, guarded, pos) == nil && s.Knows(pos) {
			found = append(found, pos)
		}
		if len(found) == count || ctx.Err() != nil {
			break
		}
	}
	return found
}

func findOpenWater(a *action.Actor, count int) (found []cube.Pos, err error) {
	s := a.Frozen()
	if err := a.Compute(func(ctx context.Context) { found = FindOpenWater(ctx, s, 2*Radius, count) }); err != nil {
		return nil, err
	}
	return found, nil
}
