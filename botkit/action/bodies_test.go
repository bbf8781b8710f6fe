package action_test

import (
	"context"
	"errors"
	"testing"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// The click comes at each tick of another's walk through the place.
func TestSomeoneWalkingThroughThePlaceIsNotTakenForProtection(t *testing.T) {
	for name, stranger := range map[string]bool{"a bot of the fleet": false, "a stranger": true} {
		t.Run(name, func(t *testing.T) {
			// Only a stranger, who cannot know of the block, may be set back for walking into it.
			bottest.Run(t, bottest.Config{Flat: true, Faulty: stranger}, func(t *testing.T, r *bottest.Rig) {
				fleet, data, place := r.Fleet, r.Senses().Data, r.At(0, 0, 2)
				if stranger {
					release := func(context.Context, int) (*gamedata.Release, error) { return data, nil }
					fleet = botkit.NewFleet(botkit.Config{Join: join.Options{Address: "sandbox:25565", Dial: r.Dial, Data: release}, MaxBots: 1})
					defer fleet.Close()
				}
				alex, err := fleet.Spawn(t.Context(), r.Caller(), "Alex")
				testkit.Check(t, err)
				bottest.StockUp(r, "stone 64")
				outcomes := map[bool]int{}
				for delay := range 20 {
					r.Command("setblock %v air", place)
					r.Command("tp Alex %v", r.At(-3, 0, 2))
					r.Step(30)
					walked := make(chan error)
					go func() {
						_, err := alex.Do(t.Context(), r.Caller(), func(a *action.Actor) error {
							return action.Walk(a, path.Near{Pos: r.At(3, 0, 2)}, action.WalkOptions{})
						})
						walked <- err
					}()
					r.Step(delay)
					err = r.Do(func(a *action.Actor) error {
						_, err := action.Place(a, place, action.PlaceOptions{Item: data.Items.Named("stone"), InPlace: true})
						return err
					})
					if outcomes[err == nil]++; err != nil && !errors.Is(err, action.ErrInTheWay) {
						t.Errorf("after %d ticks: %v", delay, err)
					}
					testkit.Check(t, <-walked)
				}
				if len(outcomes) != 2 {
					t.Errorf("the walk never met the click: %v", outcomes)
				}
			})
		})
	}
}
