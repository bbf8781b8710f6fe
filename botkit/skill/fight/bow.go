package fight

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// The bot shoots at monsters between these distances.
	nearestShot, furthestShot = 7, 30
	// drawTicks is a full draw, and two ticks for the server to hear of it.
	drawTicks = 22
	// maxWasted is the arrows in a row that may miss before the bot closes in.
	maxWasted = 4
	// flightTicks is how far an arrow's flight is followed.
	flightTicks = 40
)

// bowToUse returns the slot of a bow, if a shot at the target is safe and worth it.
func (f *fight) bowToUse(threats []Threat) (slot int, found bool) {
	distance, kind := f.target.Pos.Distance(f.Body.Pos), f.target.Type
	if kind.Category != gamedata.Hostile || kind.Is(gamedata.HatesStares) || distance < nearestShot || distance > furthestShot ||
		f.wasted >= maxWasted && f.target.Blows == f.struck.Blows || f.seenAt < f.Now || f.Body.InWater || f.May(action.Using) != nil || pressed(threats, nearestShot) {
		return 0, false
	}
	hasArrow := false
	for i, stack := range f.Inventory.All() {
		item := f.Data.Item(stack.Item)
		if hasArrow = hasArrow || item.Is(gamedata.Arrow); item.Is(gamedata.Bow) && !action.NearlyBroken(f.Senses, stack) {
			slot, found = i, true
		}
	}
	return slot, found && hasArrow && f.clearShot(aim(f.Eye(), f.target.Box().Centre()))
}

func pressed(threats []Threat, distance float64) bool {
	return len(threats) > 0 && threats[0].Distance < distance
}

// shoot draws fully and lets go, unless a monster comes near or the line of fire closes first.
func (f *fight) shoot(slot int) error {
	f.lowerShield()
	if err := f.wield(slot); err != nil {
		return err
	}
	if err := action.BeginUse(f.Actor, proto.MainHand); err != nil {
		return err
	}
	defer action.CancelUse(f.Actor)
	var trail []cube.Vec
	for interruptions := f.Interruptions(); len(trail) < drawTicks; {
		trail = append(trail, f.target.Box().Centre())
		f.Body.Rotation, f.Input.UsingItem = cube.Towards(aim(f.Eye(), lead(f.Eye(), trail))), true
		if err := f.Tick(); err != nil || f.over() || f.Interruptions() != interruptions || pressed(Threats(f.Senses), guardDistance+1) {
			return err
		}
	}
	if f.wasted++; f.struck.ID != f.target.ID || f.target.Blows > f.struck.Blows {
		f.wasted = 1
	}
	if f.struck = f.target; f.clearShot(f.Body.Rotation.Direction()) {
		action.EndUse(f.Actor)
	}
	// With time to spare, the bot sees whether another arrow is needed.
	_, err := f.Until(int(f.target.Pos.Distance(f.Body.Pos)/2), func() bool { return f.over() || f.target.Blows > f.struck.Blows || len(Threats(f.Senses)) > 0 })
	return err
}

// lead returns where a target will be when an arrow arrives, from its place in each of the last ticks.
func lead(from cube.Vec, trail []cube.Vec) cube.Vec {
	const span, speed, lag = 6, 2.8, 3
	now, before := trail[len(trail)-1], trail[max(len(trail)-1-span, 0)]
	return now.Add(now.Sub(before).Flat().Scale((now.Distance(from)/speed + lag) / span))
}

// flight returns where a fully drawn arrow is after each tick.
func flight(eye, direction cube.Vec) (points [flightTicks]cube.Vec) {
	const speed, drag, gravity = 3, 0.99, 0.05
	pos, velocity := eye.Sub(cube.Vec{Y: 0.1}), direction.Unit().Scale(speed)
	for i := range points {
		points[i], pos, velocity = pos, pos.Add(velocity), velocity.Scale(drag).Sub(cube.Vec{Y: gravity})
	}
	return points
}

// aim returns the direction in which to shoot at a point. It raises the aim by as much as the arrow would fall short.
func aim(eye, point cube.Vec) cube.Vec {
	direction, distance := point.Sub(eye), point.Distance(eye)
	for range 3 {
		points := flight(eye, direction)
		if i := slices.IndexFunc(points[:], func(p cube.Vec) bool { return p.Distance(eye) >= distance }); i > 0 {
			step := points[i].Sub(points[i-1])
			direction.Y += point.Y - (points[i].Y - step.Unit().Y*(points[i].Distance(eye)-distance))
		}
	}
	return direction
}

// clearShot reports whether no block stops an arrow short of the target, and none that missed could hit a bystander.
func (f *fight) clearShot(direction cube.Vec) bool {
	const margin = 1.5
	points := flight(f.Eye(), direction)
	for i, from := range points[:flightTicks-1] {
		to := points[i+1]
		hit, stopped := f.World.Cast(from, to, f.World.Obstructs)
		if stopped {
			to = hit.Point
		}
		swept := cube.Box{Min: from, Max: from}.Sweep(to.Sub(from)).Grow(margin)
		if slices.ContainsFunc(f.Entities, func(e client.Entity) bool {
			return (f.isBystander(e) || e.Type.Is(gamedata.Breakable)) && e.Box().Overlaps(swept)
		}) {
			return false
		}
		if stopped {
			return to.Distance(f.Eye()) >= f.target.Box().Distance(f.Eye())
		}
	}
	return true
}
