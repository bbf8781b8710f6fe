package gather

import (
	"errors"
	"slices"
	"strings"

	stations "github.com/mcsteward/mcsteward/botkit/skill/station"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// perform carries out the first of the steps.
func (e *obtainRun) perform(steps []supply.Step) error {
	step := steps[0]
	if step.Recipe == nil {
		return e.gather(step)
	}
	ability := action.Crafting
	if step.Recipe.Station == gamedata.Furnace {
		ability = action.Smelting
	}
	if err := e.May(ability); err != nil {
		return err
	}
	if err := e.dropJunkUntil(func() bool { return e.Inventory.FreeSlots() > 0 }); action.Fatal(err) {
		return err // Without a free slot, the result may still fit where its ingredients were.
	}
	station, needed := step.Station()
	if !needed {
		_, err := craft.MakeRecipe(e.Actor, step.Recipe, step.Crafts(), nil)
		return err
	}
	if station == gamedata.Furnace {
		if tried, err := e.smeltInSeveral(step, steps[1:]); tried {
			return err
		}
	}
	pos, err := e.setUp(station)
	if err != nil {
		return err
	}
	switch station {
	case gamedata.Grid:
		_, err = craft.MakeRecipe(e.Actor, step.Recipe, step.Crafts(), &pos)
	case gamedata.Furnace:
		err = e.smelt(step, pos)
	default:
		_, err = stations.MakeRecipe(e.Actor, step.Recipe, step.Crafts(), &pos)
	}
	if own, ok := e.own[station]; err != nil && !errors.Is(err, craft.ErrReplaced) && (!ok || own != pos) {
		e.useless = append(e.useless, pos)
	}
	return err
}

func (e *obtainRun) gather(step supply.Step) error {
	if step.Way == nil || step.Way.Method != supply.Treating || step.Way.Treated.By > gamedata.Carving { // Those are done on the spot.
		if err := e.collectStations(); err != nil {
			return err
		}
	}
	if step.InNether {
		return e.fetchFromNether(step)
	}
	if went, err := e.returnToSource(step); went {
		return err
	}
	if step.Way != nil {
		return e.follow(step)
	}
	if !step.Unseen {
		g := newCollectRun(e.trip, e.sources, []gamedata.ItemID{step.Item.ID}, step.Item.Name)
		return g.until(g.held() + step.Count)
	}
	habitat, _ := step.Source.Habitat(e.Dimension)
	if step.Source.IsWood() && !slices.ContainsFunc(e.goals, func(goal supply.Goal) bool {
		return strings.Contains(goal.Name, strings.TrimSuffix(step.Item.Name, "log"))
	}) {
		step.Source = e.sources.Of(e.Rules.ItemTag("logs")...) // the next plan takes whichever tree turns up
	}
	return e.search(step.Source, habitat)
}

func pastTense(step supply.Step) string {
	switch {
	case step.Way != nil:
		return [...]string{
			supply.Hunting: "hunted for", supply.Harvesting: "harvested", supply.Shearing: "sheared", supply.Handling: "got", supply.Filling: "filled",
			supply.Fishing: "fished up", supply.Beekeeping: "took from hives", supply.Nesting: "gathered", supply.Treating: "made",
			supply.Trading: "traded for", supply.Taking: "took from storage",
		}[step.Way.Method]
	case step.Recipe == nil:
		return "collected"
	case step.Recipe.Station != gamedata.Furnace:
		return "crafted"
	}
	return "smelted"
}
