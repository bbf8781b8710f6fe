package gather

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// maxFailedSteps bounds the steps in a row that fail and change nothing.
	maxFailedSteps = 3
	// maxSteps ends a job that goes round in circles; a diamond pickaxe takes about 15.
	maxSteps = 300
	// nearbyStationRadius is how far the bot goes to a station that it did not bring.
	nearbyStationRadius = 16
)

// Obtained is the outcome of Obtain, or the plan of PlanToObtain.
type Obtained struct {
	Item string `json:"item"`
	Held int    `json:"held"`
	// Steps are those that were carried out, or those that would be.
	Steps   []string `json:"steps"`
	Planned bool     `json:"planned,omitempty"`
	// Ticks is the game time that it took.
	Ticks int64 `json:"ticks"`
	Land
}

func (o Obtained) String() string {
	var text strings.Builder
	switch {
	case len(o.Steps) == 0:
		return fmt.Sprintf("The bot already has %d %s.", o.Held, o.Item)
	case o.Planned:
		fmt.Fprintf(&text, "Plan for %s; nothing has been done:", o.Item)
	default:
		fmt.Fprintf(&text, "The bot has %d %s, after %d s of game time:", o.Held, o.Item, o.Ticks/20)
	}
	for i, step := range o.Steps {
		fmt.Fprintf(&text, "\n%d. %s", i+1, step)
	}
	return o.after(text.String(), "\n")
}

// obtainRun is one Obtain in progress.
type obtainRun struct {
	*trip
	sources supply.Sources
	goal    supply.Family
	count   int
	// own holds the stations that the bot has set down, and takes along when it moves on.
	own map[gamedata.Station]cube.Pos
	// useless holds other stations that turned out to be busy or out of reach.
	useless []cube.Pos
}

func newObtainRun(a *action.Actor, goal supply.Family, count int) *obtainRun {
	e := &obtainRun{trip: newTrip(a), sources: supply.NaturalSources(a.Data), goal: goal.WorthGetting(a.Rules), count: count}
	e.makesTools, e.own = true, map[gamedata.Station]cube.Pos{}
	return e
}

func (e *obtainRun) held() int { return e.Inventory.Count(e.goal.Items...) }

// PlanToObtain returns the steps that Obtain would begin with, and does nothing.
func PlanToObtain(a *action.Actor, goal supply.Family, count int) (Obtained, error) {
	e := newObtainRun(a, goal, count)
	planned := Obtained{Item: goal.Name, Held: e.held(), Planned: true, Steps: []string{}}
	if planned.Held >= count {
		return planned, nil
	}
	if a.GameMode == client.Creative {
		planned.Steps = []string{e.creativeStep()}
		return planned, nil
	}
	steps, err := e.plan()
	for _, step := range steps {
		planned.Steps = append(planned.Steps, step.Describe(a.Data))
	}
	return planned, err
}

// Obtain gathers, hunts, crafts and smelts until the bot has count of the goal. It
// plans anew after each step, from what the server says that the bot has.
func Obtain(a *action.Actor, goal supply.Family, count int) (Obtained, error) {
	e, began := newObtainRun(a, goal, count), a.Now
	defer e.handOn()
	steps, err := e.run()
	if !action.Fatal(err) {
		err = errors.Join(err, e.collectStations())
	}
	if !action.Fatal(err) {
		err = e.finish(err, e.goal.Items...)
	}
	if err == nil && e.held() < count {
		err = fmt.Errorf("the bot has only %d of %d %s", e.held(), count, goal.Name)
	}
	return Obtained{Item: goal.Name, Held: e.held(), Steps: steps, Ticks: a.Now - began, Land: e.land}, e.land.explain(err)
}

func (e *obtainRun) run() (done []string, err error) {
	done = []string{}
	if e.GameMode == client.Creative && e.held() < e.count {
		return append(done, e.creativeStep()), action.FillFromCreative(e.Actor, e.Data.Item(e.goal.Items[0]), e.count-e.held())
	}
	for failures, turns := 0, 0; e.held() < e.count; turns++ {
		steps, err := e.plan()
		if found, stopped := e.pickUpFor(steps); stopped != nil {
			return done, stopped
		} else if len(found) > 0 {
			done = append(done, "picked up "+action.ListCounts(found))
			continue
		}
		if err != nil {
			return done, err
		}
		step, before := steps[0], e.Inventory.Count(steps[0].Item.ID)
		text := step.Describe(e.Data)
		e.Progress("%s; steps left: %d", text, len(steps))
		err = e.perform(step)
		if gained := e.Inventory.Count(step.Item.ID) - before; gained > 0 {
			done, failures = append(done, fmt.Sprintf("%s %d %s", pastTense(step), gained, step.Item.Name)), 0
		} else if err != nil {
			failures++
		}
		switch {
		case action.Fatal(err), errors.Is(err, action.ErrForbidden), err != nil && (failures >= maxFailedSteps || e.refusals >= maxRefusals):
			return done, fmt.Errorf("could not %s: %w", text, err)
		case turns >= maxSteps:
			return done, fmt.Errorf("gave up on %s after %d steps", e.goal.Name, maxSteps)
		case err != nil:
			e.Progress("planning anew: %v", err)
		}
	}
	return done, nil
}

// pickUpFor fetches what lies about of the goal, or else of the last of the steps for which anything does, and returns that.
func (e *obtainRun) pickUpFor(steps []supply.Step) (found map[string]int, err error) {
	fetch := func(lacking int, items ...gamedata.ItemID) {
		before := e.Inventory
		err = e.fetchAll(lyingRadius, func() bool { return e.Inventory.Count(items...) >= before.Count(items...)+lacking }, items...)
		for _, item := range items {
			if e.wanted[item] = true; e.Inventory.Count(item) > before.Count(item) {
				found[e.Data.Item(item).Name] = e.Inventory.Count(item) - before.Count(item)
			}
		}
	}
	found = map[string]int{}
	fetch(e.count-e.held(), e.goal.Items...)
	// What can be made of things in hand is not worth a walk.
	gathers := slices.IndexFunc(steps, func(step supply.Step) bool { return step.Recipe == nil })
	for i, step := range slices.Backward(steps) {
		if len(found) == 0 && err == nil && gathers >= 0 && i >= gathers {
			fetch(step.Count, step.Item.ID)
		}
	}
	return found, err
}

func pastTense(step supply.Step) string {
	switch {
	case step.Prey != "":
		return "hunted for"
	case step.Recipe == nil:
		return "collected"
	case step.Recipe.Station == gamedata.Grid:
		return "crafted"
	}
	return "smelted"
}

func (e *obtainRun) plan() ([]supply.Step, error) {
	if err := e.awaitLand(); err != nil {
		return nil, err
	}
	snapshot := e.finder()
	situation := supply.Situation{
		Rules: e.Rules, Sources: e.sources, Dimension: e.Dimension, Feet: e.Body.Pos.Pos(), Stock: e.Inventory.Stock(), Tools: action.UsableTools(e.Senses),
	}
	for _, station := range []gamedata.Station{gamedata.Grid, gamedata.Furnace} {
		if _, own := e.own[station]; own {
			situation.Stock[craft.StationItem(e.Senses, station).ID]++
		} else if len(e.nearbyStations(station)) > 0 {
			situation.Stations = append(situation.Stations, station)
		}
	}
	var steps []supply.Step
	var failure error
	goal, lacking := e.goal, e.count-e.held()
	err := e.Compute(func(ctx context.Context) {
		situation.Locate = func(source supply.Source) (cube.Pos, bool) {
			if found := snapshot.find(ctx, source, 1); len(found) > 0 {
				return found[0], true
			}
			return cube.Pos{}, false
		}
		if snapshot.May(action.Attacking) == nil {
			situation.Track = func(kind string) (cube.Pos, bool) {
				animal, found := snapshot.findWildAnimal(ctx, kind)
				return animal.Pos.Pos(), found
			}
		}
		steps, failure = supply.Plan(situation, goal, lacking)
	})
	if err != nil {
		return nil, err
	}
	return steps, failure
}

// nearbyStations lists other people's stations that are worth trying.
func (e *obtainRun) nearbyStations(station gamedata.Station) []cube.Pos {
	return slices.DeleteFunc(craft.StationsNear(e.Context(), e.Senses, station), func(pos cube.Pos) bool {
		way := pos.Floor().Sub(e.Body.Pos)
		return slices.Contains(e.useless, pos) || way.Len() > nearbyStationRadius || max(way.Y, -way.Y) > nearbyStationRadius/3 ||
			e.Data.Property(e.World.Block(pos), "lit") == "true"
	})
}

func (e *obtainRun) perform(step supply.Step) error {
	if step.Recipe == nil {
		return e.gather(step)
	}
	ability := action.Smelting
	if step.Recipe.Station == gamedata.Grid {
		ability = action.Crafting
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
	pos, err := e.setUp(station)
	if err != nil {
		return err
	}
	if station == gamedata.Grid {
		_, err = craft.MakeRecipe(e.Actor, step.Recipe, step.Crafts(), &pos)
	} else {
		err = e.smelt(step, pos)
	}
	if own, ok := e.own[station]; err != nil && (!ok || own != pos) {
		e.useless = append(e.useless, pos)
	}
	return err
}

func (e *obtainRun) gather(step supply.Step) error {
	if err := e.collectStations(); err != nil {
		return err
	}
	if step.Prey != "" {
		return e.huntFor(step)
	}
	if !step.Unseen {
		g := newCollectRun(e.trip, e.sources, []gamedata.ItemID{step.Item.ID}, step.Item.Name)
		return g.until(g.held() + step.Count)
	}
	habitat, _ := step.Source.Habitat(e.Dimension)
	if step.Source.IsWood() && !strings.HasPrefix(e.goal.Name, strings.TrimSuffix(step.Item.Name, "log")) {
		step.Source = e.sources.Of(e.Rules.ItemTag("logs")...) // the next plan takes whichever tree turns up
	}
	return e.search(step.Source, habitat)
}

// setUp brings a station into reach: the one that the bot has set down, the one that it carries, or someone else's.
func (e *obtainRun) setUp(station gamedata.Station) (cube.Pos, error) {
	if pos, ok := e.own[station]; ok {
		err := action.Reach(e.Actor, pos)
		if err != nil || e.KindAt(pos).Name != station.String() {
			delete(e.own, station)
			return pos, errors.Join(fmt.Errorf("the bot has lost its %v", station), err)
		}
		return pos, nil
	}
	others := e.nearbyStations(station)
	pos, placed, err := craft.ReachStation(e.Actor, station, others)
	if placed {
		e.own[station] = pos
	}
	if placed || err != nil {
		e.useless = append(e.useless, others...)
	}
	return pos, err
}

func (e *obtainRun) smelt(step supply.Step, furnace cube.Pos) error {
	fuels := slices.Sorted(maps.Keys(step.Fuel))
	for _, input := range slices.Sorted(maps.Keys(step.Ingredients)) {
		order := craft.SmeltOrder{Input: e.Data.Item(input), Count: step.Ingredients[input], EmptyOnly: e.own[gamedata.Furnace] != furnace}
		if _, err := craft.SmeltWith(e.Actor, furnace, order, fuels, step.Fuel); err != nil {
			return err
		}
	}
	return nil
}

// collectStations digs up the bot's own stations, with whatever is in them. One that cannot be had back is left.
func (e *obtainRun) collectStations() error {
	for _, station := range slices.Sorted(maps.Keys(e.own)) {
		pos := e.own[station]
		delete(e.own, station)
		kind := supply.Source{Blocks: []*gamedata.Block{craft.StationItem(e.Senses, station).Places}}
		if err := e.makeRoom(kind.Blocks[0].Item.ID); action.Fatal(err) {
			return err
		}
		if e.KindAt(pos).Name != station.String() || len(harvestable(e.Senses, kind).Blocks) == 0 || e.Inventory.FreeSlots() == 0 {
			continue
		}
		before := e.Frozen()
		_, err := action.Dig(e.Actor, pos, action.DigOptions{})
		if err == nil {
			err = e.Wait(2)
		}
		for _, id := range action.NewDrops(e.Senses, before, pos.Centre(), 2) {
			if err == nil {
				err = e.fetch(id)
			}
		}
		if action.Fatal(err) {
			return err
		}
	}
	return nil
}

func (e *obtainRun) creativeStep() string {
	return fmt.Sprintf("take %d %s from the creative inventory", e.count-e.held(), e.Data.Item(e.goal.Items[0]).Name)
}
