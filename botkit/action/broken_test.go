package action_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestAWalkListsWhatItBrokeEvenIfItFails(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v stone", r.At(-9, 0, -9), r.At(9, 4, 9))
		r.Command("fill %v %v air", r.At(0, 0, 0), r.At(0, 1, 0))
		bottest.StockUp(r, "iron_pickaxe")
		r.Call("move_to_position", bottest.XYZ(r.At(2, 0, 0), `"dig":true,"range":0`), "Broke 4 stone at (1, -59, 0), (1, -60, 0), (2, -59, 0), (2, -60, 0).")
		r.Fails("move_to_position", bottest.XYZ(r.At(8, 0, 0), `"dig":true,"range":0,"timeoutMs":1500`), "out of time", "Broke ", " stone at (3, -59, 0)")
	})
}

func TestADigListsWhatWentWithTheBlock(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v dirt", r.At(2, 0, 0))
		r.Command("setblock %v torch", r.At(2, 1, 0))
		r.Call("dig_block", bottest.XYZ(r.At(2, 0, 0)), "Broke 1 dirt at (2, -60, 0); 1 torch at (2, -59, 0).")
	})
}

func TestABlockThatGoesDuringADigIsNotClaimed(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v oak_log", r.At(2, 0, 0))
		began := r.Server.Ticks()
		r.EachTick(func() {
			if r.Server.Ticks() == began+30 {
				r.Server.Command("setblock 2 -60 0 air")
			}
		})
		if text := r.Call("dig_block", bottest.XYZ(r.At(2, 0, 0)), "not by the bot"); strings.Contains(text, "Broke") {
			t.Error(text)
		}
	})
}

func TestADigStoppedAtAnyMomentListsTheBlockIfItBreaks(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		pos, breaks := r.At(2, 0, 0), 0
		for ticks := 12; ticks < 22; ticks++ {
			r.Command("setblock %v dirt", pos)
			ctx, stop := context.WithCancel(t.Context())
			go func() { _, _ = r.Invoke(ctx, "dig_block", bottest.XYZ(pos), nil) }()
			r.Step(ticks)
			stop()
			r.Step(20)
			broke, report := r.Server.Block(pos) == "air", r.Bot.LastJob().Status().Report
			if broke != (len(report.Broke) == 1) {
				t.Errorf("stopped after %d ticks, the server has %s, and the report is: %v", ticks, r.Server.Block(pos), report)
			}
			if broke {
				breaks++
			}
		}
		if breaks == 0 || breaks == 10 {
			t.Errorf("%d of 10 digs broke the block, so the stops missed the moment", breaks)
		}
	})
}
