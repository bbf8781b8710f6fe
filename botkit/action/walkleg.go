package action

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// reportTicks is the time between two reports of progress.
	reportTicks = 100
	// fallTicks is how long a column of sand takes to come down into a tunnel.
	fallTicks = 30
)

// tick lets a tick pass, and ends the walk if it is time to.
func (w *walk) tick() error {
	if err := w.Tick(); err != nil {
		return err
	}
	rememberPlace(w.Senses)
	w.untilMet = w.untilMet || w.options.Until != nil && w.options.Until()
	if w.dashing && w.Falling() {
		return nil // Whoever goes on from here expects the bot to stand.
	}
	if w.untilMet {
		return errUntilMet
	}
	left := w.goal.Gap(w.Body.Pos).Len()
	if w.Now >= w.deadline {
		return fmt.Errorf("%w at %v, with %.0f blocks to go", ErrWalkTime, w.Body.Pos.Pos(), left)
	}
	if w.Now%reportTicks == 0 {
		w.Progress("at %v, %.0f blocks to go", w.Body.Pos.Pos(), left)
	}
	return nil
}

// leg plans a path and follows it to its end, or until a new plan is needed.
func (w *walk) leg() error {
	for waited := 0; w.Falling() && !w.fly && waited < loadingTicks; waited++ {
		if err := w.pause(); err != nil {
			return err
		}
	}
	options := w.pathOptions()
	planned, err := w.plan(options)
	// A guess at protected land must not shut the bot in, so once the server is asked again.
	if square, covered := GuardedLand(w.Senses).Covering(w.Body.Pos.Pos()); errors.Is(err, ErrNoPath) && w.options.Dig && covered && !square.Known &&
		!w.doubtedGuess && w.isUnderground() {
		w.doubtedGuess = true
		ForgetRefusals(w.Senses)
		return nil
	}
	if errors.Is(err, ErrNoPath) && w.mayBreakOut() {
		w.breaksOut = true
		return nil
	}
	if err != nil {
		return err
	}
	follower, ahead := path.NewFollower(planned, options), nextPath{last: planned}
	defer ahead.cancel()
	defer func() { w.dashing = false }()
	defer w.noteSteps(nil)
	corrections, interruptions := w.Corrections, w.Interruptions()
	for w.Interruptions() == interruptions {
		if w.fly && !w.Body.Flying {
			w.SetFlying(true) // touching the ground ends flight
		}
		w.planAhead(&ahead, follower)
		if ahead.deadEnd && w.Body.OnGround && follower.DropsForGood() {
			return w.pause() // Another way may still be open from up here.
		}
		follower.Pace = w.pace()
		order := follower.Next(w.World, w.Body)
		w.dashing = follower.Dashing()
		w.noteSteps(follower.Left())
		switch order.Task {
		case path.Arrived:
			w.atEnd = ahead.last.Outcome == path.Complete
			return nil
		case path.Replan:
			return w.pause()
		}
		before := w.Body.Pos
		if err := w.carryOut(order, follower); err != nil {
			return err
		}
		if w.Corrections != corrections {
			return w.corrected(before, follower.Current().To)
		}
	}
	return nil
}

func (w *walk) isUnderground() bool {
	eye := w.Eye().Pos()
	top, found := w.World.Highest(eye.X, eye.Z, func(state gamedata.State) bool { return w.Data.Block(state).Origin == gamedata.Ground })
	return found && top.Y > eye.Y
}

// pause is a tick without a step, in which the bot stays afloat or on its ladder.
func (w *walk) pause() error {
	w.Input = idleInput(w.State)
	return w.tick()
}

// corrected tells a refused move, which is a failed step, from a teleport, which only calls for a new plan.
func (w *walk) corrected(before cube.Vec, step cube.Pos) error {
	if w.Body.Pos.Distance(before) > 8 {
		return nil
	}
	return &stepError{path.Failure{From: step, To: step}, errors.New("the server keeps moving the bot back, so something that the bot cannot see is in the way")}
}

func (w *walk) carryOut(order path.Order, follower *path.Follower) error {
	var err error
	switch order.Task {
	case path.Stuck:
		return &stepError{follower.Current(), errors.New(order.Reason)}
	case path.Swing:
		err = w.toggleDoor(order.Block)
	case path.Dig:
		err = w.clear(order.Block)
	case path.Place:
		err = w.placeFiller(order.Block)
	default:
		if err := w.prepare(follower.Left()); err != nil {
			return err
		}
		w.Input, w.Body.Rotation = order.Keys, order.Rotation
		return w.tick()
	}
	if err != nil && !Fatal(err) {
		return &stepError{follower.Current(), err}
	}
	return err
}

// prepare does what cannot wait until the bot is in mid-air, or far from a door.
func (w *walk) prepare(left []path.Step) error {
	if !w.Body.OnGround && !w.Body.Flying {
		return nil
	}
	if left[0].Move == path.Pillar {
		if item, _ := nextFiller(w.Senses, w.options.Material); item != nil && w.HeldItem() != item {
			return Hold(w.Actor, item)
		}
	}
	return w.restoreDoors(left)
}

// clear digs a block in the way, and waits for any sand or gravel above it to come down.
func (w *walk) clear(pos cube.Pos) error {
	loose := w.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Falls)
	_, err := Dig(w.Actor, pos, DigOptions{InPlace: true})
	if err != nil && !Fatal(err) && w.FlagsAt(pos).Has(gamedata.IsAir) {
		err, loose = nil, true // It has fallen or decayed meanwhile.
	}
	if !loose { // Sand that falls into the gap looks like a refusal.
		NoteRefusal(w.Senses, err)
	}
	if err == nil && loose {
		_, err = w.holdUntil(fallTicks, func() bool { return w.FlagsAt(pos).Has(gamedata.Falls) })
	}
	return err
}

func (w *walk) placeFiller(pos cube.Pos) error {
	item, _ := nextFiller(w.Senses, w.options.Material)
	if item == nil {
		return fmt.Errorf("no block is left to place at %v", pos)
	}
	_, err := Place(w.Actor, pos, PlaceOptions{Item: item, InPlace: true})
	if err == nil && w.options.MayRest == nil { // A builder keeps its own account.
		noteFoothold(w.Senses, pos)
	}
	if w.options.OnPlace != nil && (err == nil || Fatal(err)) { // a click that was cut short may still count
		w.options.OnPlace(pos)
	}
	return err
}

// movedDoor is a door, gate or trapdoor that a walk has moved.
type movedDoor struct {
	pos     cube.Pos
	wasOpen bool
}

func (w *walk) isOpen(pos cube.Pos) bool { return w.FlagsAt(pos).Has(gamedata.Open) }

func (w *walk) toggleDoor(pos cube.Pos) error {
	door := movedDoor{pos, w.isOpen(pos)}
	if err := w.ClickBlock(pos); err != nil {
		return err
	}
	// The far half of a door may follow a tick later.
	other, _ := w.Data.OtherHalf(pos, w.World.Block(pos))
	moved, err := w.Until(4, func() bool { return w.isOpen(pos) != door.wasOpen && w.isOpen(other) != door.wasOpen })
	if err == nil && !moved {
		return fmt.Errorf("the server does not let the bot move the %s at %v", w.KindAt(pos).Name, pos)
	}
	if !slices.ContainsFunc(w.doors, func(known movedDoor) bool { return known.pos == pos || known.pos == other }) {
		w.doors = append(w.doors, door)
	}
	return err
}

// restoreDoors puts back the doors that the bot has passed, so that no animal
// gets out and no monster in. left is the rest of the path.
func (w *walk) restoreDoors(left []path.Step) error {
	for i := len(w.doors) - 1; i >= 0; i-- {
		door := w.doors[i]
		inDoorway := func(step path.Step) bool { return physics.Standing.Box(step.Feet).Overlaps(door.pos.Box()) }
		if w.Body.Box().Overlaps(door.pos.Box()) || slices.ContainsFunc(left[:min(len(left), 3)], inDoorway) {
			continue
		}
		w.doors = slices.Delete(w.doors, i, i+1)
		if w.FlagsAt(door.pos).Has(gamedata.Openable) && w.isOpen(door.pos) != door.wasOpen && w.InReach(door.pos) {
			if err := w.ClickBlock(door.pos); Fatal(err) {
				return err
			}
		}
	}
	return nil
}
