package station

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	fuelName = "blaze_powder"
	// startTicks is how long a stand may take to begin.
	startTicks = 20
	// maxLooks bounds the waits for one ingredient, on a server that runs slow.
	maxLooks = 40
)

// ParseBottle reads a potion as someone typed it: "healing", "strong_healing", "splash_potion of long_swiftness".
func ParseBottle(typed string) (gamedata.Bottle, error) {
	bottle := gamedata.Bottle{Item: "potion"}
	var kind []string
	for word := range strings.SplitSeq(gamedata.Normalize(typed), "_") {
		switch word {
		case "splash", "lingering":
			bottle.Item = word + "_potion"
		case "potion", "of", "the":
		default:
			kind = append(kind, word)
		}
	}
	bottle.Potion = strings.Join(kind, "_")
	if _, known := gamedata.Potions().ID(bottle.Potion); !known {
		return bottle, fmt.Errorf("%.64q is no potion; there are %s", typed, strings.Join(gamedata.Potions().All(), ", "))
	}
	return bottle, nil
}

// Bottles chooses the stacks that are such a bottle and may be used up.
func Bottles(s action.Senses, bottle gamedata.Bottle) action.Choice {
	return action.Choice{Label: bottle.String(), Matches: func(stack proto.Stack) bool {
		return s.Data.Item(stack.Item).Name == bottle.Item && stack.Details().Potion == bottle.Potion && !inventory.Precious(stack)
	}}
}

// brewingPlan finds bottles that the bot has, and the ingredients that turn them into the wanted ones.
// It changes a finished potion only if it has no water or awkward ones that will do.
func brewingPlan(s action.Senses, wanted gamedata.Bottle, count int) (from gamedata.Bottle, steps []string, err error) {
	water := gamedata.Bottle{Item: "potion", Potion: gamedata.WaterPotion}
	batches, carried := (count+inventory.BrewingBottles-1)/inventory.BrewingBottles, s.Inventory.Carried()
	held := slices.DeleteFunc(gamedata.BrewingIngredients(), func(name string) bool { return plain(s, name).CountIn(carried) < batches })
	starts := []gamedata.Bottle{{Item: "potion", Potion: "awkward"}, water}
	for _, stack := range carried {
		starts = append(starts, gamedata.Bottle{Item: s.Data.Item(stack.Item).Name, Potion: stack.Details().Potion})
	}
	for _, from := range starts {
		if from.Potion != "" && Bottles(s, from).CountIn(carried) >= count {
			if steps, _ := gamedata.BrewingSteps(from, wanted, held); len(steps) > 0 {
				return from, steps, nil
			}
		}
	}
	if steps, _ = gamedata.BrewingSteps(water, wanted, gamedata.BrewingIngredients()); len(steps) == 0 {
		return from, nil, fmt.Errorf("%v is not brewed", wanted)
	}
	return from, nil, fmt.Errorf("%d %v take %[1]d %[3]v (a glass_bottle used on water), %s as fuel, and %d each of %s; the bot has %d such bottles, and enough of: %s",
		count, wanted, water, fuelName, batches, strings.Join(steps, ", "), Bottles(s, water).CountIn(carried),
		strings.Join(slices.DeleteFunc(held, func(name string) bool { return !slices.Contains(steps, name) }), ", "))
}

// Brew makes so many potions, three at a time, from bottles and ingredients that the bot has.
func Brew(a *action.Actor, wanted gamedata.Bottle, count int, at *cube.Pos) (Made, error) {
	from, steps, err := brewingPlan(a.Senses, wanted, count)
	if err != nil {
		return Made{}, err
	}
	made, err := reach(a, gamedata.BrewingStand, at)
	for err == nil && made.Count() < count {
		err = made.brewBatch(a, from, steps, min(count-made.Count(), inventory.BrewingBottles))
	}
	return made.partial(err)
}

func (m *Made) brewBatch(a *action.Actor, from gamedata.Bottle, steps []string, bottles int) (err error) {
	if err := m.visit(a, func() error { return m.load(a, need{Bottles(a.Senses, from), 1}, bottles, steps) }); err != nil {
		return err
	}
	for _, ingredient := range steps {
		from, _ = from.Brewed(ingredient)
		a.Progress("brewing %d %v", bottles, from)
		if err = m.brewStep(a, ingredient, from); err != nil {
			break
		}
	}
	if action.Fatal(err) {
		return fmt.Errorf("%w; the bottles are still in the brewing_stand at %v", err, *m.Station)
	}
	// After a failure too, the bot takes its bottles back.
	return errors.Join(err, m.visit(a, func() error {
		taker := m
		if err != nil {
			taker = &Made{kind: m.kind}
		}
		for slot := range bottles {
			if err := taker.take(a, slot, 1); err != nil {
				return fmt.Errorf("%w; bottles may be left in the brewing_stand at %v", err, *m.Station)
			}
		}
		return clearIngredient(a)
	}))
}

// load puts in the bottles and enough fuel. It leaves alone a stand that someone else is using.
func (m *Made) load(a *action.Actor, bottle need, bottles int, steps []string) error {
	if inside := action.ContentsOf(a.Senses, a.Inventory.Window().Slots[:inventory.BrewingFuel]); inside.FreeSlots < inventory.BrewingFuel {
		return fmt.Errorf("the brewing_stand at %v is in use: it holds %v", *m.Station, inside.Items)
	}
	if fuel := plain(a.Senses, fuelName); a.Inventory.BrewingCharges() < len(steps) && a.Inventory.WindowSlot(inventory.BrewingFuel).Empty() {
		if held := fuel.CountIn(a.Inventory.Carried()); held == 0 || held == 1 && slices.Contains(steps, fuelName) {
			return cause.Errorf(cause.MissingIngredients, "the brewing_stand needs 1 more %s as fuel", fuelName)
		}
		plan := a.Inventory.Plan()
		plan.Transfer(plan.Ours(), inventory.Only(inventory.BrewingFuel), fuel.Matches, 1)
		if err := action.ClickSlots(a, plan); err != nil {
			return err
		}
	}
	return put(a, 0, slices.Repeat([]need{bottle}, bottles)...)
}

// clearIngredient takes out what is left, such as the bottle of dragon's breath.
func clearIngredient(a *action.Actor) error {
	plan := a.Inventory.Plan()
	if !plan.Slots[inventory.BrewingIngredient].Empty() {
		plan.ShiftClick(inventory.BrewingIngredient)
	}
	return action.ClickSlots(a, plan)
}

// brewStep waits with the window closed, so that the bot can eat and defend itself.
func (m *Made) brewStep(a *action.Actor, ingredient string, result gamedata.Bottle) error {
	left := 0
	err := m.visit(a, func() error {
		if err := clearIngredient(a); err != nil {
			return err
		}
		if err := put(a, inventory.BrewingIngredient, need{plain(a.Senses, ingredient), 1}); err != nil {
			return err
		}
		_, err := a.Until(startTicks, func() bool { return a.Inventory.BrewingLeft() > 0 })
		left = a.Inventory.BrewingLeft()
		return err
	})
	done := false
	for looks := 0; err == nil && left > 0 && looks < maxLooks; looks++ {
		if err = a.Idle(left); err == nil {
			err = m.visit(a, func() error {
				left, done = a.Inventory.BrewingLeft(), Bottles(a.Senses, result).Matches(a.Inventory.WindowSlot(0))
				return nil
			})
		}
	}
	if err == nil && !done {
		err = fmt.Errorf("the brewing_stand at %v made no %v with %s", *m.Station, result, ingredient)
	}
	return err
}
