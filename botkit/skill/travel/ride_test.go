package travel_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func onBothReleases(t *testing.T, test func(t *testing.T, r *bottest.Rig)) {
	for _, version := range []string{"1.21.1", "26.1"} {
		t.Run(version, func(t *testing.T) { onSmallFlat(t, version, test) })
	}
}

// expectTopSpeed checks, in the server's positions, the blocks a second that the bot reaches during move.
func expectTopSpeed(t *testing.T, r *bottest.Rig, want float64, move func()) {
	t.Helper()
	track := make(chan cube.Vec, 10_000)
	r.EachTick(func() { track <- r.Player().Pos })
	move()
	r.EachTick(nil)
	var points []cube.Vec
	top := 0.0
	for len(track) > 0 {
		if points = append(points, <-track); len(points) > 20 {
			top = max(top, points[len(points)-1].Sub(points[len(points)-21]).Flat().Len())
		}
	}
	if top < want*0.98 || top > want*1.02 {
		t.Errorf("the top speed was %.2f blocks a second, want %.2f", top, want)
	}
}

func TestCrossesALakeByBoat(t *testing.T) {
	onBothReleases(t, func(t *testing.T, r *bottest.Rig) {
		across := bottest.XYZ(r.At(104, 0, 0), `"ride":"boat"`)
		r.Fails("move_to_position", across, "carries no boat")
		bottest.StockUp(r, "birch_boat")
		r.Fails("move_to_position", across, "no open water")
		r.Command("fill %v %v water", r.At(4, -2, -10), r.At(100, -1, 10))
		r.Command("fill %v %v stone", r.At(20, -2, -10), r.At(22, 0, 5))
		r.Command("fill %v %v stone", r.At(30, -2, -5), r.At(32, 0, 10))
		// A boat gains 0.04 a tick and keeps 0.9 of its speed.
		expectTopSpeed(t, r, 8, func() { r.Call("move_to_position", across, "Rode", "Took the boat back") })
		bottest.CheckCarries(t, r, map[string]int{"birch_boat": 1})

		r.Call("move_to_position", bottest.XYZ(r.At(80, 0, 3), `"ride":"boat"`), "still sits in it")
		r.Step(200)
		testkit.Check(t, r.Do(func(a *action.Actor) error {
			boat := a.Vehicle
			return errors.Join(action.Alight(a), a.Wait(20), action.Board(a, boat))
		}))
		r.Call("move_to_position", bottest.XYZ(r.At(80, 0, 14)), "Took the boat back")
		bottest.CheckCarries(t, r, map[string]int{"birch_boat": 1})
	})
}

func TestRidesOnlyTheHorseThatIsNamed(t *testing.T) {
	onBothReleases(t, func(t *testing.T, r *bottest.Rig) {
		summon := func(pos cube.Pos, data string) string {
			r.Command("summon horse %v %s", pos, data)
			r.Step(5)
			entities := r.Server.Entities()
			return fmt.Sprintf(`"ride":"#%d"`, entities[len(entities)-1].ID)
		}
		far := r.At(90, 0, 0)
		r.Fails("move_to_position", bottest.XYZ(far, summon(r.At(0, 0, -4), "{NoAI:1b}")), "tame and saddled")
		horse := summon(r.At(0, 0, 4), `{Tame:1b,SaddleItem:{id:"saddle"}}`)
		r.Fails("move_to_position", bottest.XYZ(far, `"ride":"horse"`), "somebody's", "horse #")
		r.Command("fill %v %v stone", r.At(10, 0, -40), r.At(14, 0, 40))
		r.Command("fill %v %v oak_fence", r.At(20, 0, -8), r.At(20, 0, 8))
		r.Command("fill %v %v lava", r.At(30, -1, -6), r.At(33, -1, 12))
		// The attribute 0.225, times 0.98 for the key, against the ground's drag of 0.546.
		expectTopSpeed(t, r, 9.71, func() { r.Call("move_to_position", bottest.XYZ(far, horse), "Rode horse", "Left horse") })
		r.Call("move_to_position", bottest.XYZ(r.At(0, 0, 8), `"ride":"horse"`), "Rode horse")
		if health := r.Player().Health; health < 20 {
			t.Errorf("the bot's health is %v", health)
		}
	})
}

func TestRidesOnAfterAFight(t *testing.T) {
	config := bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3", "spawn-monsters": "false"}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		r.Command("time set midnight")
		r.Command("summon horse %v {Tame:1b,SaddleItem:{}}", r.At(0, 0, 3))
		r.Step(5)
		entities := r.Server.Entities()
		bottest.StockUp(r, "iron_sword")
		r.Command("summon zombie %v", r.At(22, 0, 3))
		r.Call("move_to_position", bottest.XYZ(r.At(70, 0, 3), fmt.Sprintf(`"ride":"%d"`, entities[len(entities)-1].ID)), "Left horse")
		for _, e := range r.Server.Entities() {
			if e.Kind == "horse" && (e.Pos.Distance(r.At(70, 0, 3).Floor()) > 4 || e.Health < 20) {
				t.Errorf("the horse is at %v, with health %v", e.Pos, e.Health)
			}
		}
	})
}

func TestTheSandboxSendsBackABoatThatMovesWrongly(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Faulty: true, Properties: map[string]string{"view-distance": "2"}}, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon oak_boat %v", r.At(2, 0, 0))
		r.Command("fill %v %v stone", r.At(4, 0, -2), r.At(4, 2, 2))
		r.Step(5)
		entities := r.Server.Entities()
		testkit.Check(t, r.Do(func(a *action.Actor) error {
			if err := action.Board(a, entities[len(entities)-1].ID); err != nil {
				return err
			}
			a.Send(&proto.MoveVehicle{Pos: r.At(7, 0, 0).Floor()})
			a.Send(&proto.MoveVehicle{Pos: r.At(-20, 0, 0).Floor()})
			return a.Wait(5)
		}))
		testkit.Contains(t, fmt.Sprint(r.Server.Faults()), "vehicle moved wrongly", "vehicle moved too quickly")
		if pos := r.Player().Pos; pos.Distance(r.At(2, 0, 0).Floor()) > 1 {
			t.Errorf("the boat got to %v", pos)
		}
	})
}
