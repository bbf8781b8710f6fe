package travel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// launchRadius is how far the bot walks to launch a boat.
	launchRadius = 48
	// mostLaunches bounds the places at which it tries to, and mostWaters the bodies of water that it considers.
	mostLaunches, mostWaters = 4, 8
	// leastVoyage is how much nearer to the goal a boat must bring the bot to be worth launching.
	leastVoyage = 6
	// mostRemounts bounds the times that one ride goes on after a reflex.
	mostRemounts = 10
)

// vehicles is what a bot keeps between jobs: the boat that it has launched, and the horse that it was last given.
type vehicles struct{ boat, horse uuid.UUID }

func ownVehicles(a *action.Actor) *vehicles {
	return action.Kept(a, func() *vehicles { return &vehicles{} })
}

// Trip is what a journey did besides walking. Each entry is a sentence.
type Trip []string

func (t *Trip) add(format string, values ...any) { *t = append(*t, fmt.Sprintf(format, values...)) }

// chooseVehicle returns the entity that typed means, or one with no Type for a boat that has yet to be launched.
func chooseVehicle(a *action.Actor, typed string) (client.Entity, error) {
	word := strings.ToLower(strings.TrimSpace(typed))
	seat, seated := a.Entity(a.Vehicle)
	switch {
	case word == "boat" && seated && seat.Type.Is(gamedata.Boat), word == "horse" && seated && seat.Type.Is(gamedata.Steed):
		return seat, checkSteerable(a.Senses, seat)
	case word == "boat":
		_, err := carriedBoat(a.Senses)
		return client.Entity{}, err
	case word == "horse":
		return lastHorse(a)
	}
	id, err := strconv.ParseInt(strings.TrimPrefix(word, "#"), 10, 32)
	if err != nil {
		return client.Entity{}, fmt.Errorf("the bot rides boat, horse, or an entity's number such as #12, and not %.40q", typed)
	}
	vehicle, known := a.Entity(int32(id))
	if !known || !a.Sees(vehicle) {
		return client.Entity{}, cause.Errorf(cause.EntityNotFound, "entity #%d is not in view", id)
	}
	return vehicle, checkSteerable(a.Senses, vehicle)
}

func checkSteerable(s action.Senses, e client.Entity) error {
	switch label := s.Sight(e).Label(); {
	case e.Type.Is(gamedata.Boat):
		return nil
	case !e.Type.Is(gamedata.Steed):
		return fmt.Errorf("%s is no boat, horse, donkey or mule", label)
	case !e.Tame || !e.Saddled:
		return fmt.Errorf("%s has to be tame and saddled to be steered", label)
	case e.Leashed:
		return fmt.Errorf("%s is on a lead", label)
	}
	return nil
}

// lastHorse takes no horse but the one that the bot was given by number. A server does not say whose a horse is, and a saddled one is somebody's.
func lastHorse(a *action.Actor) (client.Entity, error) {
	var others []string
	for _, e := range a.Entities {
		switch {
		case !e.Type.Is(gamedata.Steed) || !a.Sees(e):
		case e.UUID == ownVehicles(a).horse:
			return e, checkSteerable(a.Senses, e)
		case checkSteerable(a.Senses, e) == nil && len(others) < 5:
			others = append(others, fmt.Sprintf("%s at %v", a.Sight(e).Label(), e.Pos.Pos()))
		}
	}
	if len(others) == 0 {
		return client.Entity{}, errors.New("no tame, saddled horse is in view")
	}
	return client.Entity{}, fmt.Errorf("a saddled horse is somebody's; if its owner agrees, give its number instead: %s", strings.Join(others, ", "))
}

func carriedBoat(s action.Senses) (*gamedata.Item, error) {
	for _, stack := range s.Inventory.All() {
		if item := s.Data.Item(stack.Item); item.Is(gamedata.BoatItem) {
			return item, nil
		}
	}
	if s.GameMode == client.Creative {
		return s.Data.Gear(gamedata.PlainBoat), nil
	}
	return nil, cause.Errorf(cause.MissingSupplies, "the bot carries no boat, such as an %s", gamedata.PlainBoat)
}

// launchPoints returns some of the nearest places on a body of water that leads towards the goal. s must be frozen.
func launchPoints(ctx context.Context, s action.Senses, goal action.Destination) (points []cube.Vec) {
	water, hopeless, tried := search{Senses: s, ground: openWater, goal: goal}, map[cube.Vec]bool{}, 0
	for pos := range s.World.Nearest(s.Body.Pos.Pos(), launchRadius, func(state gamedata.State) bool { return s.Data.Flags(state).Has(gamedata.Water) }) {
		point, ok := water.stand(pos.Vec())
		if !ok || hopeless[point] || s.MayChange(pos) != nil || slices.ContainsFunc(points, func(p cube.Vec) bool { return p.Distance(point) < 3 }) {
			continue
		}
		if _, joined := water.reached[point]; !joined || len(points) == 0 {
			course := water.course(ctx, point)
			if tried++; len(course) == 0 || gap(goal, course[len(course)-1]) > min(gap(goal, point), gap(goal, s.Body.Pos))-leastVoyage {
				for reached := range water.reached {
					hopeless[reached] = true
				}
				hopeless[point] = true
			}
		}
		if !hopeless[point] {
			points = append(points, point)
		}
		if len(points) == mostLaunches || tried >= mostWaters || ctx.Err() != nil {
			break
		}
	}
	return points
}

func launch(a *action.Actor, goal action.Destination) (boat client.Entity, _ error) {
	item, err := carriedBoat(a.Senses)
	if err != nil {
		return boat, err
	}
	var points []cube.Vec
	frozen := a.Frozen()
	if err := a.Compute(func(ctx context.Context) { points = launchPoints(ctx, frozen, goal) }); err != nil {
		return boat, err
	}
	err = fmt.Errorf("within %d blocks the bot knows of no open water that leads towards the goal; walk to the shore first, or go on foot", launchRadius)
	for _, point := range points {
		if boat, err = action.LaunchBoat(a, item, point); err == nil {
			ownVehicles(a).boat = boat.UUID
		}
		if err == nil || action.Fatal(err) {
			break
		}
	}
	return boat, err
}

// ride takes a vehicle as near to the goal as it goes. The bot stays on only if that is a boat, and at the goal.
func (t *Trip) ride(a *action.Actor, typed string, goal action.Destination, clock clock) (arrived bool, _ error) {
	vehicle, err := chooseVehicle(a, typed)
	if err == nil && vehicle.Type == nil {
		vehicle, err = launch(a, goal)
	}
	if err != nil {
		return false, err
	}
	label, covered := a.Sight(vehicle).Label(), 0.0
	if err = action.Board(a, vehicle.ID); err == nil {
		if vehicle.Type.Is(gamedata.Steed) {
			ownVehicles(a).horse = vehicle.UUID
		}
		a.Progress("riding %s", label)
		covered, err = driveOn(a, vehicle.ID, goal, clock.deadline)
		t.add("Rode %s for %.0f blocks.", label, covered)
		if left := gap(goal, a.Body.Pos); err == nil && left >= 1 {
			t.add("It got no nearer than %.0f blocks.", left)
		}
	}
	afloat := func() bool {
		return a.FlagsAt(cube.Vec{X: goal.X, Y: a.Body.Pos.Y, Z: goal.Z}.Pos()).Has(gamedata.Water) && (goal.Y == nil || max(*goal.Y-a.Body.Pos.Y, a.Body.Pos.Y-*goal.Y) <= goal.Range+1)
	}
	switch {
	case action.Fatal(err):
		return false, fmt.Errorf("%w, with %s", err, label)
	case vehicle.Type.Is(gamedata.Boat) && (errors.Is(err, action.ErrWalkTime) || err == nil && gap(goal, a.Body.Pos) < 1 && afloat()):
		t.add("The bot still sits in it.")
		return err == nil, err
	}
	return false, cmp.Or(t.leave(a, vehicle), err)
}

// driveOn is drive for a bot that gets back on after a reflex, such as a fight, has made it get off.
func driveOn(a *action.Actor, id int32, goal action.Destination, deadline int64) (covered float64, _ error) {
	for remounts := 0; ; remounts++ {
		interruptions := a.Interruptions()
		length, err := drive(a, goal, deadline)
		if covered += length; !errors.Is(err, errUnseated) || a.Interruptions() == interruptions || remounts == mostRemounts {
			return covered, err
		}
		if err := action.Board(a, id); err != nil {
			return covered, err
		}
	}
}

// leave gets off a vehicle, and takes it along if it is the boat that the bot launched.
func (t *Trip) leave(a *action.Actor, vehicle client.Entity) error {
	if err := action.Alight(a); err != nil {
		return err
	}
	vehicle, there := a.Entity(vehicle.ID)
	if !there {
		return nil
	}
	label := a.Sight(vehicle).Label()
	if vehicle.UUID != ownVehicles(a).boat {
		t.add("Left %s at %v.", label, vehicle.Pos.Pos())
		return nil
	}
	switch err := action.TakeBoat(a, vehicle.ID); {
	case action.Fatal(err):
		return err
	case err != nil:
		t.add("Could not take back %s at %v: %v.", label, vehicle.Pos.Pos(), err)
	default:
		t.add("Took the boat back.")
	}
	return nil
}
