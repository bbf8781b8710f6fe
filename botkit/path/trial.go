package path

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// A trial runs for trialTicks and for brakingTicks after any landing, but no
	// longer than longestTrial. It vouches for the first trialValidTicks, which
	// leaves the rest for slowing down.
	trialTicks      = 14
	longestTrial    = 70
	trialValidTicks = 4
	brakingTicks    = 5
	// fallSlack allows for rounding in the height of a fall.
	fallSlack = 1e-6
)

// trial is what came of steering a copy of the body.
type trial struct {
	// harm names what hurt the body, if anything did, on its way to the step harmAt.
	harm   string
	harmAt int
	// onCourse tells that the body kept to the path, unharmed, and got on.
	onCourse bool
}

func (p steerer) try(view *world.View, body physics.Body) trial {
	harmed, start := Harm(view, &body) != "", p.next
	lastHeld, flies := start, body.Flying
	for tick, end := 0, trialTicks; tick < min(end, longestTrial); tick++ {
		body.Flying = flies // Touching the ground ends flight, and a walk takes off again at once.
		if !held(&body) {
			end = max(end, tick+brakingTicks)
		}
		if p.advance(view, &body); p.done() {
			return trial{onCourse: true}
		}
		if _, busy := p.blockWork(view, &body); busy && held(&body) {
			return trial{onCourse: true}
		}
		order := p.steer(view, &body)
		if held(&body) {
			lastHeld = p.next
		}
		body.Rotation = order.Rotation
		fallen, harm := simulateTick(view, &body, order.Keys, harmed)
		if harm != "" {
			return trial{harm: harm, harmAt: lastHeld}
		}
		if held(&body) && p.strayed(&body) {
			return trial{harm: "a slip off the path", harmAt: lastHeld}
		}
		if body.OnGround && fallen > 0.5 && tramples(view, &body) {
			return trial{}
		}
	}
	if body.FallDistance > body.Stats.SafeFallDistance {
		return trial{harm: "a long fall", harmAt: lastHeld}
	}
	return trial{onCourse: p.next > start}
}

// simulateTick runs one tick. It returns how far the body has fallen, and the harm
// that the tick did, leaving out that of blocks if the body was harmed already.
func simulateTick(view *world.View, body *physics.Body, keys physics.Input, harmed bool) (fallen float64, harm string) {
	top := body.FallDistance + body.Pos.Y
	body.Tick(view, keys)
	if fallen = top - body.Pos.Y; body.OnGround && !body.InWater && fallen > body.Stats.SafeFallDistance+freeFall(view) {
		return fallen, fmt.Sprintf("a fall of %.0f blocks", fallen)
	}
	if harmed {
		return fallen, ""
	}
	return fallen, Harm(view, body)
}

// freeFall is how many blocks past the safe distance a fall does no damage yet.
func freeFall(view *world.View) float64 {
	const protocolRoundsDamageDown = 770
	if view.Release().Protocol >= protocolRoundsDamageDown {
		return 0.9
	}
	return fallSlack
}

// Risk names the harm that would come of holding keys for one more tick and
// then letting go, or returns "".
func Risk(view *world.View, body physics.Body, keys physics.Input) string {
	return letGo(view, &body, keys)
}

// letGo is Risk, and leaves the body where it comes to rest.
func letGo(view *world.View, body *physics.Body, keys physics.Input) (harm string) {
	harmed := Harm(view, body) != ""
	for tick := range longestTrial {
		if _, harm := simulateTick(view, body, keys, harmed); harm != "" {
			return harm
		}
		if keys = (physics.Input{}); tick > 0 && held(body) && body.Vel.Flat().Len() < 0.01 {
			return ""
		}
	}
	if body.FallDistance > body.Stats.SafeFallDistance {
		return "a long fall"
	}
	return ""
}

func tramples(view *world.View, body *physics.Body) bool {
	return classify(view.Release(), view.Block(body.Pos.Pos())).has(fragile)
}

// Harm names the harmful block that the body touches or stands on, or returns "".
func Harm(view *world.View, body *physics.Body) string {
	data, box := view.Release(), body.Box().Grow(-0.001)
	hurts := func(pos cube.Pos) bool { return data.Flags(view.Block(pos)).Has(gamedata.Hurts) }
	name := func(pos cube.Pos) string { return fmt.Sprintf("%s at %v", data.Block(view.Block(pos)).Name, pos) }
	for pos := range box.Blocks() {
		if hurts(pos) {
			return name(pos)
		}
	}
	if floor := body.Pos.Sub(cube.Vec{Y: 0.2}).Pos(); body.OnGround && hurts(floor) && !data.Flags(view.Block(floor)).Has(gamedata.Passable) {
		return name(floor)
	}
	return ""
}
