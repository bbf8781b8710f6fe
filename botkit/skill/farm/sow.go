package farm

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// supplyOf returns how many of an item the bot can spend. In creative mode there is no end to them.
func supplyOf(s action.Senses, item *gamedata.Item) int {
	if s.GameMode == client.Creative {
		return math.MaxInt
	}
	return s.Inventory.Count(item.ID)
}

// aroundTrunks widens a piece of land by the pods that hang from logs at its edge.
func aroundTrunks(land cube.Box) cube.Box {
	return land.Sweep(cube.Vec{X: 1, Z: 1}).Sweep(cube.Vec{X: -1, Z: -1})
}

// supportFor returns the side of pos on which there is what the crop grows on, or soil to till for it.
func supportFor(s action.Senses, crop gamedata.FarmCrop, pos cube.Pos) (side cube.Face, found bool) {
	if crop.Habit == gamedata.Pod {
		at := slices.IndexFunc(cube.Sides[:], func(side cube.Face) bool { return crop.GrowsOn(s.KindAt(pos.Side(side))) })
		return cube.Sides[max(at, 0)], at >= 0
	}
	soil := pos.Side(cube.Down)
	if !crop.GrowsOn(s.KindAt(soil)) {
		return cube.Down, crop.Tilled && s.KindAt(soil).IsTillable()
	}
	return cube.Down, crop.Habit != gamedata.Stalk || slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool {
		return s.FlagsAt(soil.Side(side)).Has(gamedata.Water)
	})
}

// findPlots lists the places at which the crop can be sown. Outside a field that was named, those are only on farmland and soul sand.
func (w *work) findPlots(crop gamedata.FarmCrop, land cube.Box, named bool) ([]cube.Pos, error) {
	if crop.Habit == gamedata.Pod {
		land = aroundTrunks(land)
	}
	stems := slices.DeleteFunc(w.Data.Crops(), func(other gamedata.FarmCrop) bool { return other.Habit != gamedata.Fruiting })
	inRows := crop.Habit == gamedata.Fruiting || crop.Habit == gamedata.Bush // for the fruit, and to walk between the thorns
	plots, err := w.find(land, func(s action.Senses, pos cube.Pos) bool {
		if flags := s.FlagsAt(pos); !flags.Has(gamedata.Replaceable) || flags.Has(gamedata.Water|gamedata.Lava|gamedata.Hurts) {
			return false
		}
		if _, supported := supportFor(s, crop, pos); !supported || inRows && (pos.X-int(land.Min.X))%2 != 0 {
			return false
		}
		if !named && (crop.Habit != gamedata.Annual || !crop.GrowsOn(s.KindAt(pos.Side(cube.Down))) || !crop.Tilled && !isBesidePlant(s, crop, pos)) {
			return false
		}
		// The ground beside a stem is where its fruit grows.
		return crop.Habit == gamedata.Fruiting || !slices.ContainsFunc(stems, func(stem gamedata.FarmCrop) bool { return isBesidePlant(s, stem, pos) })
	})
	return w.workable(plots), err
}

func isBesidePlant(s action.Senses, crop gamedata.FarmCrop, pos cube.Pos) bool {
	return slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool {
		kind := s.KindAt(pos.Side(side))
		return kind == crop.Plant || kind == crop.Bearing
	})
}

// sowField sows the crop wherever there is room. Each block is tilled just before it is sown, since bare farmland dries out.
func (w *work) sowField(crop gamedata.FarmCrop, land cube.Box, named bool) error {
	plots, err := w.findPlots(crop, land, named)
	if err != nil || len(plots) == 0 {
		return err
	}
	if err := w.May(action.Placing); err != nil {
		return err
	}
	if named && crop.Tilled && w.supply(crop.Seed) > 0 && (w.hoe() != nil || !slices.ContainsFunc(plots, func(pos cube.Pos) bool { return w.needsTilling(crop, pos) })) {
		if plots, err = w.water(plots); err != nil {
			return err
		}
	}
	for untilled := 0; len(plots) > 0 || untilled > 0; {
		switch {
		case len(plots) == 0:
			return cause.Errorf(cause.MissingSupplies, "the bot has no hoe, and %d blocks are still to be tilled", untilled)
		case w.supply(crop.Seed) == 0 && !named:
			w.done.Unsown = len(plots)
			return nil
		case w.supply(crop.Seed) == 0:
			return cause.Errorf(cause.MissingSupplies, "the bot is out of %s; places still to be sown: %d", crop.Seed.Name, len(plots)+untilled)
		}
		w.Progress("sowing %s: %d places left", crop.Name(), len(plots))
		if pos := w.takeNearest(&plots); w.needsTilling(crop, pos) && w.hoe() == nil {
			untilled++
		} else if err := w.note(pos, w.plant(crop, pos)); err != nil {
			return err
		}
	}
	return nil
}

func (w *work) needsTilling(crop gamedata.FarmCrop, pos cube.Pos) bool {
	return crop.Tilled && !w.KindAt(pos.Side(cube.Down)).IsFarmland()
}

// hoe returns the cheapest hoe that the bot may wear down, or nil.
func (w *work) hoe() *gamedata.Item { return action.CheapestTool(w.Senses, gamedata.Hoe) }

// plant weeds, tills and sows one place.
func (w *work) plant(crop gamedata.FarmCrop, pos cube.Pos) error {
	if err := w.weed(pos); err != nil {
		return err
	}
	if soil := pos.Side(cube.Down); w.needsTilling(crop, pos) {
		if err := action.ClickWith(w.Actor, soil, w.hoe(), "till the soil", func() bool { return w.KindAt(soil).IsFarmland() }); err != nil {
			return err
		}
		w.done.Tilled++
	}
	support, _ := supportFor(w.Senses, crop, pos)
	err := w.sow(crop, pos, support)
	if err == nil && crop.Tilled && !isWatered(w.Senses, pos.Side(cube.Down)) {
		w.done.Dry++
	}
	return err
}

// weed digs the grass or snow at pos, if there is any.
func (w *work) weed(pos cube.Pos) error {
	if flags := w.FlagsAt(pos); flags.Has(gamedata.IsAir) || !flags.Has(gamedata.Replaceable) {
		return nil
	}
	_, err := action.Dig(w.Actor, pos, action.DigOptions{})
	return err
}

// sow places one seed, against the block on that side.
func (w *work) sow(crop gamedata.FarmCrop, pos cube.Pos, support cube.Face) error {
	options := action.PlaceOptions{Item: crop.Seed, Support: &support}
	switch crop.Habit {
	case gamedata.Pod:
		options.Properties = map[string]string{"facing": support.String()}
	case gamedata.Bush:
		if err := action.Reach(w.Actor, pos); err != nil {
			return err
		}
		if pos.Box().Overlaps(w.Body.Box().Grow(0.1)) { // Its thorns hurt whoever stands in it.
			if err := action.Walk(w.Actor, path.Away{Point: pos.Floor(), Distance: 1}, action.WalkOptions{}); err != nil {
				return err
			}
		}
	}
	if _, err := action.Place(w.Actor, pos, options); err != nil {
		if crop.Tilled && !action.Fatal(err) {
			return fmt.Errorf("%w (crops also need light)", err)
		}
		return err
	}
	w.done.Sown[crop.Name()]++
	return nil
}

// fertilise gives each plant bone meal until it is fully grown, while the bone meal lasts.
func (w *work) fertilise(land cube.Box) error {
	const mostDoses = 20
	meal := w.Data.Gear(gamedata.BoneMeal)
	young := func(s action.Senses, pos cube.Pos) bool {
		if !slices.ContainsFunc(w.crops, func(crop gamedata.FarmCrop) bool { return crop.TakesBoneMeal && s.KindAt(pos) == crop.Plant }) {
			return false
		}
		age, grown := s.Data.Age(s.World.Block(pos))
		return age < grown
	}
	if w.crops[0].Habit == gamedata.Pod {
		land = aroundTrunks(land)
	}
	plants, err := w.find(land, young)
	for plants = w.workable(plants); err == nil && len(plants) > 0 && w.supply(meal) > 0; {
		pos := w.takeNearest(&plants)
		for doses := 0; err == nil && !w.failed[pos] && young(w.Senses, pos) && w.supply(meal) > 0; doses++ {
			before, had, answered := w.World.Block(pos), w.Inventory.Count(meal.ID), w.Acknowledged
			taken := func() bool {
				return w.Inventory.Count(meal.ID) < had || w.GameMode == client.Creative && w.World.Block(pos) != before
			}
			// One dose in four does nothing to a beetroot, and in creative mode no item goes either.
			mayNotShow := w.GameMode == client.Creative && w.KindAt(pos).Name == "beetroots" && doses < mostDoses
			failure := action.ClickWith(w.Actor, pos, meal, "take bone meal", func() bool { return taken() || mayNotShow && w.Acknowledged > answered })
			if err = w.note(pos, failure); failure == nil && taken() {
				w.done.BoneMeal++
			}
		}
	}
	return err
}
