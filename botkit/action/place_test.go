package action_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestPlaceSetsOrientation(t *testing.T) {
	wanted := []string{"oak_log[axis=x]", "oak_log[axis=y]", "oak_log[axis=z]", "stone_slab[type=top]", "stone_slab[type=bottom]", "stone_slab[type=double]"}
	for _, facing := range []string{"north", "south", "west", "east"} {
		for _, pattern := range []string{
			"oak_stairs[facing=%s,half=top]", "oak_stairs[facing=%s,half=bottom]", "oak_trapdoor[facing=%s,half=top]", "furnace[facing=%s]",
			"chest[facing=%s]", "oak_fence_gate[facing=%s]", "ladder[facing=%s]", "torch[facing=%s]", "lever[face=wall,facing=%s]",
			"stone_button[face=floor,facing=%s]", "barrel[facing=%s]", "oak_door[facing=%s,hinge=left]", "oak_door[facing=%s,hinge=right]",
		} {
			wanted = append(wanted, fmt.Sprintf(pattern, facing))
		}
	}
	wanted = append(wanted, "barrel[facing=up]")
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("gamemode creative Steward")
		hole := r.At(3, -1, 0) // It has a block on five sides.
		for _, block := range wanted {
			r.Command("fill %v %v air", hole, hole.Side(cube.Up))
			if _, err := r.Try("place_block", bottest.XYZ(hole, fmt.Sprintf(`"item":%q`, block))); err != nil {
				t.Errorf("%s: %v", block, err)
				continue
			}
			senses := r.Senses()
			options, err := action.ParsePlacement(senses, block, nil)
			testkit.Check(t, err)
			for name, value := range options.Properties {
				testkit.Contains(t, r.Server.Block(hole), name+"="+value)
			}
		}
		// A barrel faces whoever places it, so one that faces down takes a look from below.
		r.Command("fill %v %v air", hole, hole.Side(cube.Up))
		r.Fails("place_block", bottest.XYZ(hole, `"item":"barrel[facing=down]"`), "hidden from the bot's eyes")
		r.Command("setblock %v stone", r.At(8, 4, 0))
		r.Call("place_block", bottest.XYZ(r.At(8, 3, 0), `"item":"barrel[facing=down]"`), "facing=down")
	})
}

func TestPlacesTheItemThatWasAskedFor(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Fails("place_block", bottest.XYZ(r.At(2, 0, 0)), "holds nothing")
		r.Command("give Steward dirt 640")
		r.Command("give Steward cobblestone 1")
		r.Command("give Steward stone_pickaxe")
		r.Command("give Steward oak_slab 3")
		r.Call("place_block", bottest.XYZ(r.At(2, 0, 0), `"item":"Minecraft:Cobblestone"`), "-1 cobblestone")
		bottest.ExpectBlock(t, r, r.At(2, 0, 0), "cobblestone")
		r.Fails("place_block", bottest.XYZ(r.At(2, 1, 0), `"item":"cobblestone"`), "has no cobblestone")
		r.Fails("place_block", bottest.XYZ(r.At(2, 1, 0), `"item":"stone"`), "has no stone")
		r.Fails("place_block", bottest.XYZ(r.At(2, 1, 0), `"item":"stone_pickaxe"`), "not a block")
		r.Fails("place_block", bottest.XYZ(r.At(2, 1, 0), `"item":"dirt"`, `"facing":"east"`), "does not decide")
		r.Fails("place_block", bottest.XYZ(r.At(2, 1, 0), `"item":"furnace"`, `"facing":"up"`), "must be one of north")
		r.Call("place_block", bottest.XYZ(r.At(3, 0, 0), `"item":"oak_slab"`, `"half":"top"`), "type=top")
		// Clicking the slab beside it in the lower half would double that one.
		r.Call("place_block", bottest.XYZ(r.At(4, 0, 0), `"item":"oak_slab"`, `"faceDirection":"west"`), "-1 oak_slab")
		testkit.Contains(t, r.Server.Block(r.At(3, 0, 0)), "type=top")
	})
}

func TestPlaceSaysWhatIsInTheWay(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward stone 5")
		r.Command("give Steward oak_door")
		r.Command("give Steward poppy")
		r.Command("summon cow %v {NoAI:1b}", r.At(2, 0, 0))
		r.Command("setblock %v glass", r.At(0, 1, 3))
		began := r.Server.Ticks()
		if err := r.Fails("place_block", bottest.XYZ(r.At(2, 0, 0), `"item":"stone"`), "cow #", "in the way"); !errors.Is(err, action.ErrInTheWay) {
			t.Errorf("%#v", err)
		}
		r.Fails("place_block", bottest.XYZ(r.At(1, -1, 0), `"item":"stone"`), "grass_block is already at")
		r.Fails("place_block", bottest.XYZ(r.At(-2, 2, 0), `"item":"stone"`), "nothing to place it against")
		r.Fails("place_block", bottest.XYZ(r.At(0, 0, 3), `"item":"oak_door"`), "needs room", "glass")
		r.Fails("place_block", bottest.XYZ(r.At(0, 2, 3), `"item":"poppy"`), "cannot stand on")
		if took := r.Server.Ticks() - began; took > 25 {
			t.Errorf("five failures took %d ticks", took)
		}
	})
}

func TestPlaceInAwkwardSpots(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward stone 9")
		r.Command("give Steward sand")
		r.Command("setblock %v chest", r.At(2, 0, 0))
		r.Command("setblock %v short_grass", r.At(0, 0, 2))
		r.Command("setblock %v water", r.At(-2, -1, 0))
		// On a chest, in grass, in water, and where the bot stands.
		for _, pos := range []cube.Pos{r.At(2, 1, 0), r.At(0, 0, 2), r.At(-2, -1, 0), r.Origin} {
			r.Call("place_block", bottest.XYZ(pos, `"item":"stone"`), "-1 stone")
			bottest.ExpectBlock(t, r, pos, "stone")
		}
		if window := r.Player().Window; window != 0 {
			t.Errorf("window %d is open", window)
		}
		r.Fails("place_block", bottest.XYZ(r.At(3, 1, 0), `"item":"sand"`), "would fall", "Inventory unchanged")
	})
}

func TestPlacingWhileSlidingNeverMovesIntoTheBlock(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward oak_planks 64")
		for ticks := 4; ticks < 24; ticks++ { // Each stops at another distance from the next block.
			r.Command("tp Steward %v 0 0", r.At(2*ticks, 0, 0))
			r.Step(20)
			err := r.Do(func(a *action.Actor) error {
				for range ticks {
					a.Input.Forward, a.Input.Sprint = true, true
					if err := a.Tick(); err != nil {
						return err
					}
				}
				options, _ := action.ParsePlacement(a.Senses, "planks", nil)
				options.InPlace = true
				_, err := action.Place(a, a.Body.Pos.Add(cube.Vec{Z: 1.3}).Pos(), options)
				return err
			})
			if !errors.Is(err, action.ErrInTheWay) {
				testkit.Check(t, err)
			}
		}
	})
}

func TestPlacingBesideSpawnProtectionClicksOutsideIt(t *testing.T) {
	config := bottest.Config{Flat: true, Hooks: botkit.Hooks{SpawnProtection: func(string) int { return 16 }}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		r.StartAt(r.Origin)
		r.Command("give Steward dirt")
		// The place is just outside, in the air, and the block that faces the bot is just inside.
		pos := r.At(17, 1, 0)
		r.Command("setblock %v stone", pos.Side(cube.West))
		r.Command("setblock %v stone", pos.Side(cube.North))
		r.Command("tp Steward %v", r.At(20, 0, 1))
		r.Step(110)
		r.Call("place_block", bottest.XYZ(pos, `"item":"dirt"`), "Placed dirt")
	})
}
