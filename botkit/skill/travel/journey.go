package travel

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Journey is a way to a place in any dimension.
type Journey struct {
	// Dimension is an id, or empty for the bot's own.
	Dimension string
	// To is nil if anywhere in that dimension will do.
	To *action.Destination
	// Ride is "boat" for one that the bot carries, an entity's number, "horse" for the one last named so, or empty.
	Ride string
	action.WalkOptions
}

// Go makes the journey. What a vehicle cannot cover, the bot walks. An error also tells what the Trip does.
func Go(a *action.Actor, j Journey) (Trip, error) {
	var trip Trip
	from := a.Dimension
	err := trip.carryOut(a, j)
	if err != nil && a.Dimension != from {
		trip.add("The bot is in %s now.", a.Dimension)
	}
	if err != nil && len(trip) > 0 {
		err = fmt.Errorf("%w (%s)", err, strings.Join(trip, " "))
	}
	return trip, err
}

func (t *Trip) carryOut(a *action.Actor, j Journey) error {
	clock, crosses := startClock(a, j.WalkOptions), j.Dimension != "" && j.Dimension != a.Dimension
	if j.Ride != "" && (crosses || j.To == nil) {
		return errors.New("the bot rides only to a place in its own dimension; go through the portal first")
	}
	if err := a.May(action.Moving); err != nil {
		return err
	}
	var goal *cube.Vec
	if j.To != nil {
		goal = &cube.Vec{X: j.To.X, Z: j.To.Z}
	}
	if j.Ride != "" {
		if err := j.To.Check(a.Senses); err != nil {
			return err
		}
		if arrived, err := t.ride(a, j.Ride, *j.To, clock); arrived || err != nil {
			return err
		}
	} else if seat, seated := a.Entity(a.Vehicle); seated && seat.UUID == ownVehicles(a).boat {
		if err := t.leave(a, seat); err != nil {
			return err
		}
	}
	if crosses {
		if err := ToDimension(a, j.Dimension, goal, clock.left()); err != nil {
			return err
		}
	}
	if j.To == nil {
		return a.Sync()
	}
	return action.MoveTo(a, *j.To, clock.left())
}
