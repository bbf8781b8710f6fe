package travel_test

import (
	"context"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func onSmallFlat(t *testing.T, version string, test func(t *testing.T, r *bottest.Rig)) {
	t.Helper()
	bottest.Run(t, bottest.Config{Flat: true, Version: version, Properties: map[string]string{"view-distance": "3", "difficulty": "peaceful"}}, test)
}

// lightPortal puts a frame on the ground, and has the bot light it. corner is the lowest of the frame.
func lightPortal(r *bottest.Rig, corner cube.Pos) {
	r.Command("fill %v %v obsidian", corner, corner.Offset(3, 4, 0))
	r.Command("fill %v %v air", corner.Offset(1, 1, 0), corner.Offset(2, 3, 0))
	bottest.StockUp(r, "flint_and_steel")
	r.Command("tp %s %v", bottest.Name, corner.Offset(1, 1, 0))
	r.Step(5)
	r.Call("use", bottest.XYZ(corner.Offset(1, 0, 0), `"item":"flint_and_steel"`), "nether_portal")
	r.Command("tp %s %v", bottest.Name, r.Origin)
	r.Step(25)
}

func expectIn(t *testing.T, r *bottest.Rig, dimension string) {
	t.Helper()
	if got := r.Player().Dimension; got != dimension {
		t.Fatalf("the server has the bot in %s, want %s", got, dimension)
	}
}

func TestThroughAPortalAndBack(t *testing.T) {
	for version, mode := range map[string]string{"1.21.1": "creative", "26.1": "survival"} {
		t.Run(version, func(t *testing.T) {
			onSmallFlat(t, version, func(t *testing.T, r *bottest.Rig) {
				r.Command("gamemode %s %s", mode, bottest.Name)
				r.Fails("move_to_position", `{"dimension":"nether"}`, "no lit portal")
				r.Fails("move_to_position", `{"dimension":"end"}`, "only between overworld and the_nether")
				r.Call("remember", `{"name":"home"}`)
				r.Command("gamemode survival %s", bottest.Name)
				lightPortal(r, r.At(-1, 0, 6))
				r.Command("gamemode %s %s", mode, bottest.Name)
				r.Call("move_to_position", bottest.XYZ(r.At(0, 0, 12)))
				expectIn(t, r, "overworld")

				r.Call("move_to_position", `{"dimension":"Nether","x":10,"z":-10}`, "in the_nether")
				expectIn(t, r, "the_nether")
				r.Call("move_to_position", `{"place":"home"}`, "in overworld")
				r.Call("move_to_position", `{"dimension":"minecraft:the_nether"}`)
				r.Step(200)
				expectIn(t, r, "the_nether")
				r.Call("move_to_position", `{"dimension":"overworld"}`)
				if pos := r.Player().Pos; pos.Distance(r.At(0, 0, 6).Floor()) > 3 {
					t.Errorf("the bot came out at %v, not of the portal that it went into", pos)
				}

				// Out of view, the portal is only remembered.
				r.Call("move_to_position", bottest.XYZ(r.At(90, 0, 0)))
				r.Command("setblock %v air", r.At(-1, 2, 6))
				bottest.ExpectBlock(t, r, r.At(1, 3, 6), "air")
				r.Fails("move_to_position", `{"dimension":"nether"}`, "no longer lit")
				r.Fails("move_to_position", `{"dimension":"nether"}`, "no lit portal")
			})
		})
	}
}

func TestFollowsIntoAnotherDimension(t *testing.T) {
	onSmallFlat(t, "", func(t *testing.T, r *bottest.Rig) {
		lightPortal(r, r.At(-1, 0, 6))
		_, err := r.Fleet.Spawn(t.Context(), r.Caller(), "Ann")
		testkit.Check(t, err)
		r.Command("execute in the_nether run tp Ann 12 64 12")
		r.Step(20)
		come := func(a *action.Actor) error {
			_, err := travel.Follow(a, "Ann", travel.FollowOptions{Distance: 2, UntilNear: true, Locate: func(_ context.Context, name string) (string, cube.Vec, error) {
				return r.Server.Player(name).Dimension, r.Server.Player(name).Pos, nil
			}})
			return err
		}
		r.Permissions.SightOnly = true
		testkit.Fails(t, r.Do(come), "out of the bot's view")
		r.Permissions.SightOnly = false
		testkit.Check(t, r.Do(come))
		expectIn(t, r, "the_nether")

		// With nobody to ask, it still goes after a player whom it saw step into a portal.
		r.Call("move_to_position", `{"bot":"Ann","x":5,"z":5}`)
		go func() { _, _ = r.Try("move_to_position", `{"bot":"Ann","dimension":"overworld"}`) }()
		r.Call("follow", `{"target":"Ann","duration":40000}`)
		expectIn(t, r, "overworld")
	})
}
