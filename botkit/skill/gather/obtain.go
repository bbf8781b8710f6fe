package gather

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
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

// Order says what Obtain is to get, and what it may use beyond nature and fields.
type Order struct {
	Goals   []supply.Goal
	Potions []Potions
	// Chests are containers from which it may take.
	Chests []cube.Pos
	// Trade lets it buy from the villagers nearby, and sell to them for the emeralds.
	Trade bool
	// Nether lets it go through a lit portal that it knows of, for blocks that only the nether has.
	Nether bool
}

// Add asks for count of what someone's text names: an item, a family, or a kind of potion.
func (o *Order) Add(data *gamedata.Release, typed string, count int) error {
	family, err := supply.FindFamily(data, typed)
	switch name := gamedata.Normalize(typed); {
	case name == "splash_potion":
		typed += " of " + gamedata.WaterPotion
	case err == nil:
		o.Goals = append(o.Goals, supply.Goal{Family: family, Count: count})
		return nil
	case !strings.Contains(name, string(gamedata.WaterBottle)):
		return err
	}
	bottle, err := station.ParseBottle(strings.Replace(strings.ToLower(typed), "potions", "potion", 1))
	if err == nil {
		o.Potions = append(o.Potions, Potions{bottle, count})
	}
	return err
}

// Holding is how many the bot has of a goal.
type Holding struct {
	Item string `json:"item"`
	Held int    `json:"held"`
}

// Obtained is the outcome of Obtain, or the plan of PlanToObtain.
type Obtained struct {
	// Holding is that of the first goal, and Items those of all, if there are several.
	Holding
	Items []Holding `json:"items,omitempty"`
	// Steps are those that were carried out, or those that would be.
	Steps   []string `json:"steps"`
	Planned bool     `json:"planned,omitempty"`
	// Ticks is the game time that it took.
	Ticks int64 `json:"ticks"`
	Land
}

func (o Obtained) String() string {
	var text strings.Builder
	var names, counts []string
	for _, holding := range append([]Holding{o.Holding}, o.Items[min(1, len(o.Items)):]...) {
		names, counts = append(names, holding.Item), append(counts, fmt.Sprintf("%d %s", holding.Held, holding.Item))
	}
	switch {
	case len(o.Steps) == 0:
		return fmt.Sprintf("The bot already has %s.", strings.Join(counts, ", "))
	case o.Planned:
		fmt.Fprintf(&text, "Plan for %s; nothing has been done:", strings.Join(names, ", "))
	default:
		fmt.Fprintf(&text, "The bot has %s, after %d s of game time:", strings.Join(counts, ", "), o.Ticks/20)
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
	// goals are those that were asked for and, until they are brewed, what the potions take.
	goals, asked []supply.Goal
	potions      []Potions
	// own holds the stations that the bot has set down, and takes along when it moves on.
	own map[gamedata.Station]cube.Pos
	// useless holds other stations that turned out to be busy or out of reach.
	useless []cube.Pos
	// stores holds what the order's chests held when they were last open, and trades what villagers offered.
	stores    []store
	trades    []*supply.Way
	nether    bool
	sightings sightings
	// notFound holds the ways whose creature a whole search did not turn up, with that failure.
	notFound map[sourceKey]error
}

func newObtainRun(a *action.Actor, order Order) (*obtainRun, error) {
	e := &obtainRun{trip: newTrip(a), sources: supply.NaturalSources(a.Data), own: map[gamedata.Station]cube.Pos{}, potions: order.Potions, nether: order.Nether}
	e.notFound = map[sourceKey]error{}
	for _, goal := range order.Goals {
		e.addGoal(supply.Goal{Family: goal.WorthGetting(a.Rules), Count: goal.Count})
	}
	if e.asked, e.makesTools = slices.Clone(e.goals), true; len(e.goals)+len(e.potions) == 0 {
		return nil, errors.New("name something to obtain")
	}
	return e, e.addBrewingGoals()
}

func (e *obtainRun) addGoal(goal supply.Goal) {
	if same := slices.IndexFunc(e.goals, func(other supply.Goal) bool { return other.Name == goal.Name }); same >= 0 {
		e.goals[same].Count += goal.Count
	} else {
		e.goals = append(e.goals, goal)
	}
}

// lacking returns how many more the bot needs of a goal.
func (e *obtainRun) lacking(goal supply.Goal) int {
	return max(goal.Count-e.Inventory.Count(goal.Items...), 0)
}

// unmet returns the goals that the bot has yet to reach.
func (e *obtainRun) unmet() []supply.Goal {
	return slices.DeleteFunc(slices.Clone(e.goals), func(goal supply.Goal) bool { return e.lacking(goal) == 0 })
}

func (e *obtainRun) satisfied() bool { return len(e.unmet()) == 0 }

func (e *obtainRun) outcome(steps []string) Obtained {
	o := Obtained{Steps: append([]string{}, steps...), Land: e.land}
	for _, goal := range e.asked {
		o.Items = append(o.Items, Holding{goal.Name, e.Inventory.Count(goal.Items...)})
	}
	for _, potions := range e.potions {
		o.Items = append(o.Items, Holding{potions.String(), e.bottlesOf(potions.Bottle)})
	}
	if o.Holding = o.Items[0]; len(o.Items) == 1 {
		o.Items = nil
	}
	return o
}

// PlanToObtain returns the steps that Obtain would begin with. It goes to look into the
// order's chests and at the villagers' offers, and does nothing else.
func PlanToObtain(a *action.Actor, order Order) (planned Obtained, err error) {
	e, err := newObtainRun(a, order)
	if err != nil {
		return planned, err
	}
	planned = e.outcome(nil)
	planned.Planned = true
	defer func() {
		for _, potions := range e.unbrewed() {
			planned.Steps = append(planned.Steps, potions.describeBrewing())
		}
	}()
	if e.satisfied() || a.GameMode == client.Creative {
		for _, goal := range e.unmet() {
			planned.Steps = append(planned.Steps, e.creativeStep(goal))
		}
		return planned, nil
	}
	if err := e.lookAround(order); err != nil {
		return planned, err
	}
	steps, err := e.plan()
	for _, step := range steps {
		planned.Steps = append(planned.Steps, step.Describe(a.Data))
	}
	return planned, err
}

// Obtain is ObtainAll for count of one goal.
func Obtain(a *action.Actor, goal supply.Family, count int) (Obtained, error) {
	return ObtainAll(a, Order{Goals: []supply.Goal{{Family: goal, Count: count}}})
}

// ObtainAll gathers, farms, hunts, crafts and smelts until the bot has all that the order asks for.
// It plans anew after each step, from what the server says that the bot has.
func ObtainAll(a *action.Actor, order Order) (Obtained, error) {
	e, err := newObtainRun(a, order)
	if err != nil {
		return Obtained{}, err
	}
	defer e.handOn()
	began := a.Now
	steps, err := e.run(order)
	if e.goals = e.asked; err == nil {
		var brewed []string
		brewed, err = e.brew()
		steps = append(steps, brewed...)
	}
	if !action.Fatal(err) {
		err = errors.Join(err, e.collectStations())
	}
	var keep []gamedata.ItemID
	for _, goal := range e.goals {
		keep = append(keep, goal.Items...)
	}
	if !action.Fatal(err) {
		err = e.finish(err, keep...)
	}
	if unmet := e.unmet(); err == nil && len(unmet) > 0 {
		err = fmt.Errorf("the bot has only %d of %d %s", unmet[0].Count-e.lacking(unmet[0]), unmet[0].Count, unmet[0].Name)
	}
	done := e.outcome(steps)
	done.Ticks = a.Now - began
	return done, e.land.explain(err)
}

func (e *obtainRun) creativeStep(goal supply.Goal) string {
	return fmt.Sprintf("take %d %s from the creative inventory", e.lacking(goal), e.Data.Item(goal.Items[0]).Name)
}

func (e *obtainRun) run(order Order) (done []string, err error) {
	if e.satisfied() || e.GameMode == client.Creative {
		for _, goal := range e.unmet() {
			done = append(done, e.creativeStep(goal))
			if err := action.FillFromCreative(e.Actor, e.Data.Item(goal.Items[0]), e.lacking(goal)); err != nil {
				return done, err
			}
		}
		return done, nil
	}
	if err := e.lookAround(order); err != nil {
		return nil, err
	}
	for failures, turns := 0, 0; !e.satisfied(); turns++ {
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
		if err = e.perform(steps); step.Way != nil && step.Unseen && errors.Is(err, errNotFound) {
			if other, stopped := e.canDoWithout(step.Way, err); stopped != nil {
				return done, stopped
			} else if other {
				continue
			}
		}
		if gained := e.Inventory.Count(step.Item.ID) - before; gained > 0 {
			done, failures = append(done, fmt.Sprintf("%s %d %s", pastTense(step), gained, step.Item.Name)), 0
		} else if err != nil {
			failures++
		}
		switch {
		case action.Fatal(err), errors.Is(err, action.ErrForbidden), err != nil && (failures >= maxFailedSteps || e.refusals >= maxRefusals):
			return done, fmt.Errorf("could not %s: %w", text, err)
		case turns >= maxSteps*len(e.goals):
			return done, fmt.Errorf("gave up on %s after %d steps", e.goals[0].Name, maxSteps*len(e.goals))
		case errors.Is(err, errTooHurt):
			meal, stopped := e.fetchMeal()
			if done = append(done, meal...); stopped != nil {
				return done, stopped
			}
		case err != nil:
			e.Progress("planning anew: %v", err)
		}
	}
	return done, nil
}
