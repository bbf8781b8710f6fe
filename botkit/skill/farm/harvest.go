package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// patchRadius is the size of the patch that is harvested before its drops are picked up.
	patchRadius = 2.9
	// scatter is how far from its plant a drop may land.
	scatter = 3
	// mostPlants bounds the plants that FindRipe looks at.
	mostPlants = 4096
	// Near a building, cane is a crop where plantationSize stalks stand within plantationReach blocks.
	plantationSize, plantationReach = 8, 7
)

// bearer returns the block that is taken in a harvest.
func bearer(crop gamedata.FarmCrop) *gamedata.Block { return cmp.Or(crop.Fruit, crop.Plant) }

// isRipe reports whether the block at pos is what a harvest of the crop takes. Of cane that is the
// block above its foot. A fruit counts only while a stem holds it, so ornaments are left alone.
func isRipe(s action.Senses, crop gamedata.FarmCrop, pos cube.Pos) bool {
	if s.KindAt(pos) != bearer(crop) {
		return false
	}
	switch crop.Habit {
	case gamedata.Stalk:
		return s.KindAt(pos.Offset(0, -1, 0)) == crop.Plant && s.KindAt(pos.Offset(0, -2, 0)) != crop.Plant
	case gamedata.Fruiting:
		return slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool {
			stem := s.World.Block(pos.Side(side))
			return s.Data.Block(stem) == crop.Bearing && s.Data.Property(stem, "facing") == side.Opposite().String()
		})
	}
	age, grown := s.Data.Age(s.World.Block(pos))
	return age == grown
}

// isOrnament reports whether the ripe cane at pos seems to be there for its looks: a few stalks
// by a building, or one that string or the like keeps at its height.
func isOrnament(s action.Senses, nature supply.Nature, crop gamedata.FarmCrop, pos cube.Pos) bool {
	if crop.Habit != gamedata.Stalk || s.KindAt(pos) != crop.Plant || !nature.InYard(pos) {
		return false
	}
	top := pos
	for s.KindAt(top) == crop.Plant {
		top.Y++
	}
	if flags := s.FlagsAt(top); flags.Has(gamedata.Passable) && !flags.Has(gamedata.IsAir) {
		return true
	}
	stalks := 0
	for dx := -plantationReach; dx <= plantationReach; dx++ {
		for dz := -plantationReach; dz <= plantationReach; dz++ {
			if s.KindAt(pos.Offset(dx, -1, dz)) == crop.Plant {
				stalks++
			}
		}
	}
	return stalks < plantationSize
}

// isGrowing reports whether the block at pos is a plant of the crop that has nothing to give yet.
func isGrowing(s action.Senses, crop gamedata.FarmCrop, pos cube.Pos) bool {
	if s.KindAt(pos) != crop.Plant {
		return false
	}
	if crop.Habit == gamedata.Stalk {
		return s.KindAt(pos.Side(cube.Up)) != crop.Plant && s.KindAt(pos.Side(cube.Down)) != crop.Plant
	}
	return !isRipe(s, crop, pos)
}

// FindRipe returns the ripe plants of a crop within radius that the bot may harvest, nearest first.
func FindRipe(ctx context.Context, s action.Senses, crop gamedata.FarmCrop, radius float64) (ripe []cube.Pos) {
	if mayHarvest(s, crop) != nil {
		return nil
	}
	guarded, nature := action.GuardedLand(s), action.NatureOf(s).Caching()
	for _, block := range s.FindBlocks(ctx, []*gamedata.Block{bearer(crop)}, radius, mostPlants) {
		if isRipe(s, crop, block.Pos) && mayWork(s, guarded, block.Pos) == nil && !isOrnament(s, nature, crop, block.Pos) {
			ripe = append(ripe, block.Pos)
		}
	}
	return ripe
}

// mayHarvest checks the abilities that a harvest takes, so that nothing is dug that could not be sown again.
func mayHarvest(s action.Senses, crop gamedata.FarmCrop) error {
	if s.GameMode != client.Survival && s.GameMode != client.Creative {
		return fmt.Errorf("the bot cannot farm in %v mode", s.GameMode)
	}
	for _, ability := range AbilitiesFor(crop) {
		if err := s.May(ability); err != nil {
			return err
		}
	}
	return nil
}

// AbilitiesFor lists what a caller must be allowed for a harvest of the crop.
func AbilitiesFor(crop gamedata.FarmCrop) []action.Ability {
	switch {
	case crop.Habit == gamedata.Bush:
		return []action.Ability{action.Farming, action.Using}
	case isSownAgain(crop):
		return []action.Ability{action.Farming, action.Digging, action.Placing}
	}
	return []action.Ability{action.Farming, action.Digging}
}

func isSownAgain(crop gamedata.FarmCrop) bool {
	return crop.Habit == gamedata.Annual || crop.Habit == gamedata.Pod
}

// Harvest takes plants from those that FindRipe has listed, and sows them again, until wanted, the number of plants still to take, is 0.
func Harvest(a *action.Actor, crop gamedata.FarmCrop, ripe []cube.Pos, wanted func() int) (Farmed, error) {
	w := newWork(a, crop)
	err := w.harvest(crop, ripe, wanted)
	if err == nil && len(w.done.Harvested) == 0 && w.done.WhyFailed != "" {
		err = errors.New(w.done.WhyFailed)
	}
	return w.done, err
}

// harvestAll harvests a piece of land, and looks again for what has come into sight meanwhile.
// It spares ornaments, unless the land was named.
func (w *work) harvestAll(land cube.Box, named bool) error {
	if len(w.crops) > 1 || w.crops[0].Habit == gamedata.Stalk {
		land = land.Sweep(cube.Vec{Y: 1}) // Cane is cut one block above its foot.
	} else if w.crops[0].Habit == gamedata.Pod {
		land = aroundTrunks(land)
	}
	for {
		ripe, err := w.find(land, func(s action.Senses, pos cube.Pos) bool {
			return slices.ContainsFunc(w.crops, func(crop gamedata.FarmCrop) bool { return isRipe(s, crop, pos) })
		})
		if !named {
			ripe = w.withoutOrnaments(ripe)
		}
		if ripe = w.workable(ripe); err != nil || len(ripe) == 0 {
			return err
		}
		for _, crop := range w.crops {
			if err := w.harvest(crop, slices.Clone(ripe), func() int { return math.MaxInt }); err != nil {
				return err
			}
		}
		if !w.SightOnly {
			return nil
		}
	}
}

// withoutOrnaments drops the ornaments from a list of ripe plants, and counts them.
func (w *work) withoutOrnaments(ripe []cube.Pos) []cube.Pos {
	nature, all := action.NatureOf(w.Senses).Caching(), len(ripe)
	ripe = slices.DeleteFunc(ripe, func(pos cube.Pos) bool {
		return slices.ContainsFunc(w.crops, func(crop gamedata.FarmCrop) bool { return isOrnament(w.Senses, nature, crop, pos) })
	})
	w.done.Ornaments = max(w.done.Ornaments, all-len(ripe))
	return ripe
}

// gap is a place that has been harvested, and the plant that stood there.
type gap struct {
	pos   cube.Pos
	plant gamedata.State
}

func (w *work) harvest(crop gamedata.FarmCrop, ripe []cube.Pos, wanted func() int) error {
	for {
		ripe = slices.DeleteFunc(ripe, func(pos cube.Pos) bool { return w.failed[pos] || !isRipe(w.Senses, crop, pos) })
		most := wanted()
		if len(ripe) == 0 || most <= 0 {
			return nil
		}
		if err := mayHarvest(w.Senses, crop); err != nil {
			return err
		}
		if w.GameMode == client.Survival && (w.Inventory.Room(crop.Produce.ID) == 0 || isSownAgain(crop) && w.Inventory.FreeSlots() == 0 && w.supply(crop.Seed) == 0) {
			return cause.Errorf(cause.InventoryFull, "the inventory is full")
		}
		if isSownAgain(crop) && !w.resows {
			most = 1 // A server that lets the bot dig but not sow then loses one plant, not a patch.
		}
		w.Progress("harvesting %s: %d ripe", crop.Name(), len(ripe))
		patch := []cube.Pos{w.takeNearest(&ripe)}
		for _, pos := range ripe {
			if len(patch) < most && pos.Vec().Distance(patch[0].Vec()) <= patchRadius {
				patch = append(patch, pos)
			}
		}
		if err := w.harvestPatch(crop, patch); err != nil {
			return err
		}
	}
}

func (w *work) harvestPatch(crop gamedata.FarmCrop, patch []cube.Pos) (err error) {
	var gaps []gap
	defer func() {
		for _, left := range gaps {
			w.done.Bare = append(w.done.Bare, left.pos)
		}
	}()
	centre, before := patch[0].Centre(), w.Frozen()
	for len(patch) > 0 && err == nil {
		pos := w.takeNearest(&patch)
		plant := w.World.Block(pos)
		taken, failure := w.take(crop, pos)
		if err = w.note(pos, failure); taken && isSownAgain(crop) {
			gaps = append(gaps, gap{pos, plant})
		}
		if err == nil {
			gaps, err = w.resow(crop, gaps)
		}
	}
	if action.Fatal(err) {
		return err
	}
	if stopped := w.pickUpAround(centre, before, crop); stopped != nil {
		return stopped
	}
	gaps, failure := w.resow(crop, gaps)
	if err = cmp.Or(failure, err); err == nil && len(gaps) > 0 {
		err = fmt.Errorf("the bot stopped, since it could not sow %s again", crop.Name())
	}
	return err
}

// take harvests one plant, if it is still ripe when the bot gets there.
func (w *work) take(crop gamedata.FarmCrop, pos cube.Pos) (taken bool, err error) {
	if err := action.Reach(w.Actor, pos); err != nil || !isRipe(w.Senses, crop, pos) {
		return false, err
	}
	if crop.Habit == gamedata.Bush {
		err = action.ClickWith(w.Actor, pos, nil, "let the bot pick "+crop.Name(), func() bool { return !isRipe(w.Senses, crop, pos) })
	} else if dug, failure := action.Dig(w.Actor, pos, action.DigOptions{}); dug.ByOther {
		return false, failure
	} else {
		err = failure
	}
	if err == nil {
		w.done.Harvested[crop.Name()]++
	}
	return err == nil, err
}

// resow fills the gaps for which the bot has seed, and returns the others.
func (w *work) resow(crop gamedata.FarmCrop, gaps []gap) (left []gap, err error) {
	for _, empty := range gaps {
		if err != nil || w.supply(crop.Seed) == 0 || w.failed[empty.pos] {
			left = append(left, empty)
			continue
		}
		support := cube.Down
		if crop.Habit == gamedata.Pod {
			support, _ = cube.ParseFace(w.Data.Property(empty.plant, "facing"))
		}
		failure := w.sow(crop, empty.pos, support)
		if err = w.note(empty.pos, failure); failure != nil {
			left = append(left, empty)
		}
		w.resows = w.resows || failure == nil
	}
	return left, err
}

// pickUpAround fetches what a patch has dropped. Its only error is a fatal one.
func (w *work) pickUpAround(centre cube.Vec, before action.Senses, crop gamedata.FarmCrop) error {
	if w.GameMode == client.Creative && crop.Habit != gamedata.Bush && crop.Habit != gamedata.Stalk {
		return nil
	}
	left, err := pickUpNew(w.Actor, before, centre, patchRadius+scatter)
	w.done.Left = cmp.Or(left, w.done.Left)
	return err
}

// pickUpNew fetches the items that have dropped near a point since before, nearest first, and says why it left any.
func pickUpNew(a *action.Actor, before action.Senses, point cube.Vec, radius float64) (left string, err error) {
	if err := a.Wait(2); err != nil { // The last drop appears.
		return "", err
	}
	for drops := action.NewDrops(a.Senses, before, point, radius); len(drops) > 0; drops = drops[1:] {
		distance := func(id int32) float64 {
			if drop, there := a.Entity(id); there {
				return drop.Pos.Distance(a.Body.Pos)
			}
			return 0
		}
		sorting.Sort(drops, func(x, y int32) int { return cmp.Compare(distance(x), distance(y)) })
		why, err := action.PickUpAll(a, drops[:1], false)
		if left = cmp.Or(why, left); err != nil {
			return left, err
		}
	}
	return left, nil
}
