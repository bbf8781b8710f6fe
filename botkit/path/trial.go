package path

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// A trial runs for trialTicks and on until the body is held again, but no
	// longer than longestTrial. It vouches for the first trialValidTicks, which
	// leaves the rest for slowing down.
	trialTicks      = 14
	longestTrial    = 70
	trialValidTicks = 4
)

// try steers a copy of the body for a while. It returns the harm that came to
// it, or "", and whether it kept to the path and got on.
func (p pilot) try(view *world.View, body physics.Body) (harm string, onCourse bool) {
	harmed, start := Harm(view, &body) != "", p.next
	for tick := 0; tick < trialTicks || !held(&body) && tick < longestTrial; tick++ {
		if p.advance(&body); p.done() {
			return "", true
		}
		if _, waits := p.chore(view, &body); waits {
			return "", true
		}
		order := p.steer(view, &body)
		body.Rotation = order.Rotation
		fallen := body.FallDistance + body.Pos.Y
		body.Tick(view, order.Keys)
		if fallen -= body.Pos.Y; body.OnGround && !body.InWater && fallen > body.Stats.SafeFallDistance+0.9 {
			return fmt.Sprintf("a fall of %.0f blocks", fallen), false
		}
		if harm := Harm(view, &body); harm != "" && !harmed {
			return harm, false
		}
		if held(&body) && p.strayed(&body) || body.OnGround && fallen > 0.5 && p.tramples(view, &body) {
			return "", false
		}
	}
	if !held(&body) {
		return "a long fall", false
	}
	return "", p.next > start
}

func (p *pilot) tramples(view *world.View, body *physics.Body) bool {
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
