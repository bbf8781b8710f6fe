package action_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// walkTheFork walks from between two corridors to a room behind them, to which
// only the one at z = open leads, if any. It returns the blocks passed.
func walkTheFork(t *testing.T, open int, args ...string) (trail []cube.Pos, err error) {
	bottest.Run(t, bottest.Config{Flat: true}, func(_ *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Command("fill %v %v bedrock", r.At(-1, -1, -7), r.At(15, 2, 7))
		for _, passage := range [][4]int{{0, -6, 0, 6}, {0, -6, 12, -6}, {0, 6, 12, 6}, {14, -6, 14, 6}} {
			r.Command("fill %v %v air", r.At(passage[0], 0, passage[1]), r.At(passage[2], 1, passage[3]))
		}
		r.Command("fill %v %v air", r.At(13, 0, open), r.At(13, 1, open))
		r.Command("tp Steward %v", r.Origin)
		var mu sync.Mutex
		r.EachTick(func() {
			mu.Lock()
			defer mu.Unlock()
			trail = append(trail, r.Player().Pos.Pos())
		})
		_, err = r.Try("move_to_position", bottest.XYZ(r.At(14, 0, 0), args...))
		r.EachTick(nil)
	})
	return slices.Compact(trail), err
}

func TestSightOnlyWalkDoesNotKnowWhatIsRoundTheCorner(t *testing.T) {
	const toTheCorner = 6
	for _, args := range [][]string{nil, {`"dig":true`}} {
		sealed, err := walkTheFork(t, 0, args...)
		testkit.Fails(t, err, "no path")
		for _, open := range []int{-6, 6} {
			trail, err := walkTheFork(t, open, args...)
			testkit.Check(t, err)
			if len(sealed) < toTheCorner || !slices.Equal(trail[:toTheCorner], sealed[:toTheCorner]) {
				t.Errorf("with the way at z=%d the bot set out by %v, and with none by %v", open, trail, sealed)
			}
		}
	}
}

func TestSightOnlyWalksFarAndFindsADoorAtTheBack(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 5}, func(_ *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Call("move_to_position", fmt.Sprintf(`{"x":%d,"z":%d}`, r.Origin.X+150, r.Origin.Z))
	})
	bottest.OnFlat(t, func(_ *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Command("fill %v %v stone_bricks hollow", r.At(4, -1, -8), r.At(20, 3, 8))
		r.Command("setblock %v oak_door[facing=west]", r.At(20, 0, 0))
		r.Command("setblock %v oak_door[facing=west,half=upper]", r.At(20, 1, 0))
		r.Call("move_to_position", bottest.XYZ(r.At(6, 0, 0), `"range":0`))
	})
}

func TestSightOnlyCannotTellThatAHiddenBlockHasChanged(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		pos := r.At(4, 0, 0)
		r.Command("setblock %v stone", pos)
		r.Command("give Steward dirt")
		r.Profile.Tools = map[string]bool{"move_to_position": false}
		r.Call("get_block_info", bottest.XYZ(pos), "stone")
		r.Command("fill %v %v bricks outline", pos.Offset(-1, -1, -1), pos.Offset(1, 1, 1))
		ask := func() string {
			plan := fmt.Sprintf(`{"dryRun":true,"shapes":[{"block":"stone","from":[%d,%d,%d]}]}`, pos.X, pos.Y, pos.Z)
			return r.Call("build", plan) + r.Fails("place_block", bottest.XYZ(pos, `"item":"dirt"`)).Error()
		}
		before := ask()
		r.Command("setblock %v chest", pos)
		if after := ask(); after != before {
			t.Errorf("before the change: %s\nafter: %s", before, after)
		}
	})
}

func TestSightOnlyWalkComesBackFromAHopelessSearch(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 1}, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Fails("move_to_position", bottest.XYZ(r.At(0, 20, 0)), "no path")
		if away := r.Player().Pos.Distance(r.Origin.Vec()); away > 12 {
			t.Errorf("the bot ended %.0f blocks away", away)
		}
	})
}

func TestSightOnlyWalkSoonGivesUpAHopelessPlace(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 3}, func(t *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		r.Command("fill %v %v stone_bricks hollow", r.At(-12, -1, -3), r.At(-6, 3, 3))
		for _, c := range []struct {
			goal cube.Pos
			why  string
		}{{r.At(-9, 0, 0), "no path"}, {r.At(6, -20, 0), "underground"}, {r.At(6, 25, 0), "in mid-air"}} {
			r.Command("tp Steward %v", r.Origin)
			r.Step(20)
			began := r.Server.Ticks()
			r.Fails("move_to_position", bottest.XYZ(c.goal), c.why)
			if took := r.Server.Ticks() - began; took > 20*20 {
				t.Errorf("%s: the search took %d ticks", c.why, took)
			}
		}
	})
}

func TestSightOnlyFindsItsWayIntoAndOutOfItsOwnMine(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy on one core")
	}
	bottest.Run(t, bottest.Config{Seed: 4}, func(_ *testing.T, r *bottest.Rig) {
		r.Profile.Bots.SightOnly = true
		bottest.StockUp(r, "diamond_pickaxe", "diamond_shovel", "bread 16")
		bottom := r.At(0, -24, 0)
		for _, turn := range []cube.Pos{r.At(50, -22, 0), r.At(50, -24, 14), bottom} {
			r.Call("move_to_position", bottest.XYZ(turn, `"dig":true`))
		}
		r.Call("move_to_position", bottest.XYZ(r.Origin))
		r.Call("move_to_position", bottest.XYZ(bottom))
	})
}
