package action

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// Route sums up the way that a walk would take.
type Route struct {
	// Complete is false if the way ends short of the destination.
	Complete bool     `json:"complete"`
	End      cube.Pos `json:"end"`
	// Length is in blocks; Seconds estimates the walk.
	Length  float64 `json:"length"`
	Seconds float64 `json:"seconds"`

	outcome path.Outcome
}

func (r Route) String() string {
	way := fmt.Sprintf("%v: %.0f blocks, about %.0f s.", r.End, r.Length, r.Seconds)
	switch r.outcome {
	case path.Complete:
		return "There is a path to " + way
	case path.Partial:
		return "The first part of the way leads to " + way + " The rest can be planned only from there."
	}
	return "There is no path. The nearest that the bot can get is " + way
}

// PlanRoute finds the way that MoveTo would set out on, and moves nothing.
func PlanRoute(ctx context.Context, s Senses, to Destination, options WalkOptions) (Route, error) {
	if s.SightOnly {
		return Route{}, fmt.Errorf("%w: a route would tell of land that is out of sight", ErrForbidden)
	}
	goal, err := to.goal(s)
	if err != nil {
		return Route{}, err
	}
	found, err := path.Find(ctx, s.World, s.Body.Pos, goal, PathOptions(s, options))
	route := Route{Complete: found.Outcome == path.Complete, End: found.End().Pos(), outcome: found.Outcome}
	for i, step := range found.Steps[1:] {
		route.Length += step.Feet.Distance(found.Steps[i].Feet)
	}
	route.Seconds = found.TicksAt(usualPace(s)) * client.TickLength.Seconds()
	return route, err
}
