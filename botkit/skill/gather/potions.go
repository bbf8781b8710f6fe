package gather

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// brewsPerFuel is how many ingredients one blaze powder brews.
const brewsPerFuel = 20

// Potions is so many bottles of one kind.
type Potions struct {
	gamedata.Bottle
	Count int
}

var waterBottle = gamedata.Bottle{Item: string(gamedata.WaterBottle), Potion: gamedata.WaterPotion}

func (p *trip) bottlesOf(bottle gamedata.Bottle) int {
	return station.Bottles(p.Senses, bottle).CountIn(p.Inventory.Carried())
}

// addBrewingGoals adds the bottles of water, the ingredients, the fuel and the stand that the order's potions take.
func (e *obtainRun) addBrewingGoals() error {
	add := func(name string, count int) {
		if count > 0 {
			e.addGoal(supply.Goal{Family: supply.Only(e.Data.Items.Named(name)), Count: count})
		}
	}
	water, brews := 0, 0
	for _, potions := range e.potions {
		lacking := potions.Count - e.bottlesOf(potions.Bottle)
		ingredients, brewed := gamedata.BrewingSteps(waterBottle, potions.Bottle, gamedata.BrewingIngredients())
		switch {
		case potions.Bottle == waterBottle:
			water += potions.Count
			continue
		case lacking <= 0:
			continue
		case !brewed:
			return fmt.Errorf("%v is not brewed", potions.Bottle)
		case e.GameMode == client.Creative:
			return errors.New("the bot brews potions only in survival mode")
		}
		batches := (lacking + inventory.BrewingBottles - 1) / inventory.BrewingBottles
		for _, ingredient := range ingredients {
			add(ingredient, batches)
		}
		water, brews = water+lacking, brews+batches*len(ingredients)
	}
	if lacking := water - e.bottlesOf(waterBottle); lacking > 0 { // Every drinkable potion is the same item.
		add(waterBottle.Item, e.Inventory.Count(e.Data.Gear(gamedata.WaterBottle).ID)+lacking)
	}
	add("blaze_powder", (brews+brewsPerFuel-1)/brewsPerFuel)
	if brews > 0 && len(e.nearbyStations(gamedata.BrewingStand)) == 0 {
		add(gamedata.BrewingStand.String(), 1)
	}
	return nil
}

// unbrewed returns the potions that are still to be brewed.
func (e *obtainRun) unbrewed() (lacking []Potions) {
	for _, potions := range e.potions {
		if count := potions.Count - e.bottlesOf(potions.Bottle); count > 0 && potions.Bottle != waterBottle {
			lacking = append(lacking, Potions{potions.Bottle, count})
		}
	}
	return lacking
}

func (p Potions) describeBrewing() string {
	ingredients, _ := gamedata.BrewingSteps(waterBottle, p.Bottle, gamedata.BrewingIngredients())
	return fmt.Sprintf("brew %d %v with %s", p.Count, p.Bottle, strings.Join(ingredients, ", then "))
}

// brew makes the order's potions from what has been fetched for them.
func (e *obtainRun) brew() (done []string, err error) {
	for _, potions := range e.unbrewed() {
		made, err := station.Brew(e.Actor, potions.Bottle, potions.Count, nil)
		if made.Placed && made.Station != nil {
			e.own[gamedata.BrewingStand] = *made.Station
		}
		if made.Count() > 0 {
			done = append(done, fmt.Sprintf("brewed %d %v", made.Count(), potions.Bottle))
		}
		if err != nil {
			return done, fmt.Errorf("could not %s: %w", potions.describeBrewing(), err)
		}
	}
	return done, nil
}
