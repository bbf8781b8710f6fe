package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestNothingIsClickedThroughAWall(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		clicks, chest := bottest.CheckClicks(t, r), r.At(3, 0, 0)
		r.Command("fill %v %v glass", r.At(2, 0, -2), r.At(6, 3, 2))
		r.Command("fill %v %v air", r.At(3, 0, -1), r.At(5, 2, 1))
		r.Command("setblock %v chest", chest)
		bottest.StockUp(r, "dirt")
		r.Fails("transfer_items", bottest.XYZ(chest, `"action":"list"`), "hidden from the bot's eyes, behind the glass")
		r.Fails("use", bottest.XYZ(chest), "behind the glass")
		r.Fails("dig_block", bottest.XYZ(chest), "behind the glass")
		r.Fails("place_block", bottest.XYZ(r.At(3, 0, 1), `"item":"dirt"`), "hidden from the bot's eyes")
		if *clicks != 0 {
			t.Errorf("the bot clicked %d times", *clicks)
		}
		// With a doorway on the far side, it goes round.
		r.Command("fill %v %v air", r.At(6, 0, 0), r.At(6, 1, 0))
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"list"`), "holds")
		r.Call("place_block", bottest.XYZ(r.At(3, 0, 1), `"item":"dirt"`))
	})
}

func TestTheBotJumpsToSeeTheTopOfAWall(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.CheckClicks(t, r)
		bottest.StockUp(r, "stone 4")
		for y := range 3 {
			r.Call("place_block", bottest.XYZ(r.At(2, y, 0), `"item":"stone"`))
		}
		r.Fails("place_block", bottest.XYZ(r.At(2, 3, 0), `"item":"stone"`), "use build")
	})
}

func TestABuriedBlockIsUncoveredFirst(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.CheckClicks(t, r)
		r.Call("dig_block", bottest.XYZ(r.At(0, -2, 0)), "Dug dirt at (0, -62, 0)", "grass_block")
	})
}

func TestWalksClickOnlyWhatTheyLookAt(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		clicks := bottest.CheckClicks(t, r)
		r.Command("fill %v %v stone", r.At(6, 0, -9), r.At(14, 9, 9))
		bottest.StockUp(r, "dirt 64", "iron_pickaxe")
		for _, goal := range [][3]int{{0, 5, 0}, {0, 5, 6}, {10, 2, 0}, {12, 10, 0}} {
			r.Call("move_to_position", bottest.XYZ(r.At(goal[0], goal[1], goal[2]), `"dig":true,"bridge":true,"range":0`))
		}
		if *clicks < 20 {
			t.Errorf("only %d clicks", *clicks)
		}
	})
}
