package action

import (
	"errors"
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// plansIfUnreachable is how many plans without headway a sight-only walk gives a goal that looks unreachable.
	plansIfUnreachable = 2
	// outOfLevel is how far above or below the bot a goal must lie to look so.
	outOfLevel = 3
)

// hasLookedEnough reports whether a sight-only walk should give up, after so many plans without headway.
func (w *walk) hasLookedEnough(fruitless int) bool {
	if w.whyUnreachable == "" && !w.retraces {
		w.whyUnreachable = w.looksUnreachable()
	}
	w.walledOff = w.walledOff || w.looksWalledOff()
	return fruitless > maxFruitlessPlans || fruitless > plansIfUnreachable && w.whyUnreachable != "" && !w.retraces
}

// worthALook returns path.Options.WorthALook. A way into a building, or past it, is found along its walls.
func (w *walk) worthALook() func(feet cube.Vec) bool {
	switch {
	case w.retraces:
		return func(cube.Vec) bool { return false }
	case w.walledOff:
		nature := supply.NewNature(w.World)
		return func(feet cube.Vec) bool { return nature.NearBuilding(feet.Pos()) }
	}
	return nil
}

// looksWalledOff reports whether the goal is close, about level, and behind a building's wall.
func (w *walk) looksWalledOff() bool {
	const near = 8
	gap := w.goal.Gap(w.Body.Pos)
	if w.options.Dig || gap.Len() > near || math.Abs(gap.Y) >= outOfLevel {
		return false
	}
	hit, blocked := w.World.Cast(w.Eye(), w.Eye().Add(gap), w.World.Obstructs)
	return blocked && supply.NewNature(w.World).NearBuilding(hit.Pos)
}

// looksUnreachable says why no look round a corner is likely to help, going only by
// what the bot has had in sight, or returns "".
func (w *walk) looksUnreachable() string {
	gap := w.goal.Gap(w.Body.Pos)
	switch target := w.Body.Pos.Add(gap).Pos(); {
	case w.fly || math.Abs(gap.Y) < outOfLevel:
	case gap.Y < 0 && !w.options.Dig && looksBuried(w.Senses, target):
		return "the place is underground"
	case gap.Y > 0 && !w.options.Bridge && looksMidAir(w.Senses, target):
		return "the place is in mid-air"
	}
	return ""
}

// looksBuried reports whether open land with no building covers pos, and the bot sees some of that land.
func looksBuried(s Senses, pos cube.Pos) (seen bool) {
	nature := supply.NewNature(s.World)
	for column := range pos.Box().Grow(2).Blocks() {
		if column.Y != pos.Y {
			continue
		}
		top := cube.Pos{X: column.X, Y: s.World.MaxY(), Z: column.Z}
		for top.Y > pos.Y && !nature.IsGround(top) {
			top.Y--
		}
		if top.Y <= pos.Y+1 || !nature.MayTunnel(top) {
			return false
		}
		seen = seen || s.inSight(top)
	}
	return seen
}

// looksMidAir reports whether pos is in sight, with nothing but air around it.
func looksMidAir(s Senses, pos cube.Pos) bool {
	for near := range pos.Box().Grow(2).Blocks() {
		if !s.FlagsAt(near).Has(gamedata.IsAir) {
			return false
		}
	}
	return s.World.Loaded(pos) && s.World.Sees(s.Eye(), pos.Centre())
}

// giveUpLooking follows a search for a way that has failed. The bot takes a way
// that it knows, however long, or else goes back to where it was nearest to the goal.
func (w *walk) giveUpLooking(failure error) error {
	if err := w.retrace(w.goal); !errors.Is(err, ErrNoPath) {
		return err
	}
	nearest := path.Within{Point: w.nearestAt, Distance: 2}
	if nearest.Reached(w.Body.Pos) {
		return failure
	}
	w.options.Dig = false
	if err := w.retrace(nearest); Fatal(err) {
		return err
	}
	return w.noPathInSight()
}

func (w *walk) noPathInSight() error {
	err := fmt.Errorf("%w from %v that the bot could find by looking around", ErrNoPath, w.Body.Pos.Pos())
	if w.whyUnreachable != "" {
		return fmt.Errorf("%w: %s", err, w.whyUnreachable)
	}
	return err
}

// retrace walks to a goal through places that the bot has seen or digs, and no others.
func (w *walk) retrace(goal path.Goal) error {
	again := *w
	again.goal, again.retraces = goal, true
	if err := again.run(); !errors.Is(err, errUntilMet) {
		return err
	}
	return nil
}
