package travel_test

import (
	"context"
	"testing"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestFollowPutsPeopleFirstAndFindsThemOutOfView(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Helper"}`)
		const args = `{"bot":"Steward","duration":1000}`
		r.Call("follow", args, `Followed player "Helper"`)

		// A player of another fleet is a person to this one.
		people := botkit.NewFleet(botkit.Config{Join: join.Options{Address: "sandbox:25565", Dial: r.Dial}})
		defer people.Close()
		_, err := people.Spawn(t.Context(), botkit.Caller{}, "Ann")
		testkit.Check(t, err)
		r.Command("tp Ann %v", r.At(9, 0, 0))
		r.Step(5)
		r.Call("follow", args, `Followed player "Ann"`)

		r.Command("tp Ann %v", r.At(150, 0, 0))
		r.Step(20)
		r.Fails("follow", args, `"Ann" is online, but out of the bot's view`)

		asked := 0
		follow := func(typed string, ticks int) error {
			return r.Do(func(a *action.Actor) error {
				_, err := travel.Follow(a, typed, travel.FollowOptions{Distance: 3, Ticks: ticks, Bots: []string{"Helper"},
					Locate: func(_ context.Context, name string) (string, cube.Vec, error) {
						asked++
						return r.Server.Player(name).Dimension, r.Server.Player(name).Pos, nil
					}})
				return err
			})
		}
		r.Permissions.SightOnly = true
		if err := follow("ann", 100); err == nil || asked > 0 {
			t.Errorf("for a sight-only caller the console was asked %d times, and the error is %v", asked, err)
		}
		r.Permissions.SightOnly = false
		if err := follow("ann", 40); err == nil {
			t.Error("two seconds were enough for 140 blocks")
		}
		testkit.Check(t, follow("player", 700))
		if gap := r.Player().Pos.Distance(r.Server.Player("Ann").Pos); gap > 5 {
			t.Errorf("the bot ended %.0f blocks from Ann", gap)
		}
	})
}
