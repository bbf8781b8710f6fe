// Package farm works fields and keeps animals. It harvests only what is ripe, and sows again what it takes.
package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// Radius is how far the bot looks for fields, animals and water when it is given no place.
	Radius = 32
	// longestSide and greatestHeight bound a field.
	longestSide, greatestHeight = 64, 16
	// nearbyHeight is how far up and down the bot looks for fields when it is given no place.
	nearbyHeight = 8
	// maxFailures bounds the attempts in a row that fail.
	maxFailures = 4
)

// Order says what to farm.
type Order struct {
	// Crop is what to harvest and sow. Without one, all that is ripe is harvested and sown again, and no more.
	Crop *gamedata.FarmCrop
	// Field is the land to work, at the height of its soil or of its plants. Without one, the bot
	// works the fields within Radius, and tills and waters nothing.
	Field *action.Area
	// BoneMeal spends the bot's bone meal on what is not ripe, and then harvests that too.
	BoneMeal bool
}

// FindCrop returns the crop that someone's text names by its plant, its seed or its produce.
func FindCrop(data *gamedata.Release, typed string) (*gamedata.FarmCrop, error) {
	singular := func(name string) string {
		return strings.TrimSuffix(strings.TrimSuffix(strings.Replace(name, "ies", "y", 1), "s"), "e")
	}
	name, names := singular(gamedata.Normalize(typed)), []string{}
	for _, crop := range data.Crops() {
		lastWord := crop.Name()[strings.LastIndexByte(crop.Name(), '_')+1:]
		for _, known := range []string{crop.Name(), crop.Plant.Name, crop.Seed.Name, crop.Produce.Name, lastWord} {
			if name == singular(known) || name == singular(strings.ReplaceAll(known, "_", "")) {
				return &crop, nil
			}
		}
		names = append(names, crop.Name())
	}
	return nil, fmt.Errorf("%.40q is no crop that the bot can farm; it knows %s", typed, strings.Join(names, ", "))
}

// work is one job in the fields.
type work struct {
	*action.Actor
	crops   []gamedata.FarmCrop
	guarded action.Guarded
	done    Farmed
	// failed holds the places at which something went wrong, and failures counts such attempts in a row.
	failed   map[cube.Pos]bool
	failures int
	// protected holds the places that were left alone for that reason.
	protected map[cube.Pos]error
	// resows says that the server has let the bot sow again what it took.
	resows bool
}

func newWork(a *action.Actor, crops ...gamedata.FarmCrop) *work {
	return &work{
		Actor: a, crops: crops, guarded: action.GuardedLand(a.Senses), failed: map[cube.Pos]bool{}, protected: map[cube.Pos]error{},
		done: Farmed{Harvested: map[string]int{}, Sown: map[string]int{}},
	}
}

// Farm harvests what is ripe and sows it again, and sows the order's crop where there is room.
func Farm(a *action.Actor, order Order) (Farmed, error) {
	w := newWork(a, a.Data.Crops()...)
	if order.Crop != nil {
		w.crops = []gamedata.FarmCrop{*order.Crop}
	}
	if order.BoneMeal && w.supply(a.Data.Gear(gamedata.BoneMeal)) == 0 {
		return w.done, cause.Errorf(cause.MissingSupplies, "the bot has no bone_meal")
	}
	land, err := w.goTo(order.Field)
	if err != nil {
		return w.done, err
	}
	err = w.run(order, land)
	if w.done.Protected = len(w.protected); err == nil && w.done.idle() {
		for _, refusal := range w.protected {
			return w.done, refusal
		}
	}
	return w.done, w.done.explain(err)
}

func (w *work) run(order Order, land cube.Box) error {
	if err := w.harvestAll(land, order.Field != nil); err != nil {
		return err
	}
	var shortfall error
	if order.Crop != nil {
		if shortfall = w.sowField(*order.Crop, land, order.Field != nil); action.Fatal(shortfall) {
			return shortfall
		}
	}
	if order.BoneMeal {
		if err := w.fertilise(land); err != nil {
			return err
		}
		if err := w.harvestAll(land, order.Field != nil); err != nil {
			return err
		}
	}
	growing, err := w.find(land, func(s action.Senses, pos cube.Pos) bool {
		return slices.ContainsFunc(w.crops, func(crop gamedata.FarmCrop) bool { return isGrowing(s, crop, pos) })
	})
	w.done.Growing = len(growing)
	if err == nil && w.done.idle() && len(growing)+len(w.protected)+w.done.Failed+w.done.Unsown+w.done.Ornaments == 0 && shortfall == nil {
		return nothingToFarm(order)
	}
	return cmp.Or(err, shortfall)
}

func nothingToFarm(order Order) error {
	switch {
	case order.Field == nil:
		return cause.Errorf(cause.NoField, "the bot finds no field to work within %d blocks", Radius)
	case order.Crop == nil:
		return fmt.Errorf("nothing grows from %v; name a crop to sow there", *order.Field)
	}
	return fmt.Errorf("there is no room for %s from %v: it grows %s, and the bot clears no other crop for it", order.Crop.Name(), *order.Field, habitat(*order.Crop))
}

func habitat(crop gamedata.FarmCrop) string {
	switch {
	case crop.Tilled:
		return "on farmland, dirt or grass with air above"
	case crop.Habit == gamedata.Stalk:
		return "on soil or sand that has water beside it"
	case crop.Habit == gamedata.Pod:
		return "on the sides of jungle logs"
	case crop.Habit == gamedata.Bush:
		return "on soil"
	}
	return "on soul sand"
}

// goTo walks to a field that is far off, and returns the space in which its plants are.
func (w *work) goTo(field *action.Area) (cube.Box, error) {
	if _, err := w.Until(100, func() bool { return !w.Loading }); err != nil {
		return cube.Box{}, err
	}
	if field == nil {
		feet := w.Body.Pos.Pos()
		return feet.Offset(-Radius, -nearbyHeight, -Radius).Box().Union(feet.Offset(Radius, nearbyHeight, Radius).Box()), nil
	}
	land := field.From.Box().Union(field.To.Box())
	if size := land.Max.Sub(land.Min); max(size.X, size.Z) > longestSide || size.Y > greatestHeight {
		return land, fmt.Errorf("a field may be at most %d blocks long and %d high; work a larger one in parts", longestSide, greatestHeight)
	}
	if near := land.Nearest(w.Body.Pos); near.Distance(w.Body.Pos) > Radius || w.SightOnly {
		if err := action.Walk(w.Actor, path.Near{Pos: near.Pos(), Range: 4}, action.WalkOptions{}); err != nil {
			return land, fmt.Errorf("cannot get to the field: %w", err)
		}
	}
	if err := errors.Join(action.CheckLoaded(w.Senses, field.From), action.CheckLoaded(w.Senses, field.To)); err != nil {
		return land, err
	}
	return land.Sweep(cube.Vec{Y: 1}), nil
}

// find lists the places in a box that match, as far as the caller may know them.
func (w *work) find(land cube.Box, match func(action.Senses, cube.Pos) bool) (found []cube.Pos, err error) {
	s := w.Frozen()
	err = w.Compute(func(context.Context) {
		for pos := range land.Grow(-0.01).Blocks() {
			if match(s, pos) && s.Knows(pos) {
				found = append(found, pos)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// workable drops the places that are protected or have failed, and counts the protected ones.
func (w *work) workable(places []cube.Pos) []cube.Pos {
	return slices.DeleteFunc(places, func(pos cube.Pos) bool {
		if err := mayWork(w.Senses, w.guarded, pos); err != nil {
			w.protected[pos] = err
		}
		return w.failed[pos] || w.protected[pos] != nil
	})
}

// mayWork returns an error if a plant at pos, its soil, or something that may depend on it is protected.
func mayWork(s action.Senses, guarded action.Guarded, pos cube.Pos) error {
	if square, covered := guarded.Covering(pos); covered {
		return fmt.Errorf("the server protects %v, in %v", pos, square)
	}
	return cmp.Or(s.MayChange(pos), s.MayChange(pos.Side(cube.Down)), action.MayDisturbNeighbours(s, pos))
}

// note records the outcome of an attempt at pos. It returns an error only if the job should end.
func (w *work) note(pos cube.Pos, err error) error {
	if err == nil {
		w.failures = 0
		return nil
	}
	if _, forbidden := errors.AsType[*action.AbilityError](err); forbidden || action.Fatal(err) {
		return err
	}
	w.failed[pos], w.done.Failed, w.done.WhyFailed = true, w.done.Failed+1, err.Error()
	if w.failures++; w.failures >= maxFailures {
		w.done.WhyFailed = ""
		return fmt.Errorf("gave up after %d failures in a row; the last: %w", maxFailures, err)
	}
	return nil
}

// supply returns how many of an item the bot can spend.
func (w *work) supply(item *gamedata.Item) int { return supplyOf(w.Senses, item) }

// takeNearest removes the place that is nearest to the bot from a list.
func (w *work) takeNearest(places *[]cube.Pos) cube.Pos {
	nearest := slices.MinFunc(*places, func(a, b cube.Pos) int {
		return cmp.Compare(a.Floor().Distance(w.Body.Pos), b.Floor().Distance(w.Body.Pos))
	})
	*places = slices.DeleteFunc(*places, func(pos cube.Pos) bool { return pos == nearest })
	return nearest
}
