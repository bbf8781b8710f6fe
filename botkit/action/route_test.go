package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestARouteForetellsTheWalk(t *testing.T) {
	bottest.Run(t, bottest.Config{}, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone", r.At(5, 0, -3), r.At(5, 2, 3))
		r.Command("fill %v %v stone", r.At(-9, 0, -3), r.At(-3, 5, 3))
		plan := func(senses action.Senses, to action.Destination) action.Route {
			route, err := action.PlanRoute(t.Context(), senses, to, action.WalkOptions{})
			testkit.Check(t, err)
			return route
		}
		beside := func(dx int) action.Destination {
			return action.Destination{X: float64(r.Origin.X + dx), Z: float64(r.Origin.Z)}
		}
		testkit.Contains(t, plan(r.Senses(), beside(-6)).String(), "no path")
		testkit.Contains(t, plan(r.Senses(), beside(5000)).String(), "first part")
		blind := r.Senses()
		blind.SightOnly = true
		_, err := action.PlanRoute(t.Context(), blind, beside(20), action.WalkOptions{})
		testkit.Fails(t, err, "out of sight")

		route, began := plan(r.Senses(), beside(20)), r.Senses().Now
		testkit.Check(t, r.Do(func(a *action.Actor) error { return action.MoveTo(a, beside(20), action.WalkOptions{}) }))
		seconds := float64(r.Senses().Now-began) / 20
		if !route.Complete || route.End != r.Senses().Body.Pos.Pos() || route.Length < 21 || route.Seconds < seconds*0.7 || route.Seconds > seconds*1.3 {
			t.Errorf("planned %v; walked to %v in %.1f s", route, r.Senses().Body.Pos, seconds)
		}
	})
}
