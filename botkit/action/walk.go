package action

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// The ways in which a walk fails. Each error also says where the bot is.
var (
	ErrNoPath   = errors.New("no path")
	ErrStuck    = errors.New("stuck")
	ErrWalkTime = errors.New("out of time")
)

const (
	// maxFruitlessPlans bounds the plans in a row that bring the bot no nearer, and
	// maxStepErrors bounds those of them that end with the bot stuck or pulled back.
	maxFruitlessPlans = 16
	maxStepErrors     = 4
	// maxInterruptedPlans is how many plans of one walk a reflex may cut short without their counting.
	maxInterruptedPlans = 100
	// ReachMargin keeps a block in reach wherever on its own block the bot stops.
	ReachMargin = 0.3
	// chaseTicks bounds an Approach.
	chaseTicks = 60 * 20
)

// WalkOptions tunes Walk. With the zero value it changes no block, and leaves
// each door as it found it.
type WalkOptions struct {
	// Dig allows breaking the natural blocks in the way.
	Dig bool
	// DigsBuilt lets Dig break built blocks too, other than chests and the like.
	DigsBuilt bool
	// ClearOfBuildings also keeps Bridge from placing blocks beside a building.
	ClearOfBuildings bool
	// Bridge allows placing cheap blocks from the inventory, to cross gaps and to pillar up.
	Bridge bool
	// Material replaces those cheap blocks with one kind.
	Material *gamedata.Item
	// Spare names more places at which nothing is dug or placed. Other goroutines call it.
	Spare func(cube.Pos) bool
	// OnPlace hears of each block that the walk places.
	OnPlace func(cube.Pos)
	// MaxTicks bounds the walk, though a jump for speed is finished. With 0 it goes on while it makes headway.
	MaxTicks int
	// Until ends the walk early, without an error, once it returns true and any jump for speed has landed.
	Until func() bool
	// Urgent is for fights. The bot sprints however short its food is, and stays on the ground, where it can turn.
	Urgent bool
	// Shafts allows digging straight down.
	Shafts bool
	// Budget bounds each search; see path.Options.
	Budget int
	// MayRest, if set, says whether a partial path may end at a place, which could be
	// a trap. The walk then takes no leaps, and no search runs on the bot's loop.
	MayRest func(feet cube.Vec) bool
}

// walk is one journey to a goal. It flies if the bot is flying when it starts.
type walk struct {
	*Actor
	goal    path.Goal
	options WalkOptions
	fly     bool
	// deadline is the tick at which the walk gives up.
	deadline int64
	// avoid holds the moves that have failed, and lastFailure says why the last one did.
	avoid       []path.Failure
	lastFailure error
	// atEnd is set at the end of a complete path. That is in the middle of a block,
	// and the body may rest a hair beside it, just outside a goal with a round edge.
	atEnd bool
	doors []movedDoor
	// nearestAt is where the walk last made headway.
	nearestAt cube.Vec
	// retraces keeps a sight-only walk from exploring.
	retraces bool
	// whyUnreachable is what such a walk has seen that makes exploring pointless.
	whyUnreachable string
	// walledOff says that it has come up to a building that stands between it and the goal.
	walledOff bool
	// interrupted counts the plans that a reflex has cut short.
	interrupted int
	// doubtedGuess says that the walk has dropped what refusals had taught.
	doubtedGuess bool
	// dashing says that the follower is in a dash, and untilMet that Until has come true.
	dashing, untilMet bool
	// breaksOut lets the walk dig through walls of soil or rock.
	breaksOut bool
}

// errUntilMet ends a walk whose Until has come true.
var errUntilMet = errors.New("far enough")

// stepError is a reason why a step failed that another path may get around.
type stepError struct {
	move   path.Failure
	reason error
}

func (s *stepError) Error() string { return s.reason.Error() }

// Walk moves the bot to the goal, and returns once the server has accepted that.
func Walk(a *Actor, goal path.Goal, options WalkOptions) error {
	for range maxStepErrors {
		corrections := a.Corrections
		if err := WalkNoSync(a, goal, options); err != nil {
			return err
		}
		if options.Until != nil && options.Until() {
			return nil
		}
		if err := a.Sync(); err != nil || a.Corrections == corrections || goal.Reached(a.Body.Pos) {
			return err
		}
	}
	return fmt.Errorf("%w at %v: the server keeps moving the bot back", ErrStuck, a.Body.Pos.Pos())
}

// WalkNoSync is Walk without the wait for the server, for callers whose next act the server will judge.
func WalkNoSync(a *Actor, goal path.Goal, options WalkOptions) error {
	w := &walk{Actor: a, goal: goal, options: options, fly: a.Body.Flying, deadline: math.MaxInt64}
	if options.MaxTicks > 0 {
		w.deadline = a.Now + int64(options.MaxTicks)
	}
	if w.arrived() {
		return nil
	}
	if err := w.permitted(); err != nil {
		return err
	}
	if err := GetUp(a); err != nil {
		return err
	}
	switch err := w.run(); {
	case errors.Is(err, errUntilMet):
		return nil
	case errors.Is(err, ErrNoPath) && a.SightOnly:
		return w.giveUpLooking(err)
	default:
		return err
	}
}

// WalkOrFly lets a bot that may fly take off, or land, if that opens a way.
func WalkOrFly(a *Actor, goal path.Goal, options WalkOptions) error {
	err := WalkNoSync(a, goal, options)
	if !errors.Is(err, ErrNoPath) || !a.MayFly || a.May(Flying) != nil {
		return err
	}
	a.SetFlying(!a.Body.Flying)
	return WalkNoSync(a, goal, options)
}

func (w *walk) permitted() error {
	if w.fly {
		return w.May(Flying)
	}
	return w.May(Moving)
}

func (w *walk) arrived() bool { return w.atEnd || w.goal.Reached(w.Body.Pos) && !w.Falling() }

func (w *walk) run() error {
	nearest, fruitless, failedSteps := math.Inf(1), 0, 0
	for !w.arrived() {
		if gap := w.goal.Gap(w.Body.Pos).Len(); gap < nearest-2 {
			nearest, fruitless, failedSteps, w.nearestAt = gap, 0, 0, w.Body.Pos
		}
		if fruitless++; w.SightOnly && w.hasLookedEnough(fruitless) {
			return w.noPathInSight()
		} else if fruitless > maxFruitlessPlans {
			return fmt.Errorf("%w at %v: every way that the bot tried closed or led nowhere", ErrStuck, w.Body.Pos.Pos())
		}
		interruptions := w.Interruptions()
		err := w.leg()
		if w.Interruptions() != interruptions && w.interrupted < maxInterruptedPlans {
			fruitless, w.interrupted = fruitless-1, w.interrupted+1 // A fight says nothing about the way.
		}
		if steadied := w.stopSliding(); steadied != nil && !Fatal(err) {
			return steadied
		}
		failed, isStepError := errors.AsType[*stepError](err)
		if !isStepError {
			if err != nil {
				return err
			}
			continue
		}
		if failedSteps++; failedSteps >= maxStepErrors {
			return fmt.Errorf("%w at %v: %w", ErrStuck, w.Body.Pos.Pos(), cause.Quote(failed.reason))
		}
		w.avoid = append(w.avoid, failed.move)
		w.lastFailure = failed.reason
	}
	return w.restoreDoors(nil)
}

// stopSliding lets a bot that has sneaked to an edge lose its speed before it stands up, or it would slide off.
func (w *walk) stopSliding() error {
	_, err := w.holdUntil(settleTicks, func() bool { return !w.Body.Sneaking || !w.Body.OnGround || w.Body.Vel.Flat().Len() < 0.003 })
	return err
}

// ReachWith walks until the block at pos is within reach and the bot's body is not
// in it. Only for a sight-only caller does it look for a place from which the block is seen.
func ReachWith(a *Actor, pos cube.Pos, options WalkOptions) error {
	goal := path.Reach{Pos: pos, Distance: a.BlockReach()}
	if a.SightOnly && a.World.Loaded(pos) && !options.Dig {
		goal.InSightIn = a.World
	}
	if goal.Reached(a.Body.Pos) {
		return nil
	}
	goal.Distance -= ReachMargin
	if err := WalkOrFly(a, goal, options); err != nil {
		return fmt.Errorf("cannot get within reach of %v: %w", pos, err)
	}
	return nil
}

// Approach walks until the bot's feet are within distance of an entity's, going
// after it as it moves, for at most maxTicks; 0 means a minute. A sight-only
// caller goes to where it last saw the entity.
func Approach(a *Actor, id int32, distance float64, maxTicks int) error {
	deadline := a.Now + int64(cmp.Or(maxTicks, chaseTicks))
	locate := func() (cube.Vec, bool) {
		entity, ok := a.Entity(id)
		return entity.Pos, ok && !entity.Dead && a.Sees(entity)
	}
	for {
		target, ok := locate()
		switch {
		case !ok:
			return fmt.Errorf("entity #%d is gone or out of sight", id)
		case a.Body.Pos.Distance(target) <= distance:
			return nil
		case a.Now >= deadline:
			return fmt.Errorf("%w: could not catch up with entity #%d", ErrWalkTime, id)
		}
		began := a.Now
		changed := func() bool {
			now, seen := locate()
			gap := a.Body.Pos.Distance(now)
			return seen && (gap <= distance || now.Distance(target) > max(1, gap/4) && !a.Falling())
		}
		// A path ends in the middle of a block, which may be 0.71 from any point on it.
		goal := path.Within{Point: groundBelow(a.Senses, target), Distance: max(distance-ReachMargin, 0.75)}
		if err := WalkNoSync(a, goal, WalkOptions{Until: changed, MaxTicks: int(deadline - a.Now), Budget: ChaseBudget}); err != nil {
			return err
		}
		if a.Now == began {
			a.Body.Rotation.Yaw = cube.Towards(target.Sub(a.Body.Pos)).Yaw
			a.Input.Forward, a.Input.Sneak = true, a.Body.OnGround
			if err := a.Tick(); err != nil {
				return err
			}
		}
	}
}

// ChaseBudget keeps the many searches of a chase short.
const ChaseBudget = 30_000

// groundBelow returns where something that is jumping at feet will land.
func groundBelow(s Senses, feet cube.Vec) cube.Vec {
	if hit, ok := s.World.Cast(feet.Add(cube.Vec{Y: 0.1}), feet.Sub(cube.Vec{Y: 1.5}), s.World.Obstructs); ok && !s.Body.Flying {
		return hit.Point
	}
	return feet
}
