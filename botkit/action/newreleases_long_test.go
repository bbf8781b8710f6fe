//go:build long

package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/reportstest"
)

func TestHandsAndReflexesOnReleasesWithoutTables(t *testing.T) {
	for protocol := gamedata.NewestEmbedded + 1; protocol <= gamedata.NewestKnown; protocol++ {
		bottest.Run(t, bottest.Config{Flat: true, Release: reportstest.Release(t, protocol)}, func(t *testing.T, r *bottest.Rig) {
			r.Command("give Steward bread")
			r.Command("summon cow %v", r.At(6, 0, 0))
			r.Call("attack", `{"entity":"cow"}`, "Killed cow")
			r.Command("sandbox food Steward 15")
			r.Call("use", `{"item":"bread"}`, "food is 20")
			r.Command("kill Steward")
			r.Step(20)
			r.Call("dig_block", bottest.XYZ(r.At(-3, -1, 0)), "+1 dirt")
			r.Call("place_block", bottest.XYZ(r.At(-6, 0, 0), `"item":"dirt"`), "-1 dirt")
			r.Call("send_chat", say("hello"), "Sent")
		})
	}
}
