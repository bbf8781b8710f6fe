package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// aimTicks bounds the tries to bring a block under the crosshair of a bot that is sliding or bobbing.
const aimTicks = 12

// ErrHidden is wrapped when a block is within reach, but the bot's eyes see no face of it that would do.
// A player's client cannot send such a click, and anti-cheat plugins cancel it.
var ErrHidden = errors.New("hidden from the bot's eyes")

// CanClick reports whether the bot sees a point of the block at pos that is within its reach.
func CanClick(s Senses, pos cube.Pos) bool {
	_, ok := s.World.TouchAny(s.Eye(), s.BlockReach(), pos)
	return ok
}

// underCrosshair returns where the bot's look meets the block at pos, if it does.
func underCrosshair(s Senses, pos cube.Pos) (world.Hit, bool) {
	return s.World.Touch(s.Eye(), s.Body.Rotation.Direction(), s.BlockReach(), pos)
}

// nextEye returns where the eye will be after a tick with the keys of Input, which must not be those that walk.
func (a *Actor) nextEye() cube.Vec {
	body := a.Body
	if !a.Sleeping && a.Vehicle == proto.NoEntity {
		body.Tick(a.World, a.Input)
	}
	return body.Eye()
}

// lookFrom turns the head so that it faces point once the eye has moved.
func (a *Actor) lookFrom(eye, point cube.Vec) { a.Body.LookAt(point.Add(a.Eye().Sub(eye))) }

// aimAt brings the block at pos under the crosshair, and returns once the server has been told.
func (a *Actor) aimAt(pos cube.Pos) (world.Hit, error) {
	for range aimTicks {
		hit, aimed := underCrosshair(a.Senses, pos)
		if aimed && a.pilot.client.SentRotation() == a.Body.Rotation {
			return hit, a.ended
		}
		if !a.keepAim(pos) && a.Body.OnGround {
			break
		}
		if err := a.Tick(); err != nil {
			return hit, err
		}
	}
	return world.Hit{}, cannotClick(a.Senses, pos)
}

// keepAim sets the keys and the head for a tick that ends with pos under the crosshair, and reports whether it can.
func (a *Actor) keepAim(pos cube.Pos) bool {
	a.keepStill()
	eye := a.nextEye()
	if _, ok := a.World.Touch(eye, a.Body.Rotation.Direction(), a.BlockReach(), pos); ok {
		return true
	}
	hit, ok := a.World.TouchAny(eye, a.BlockReach(), pos)
	if ok {
		a.lookFrom(eye, hit.Point)
	}
	return ok
}

// coverOf returns the first block on the line from the eye to pos.
func coverOf(s Senses, pos cube.Pos) (cube.Pos, bool) {
	hit, met := s.World.Cast(s.Eye(), pos.Centre(), s.World.Obstructs)
	return hit.Pos, met && hit.Pos != pos
}

// cannotClick says why CanClick is false.
func cannotClick(s Senses, pos cube.Pos) error {
	if cover, covered := coverOf(s, pos); covered && s.InReach(pos) {
		return fmt.Errorf("%v is %w, behind the %s at %v; dig that first, or open another way to it", pos, ErrHidden, s.KindAt(cover).Name, cover)
	}
	return fmt.Errorf("%v is out of reach, %.1f blocks away", pos, pos.Box().Distance(s.Eye()))
}

// Stance says from where a piece of work can be done. Any goroutine may call it.
// slack shortens the reach, for a place at which the bot has yet to arrive.
type Stance func(feet cube.Vec, slack float64) bool

// ClickStance accepts the places from which the block at pos can be dug or clicked.
func ClickStance(s Senses, pos cube.Pos) Stance {
	view, reach := s.World, s.BlockReach()
	return func(feet cube.Vec, slack float64) bool {
		_, ok := view.TouchAny(physics.Standing.Eye(feet), reach-slack, pos)
		return ok
	}
}

// Around reports whether the stance holds wherever near feet a walk may come to rest.
// From the very middle of a block, a look slips between two others that meet at an edge.
func (stance Stance) Around(feet cube.Vec) bool {
	const stray = 0.1
	for _, offset := range [...]cube.Vec{{X: stray}, {X: -stray}, {Z: stray}, {Z: -stray}} {
		if !stance(feet.Add(offset), ReachMargin-stray) {
			return false
		}
	}
	return true
}

// Goal returns the goal of a walk to where the stance allows work on pos.
func (stance Stance) Goal(s Senses, pos cube.Pos) path.Goal {
	return path.Where{
		Goal:  path.Reach{Pos: pos, Distance: s.BlockReach() - ReachMargin},
		Holds: stance.Around,
	}
}

// Reach walks until the bot can click the block at pos.
func Reach(a *Actor, pos cube.Pos) error {
	if err := a.walkToStance(pos, func(s Senses) Stance { return ClickStance(s, pos) }); err != nil {
		return err
	}
	if !CanClick(a.Senses, pos) {
		return cannotClick(a.Senses, pos)
	}
	return nil
}

// walkToStance walks to where pos can be worked on. If there is no such place,
// it settles for one within reach, from which the caller can tell what is in the way.
func (a *Actor) walkToStance(pos cube.Pos, stanceIn func(Senses) Stance) error {
	const near = 32
	if !a.World.Loaded(pos) || a.Body.Pos.Distance(pos.Centre()) > 2*near {
		if err := WalkOrFly(a, path.Near{Pos: pos, Range: near}, WalkOptions{}); err != nil {
			return fmt.Errorf("cannot get within reach of %v: %w", pos, err)
		}
	}
	stance := stanceIn(a.Frozen())
	if stance(a.Body.Pos, 0) && !pos.Box().Overlaps(a.Body.Box()) {
		return nil
	}
	if !a.SightOnly && a.World.Enclosed(pos) {
		return ReachWith(a, pos, WalkOptions{})
	}
	err := WalkOrFly(a, stance.Goal(a.Senses, pos), WalkOptions{Budget: 2 * ChaseBudget})
	if errors.Is(err, ErrNoPath) && !a.SightOnly {
		return ReachWith(a, pos, WalkOptions{})
	} else if err != nil {
		return fmt.Errorf("cannot get within reach of %v: %w", pos, err)
	}
	return nil
}
