package bots_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestNamedPlacesNotesAndScripts(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Call("remember", `{"name":"Home"}`, "at "+r.Origin.String())
		r.Call("remember", `{"name":"home","note":"by the river\n`+"```"+`"}`)
		r.Call("remember", bottest.XYZ(r.At(12, 0, 0), `"name":"well"`))
		r.Call("remember", `{"name":"sum","code":"6 * 7"}`)
		r.Call("recall", "", r.Origin.String(), "by the river", `"well"`, "(has a script)")
		r.Call("recall", `{"name":"river"}`, `"home"`)
		r.Call("move_to_position", `{"place":"WELL","range":0}`, "Arrived at "+r.At(12, 0, 0).String())
		r.Call("remember", `{"name":"home"}`, "It was at "+r.Origin.String())
		r.Call("recall", `{"name":"home"}`, "by the river")
		r.Call("run_code", `{"script":"sum"}`, "42")
		r.Call("remember", `{"name":"well","forget":true}`, "Forgot")

		r.Fails("move_to_position", `{"place":"well"}`, "remembers no place")
		r.Fails("move_to_position", `{"place":"hom"}`, "home")
		r.Fails("move_to_position", `{"place":"home","x":1,"z":1}`, "or else place")
		r.Fails("move_to_position", `{"x":1}`, "give x and z")
		r.Fails("remember", `{"name":"a\nb"}`, "one line")
		r.Fails("remember", `{"name":"a","x":1}`, "all of x, y and z")
		r.Fails("run_code", `{"script":"home"}`, "remembers no script")

		r.Command("execute in the_nether run tp Steward 0 130 0")
		r.Until(200, "the nether", func() bool { return r.Senses().Dimension == "the_nether" && r.Senses().Playing })
		r.Call("remember", `{"name":"home"}`)
		r.Call("recall", `{"name":"home"}`, "in the_nether", "in overworld")
		r.Call("run_code", `{"script":"sum"}`, "42")
	})
}

func TestMemoryKeepsProfilesApart(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Call("remember", `{"name":"diamonds","x":5,"y":-62,"z":5,"code":"1"}`)
		r.Profile = &access.Profile{Name: "other", Preset: access.Player}
		r.Fails("run_code", `{"script":"diamonds"}`, "another profile saved")
		r.Profile.Bots.SightOnly = true
		r.Call("remember", `{"name":"mine"}`)
		testkit.Lacks(t, r.Call("recall", "", `"mine"`), "diamonds")
		r.Fails("remember", `{"name":"diamonds","forget":true}`, "another profile")
		r.Profile.Bots = access.BotRules{Names: []string{"Other"}}
		r.Fails("recall", `{"bot":"Steward"}`, "Other")
	})
}

func TestTheBotNotesBedChestsPortalsAndDeaths(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		chest, bed := r.At(3, 0, 0), r.At(-3, 0, 0)
		r.Command(`setblock %v chest{Items:[{Slot:0b,id:"minecraft:iron_ingot",count:9}]}`, chest)
		r.Command("setblock %v red_bed[part=foot,facing=south]", bed)
		r.Command("setblock %v red_bed[part=head,facing=south]", bed.Offset(0, 0, 1))
		r.Call("transfer_items", bottest.XYZ(chest, `"action":"take"`, `"item":"iron_ingot"`, `"count":2`))
		r.Call("use", bottest.XYZ(bed), "Respawn point set") // It is day.
		r.Command("tp Steward %v", r.At(15, 0, 15))
		r.Step(5)
		r.Command("kill Steward")
		r.Step(80)
		r.Call("recall", "", "red_bed at "+bed.String(), "death at "+r.At(15, 0, 15).String())
		r.Call("recall", `{"name":"iron ingots"}`, "chest at "+chest.String(), "7 iron_ingot")
		r.Call("move_to_position", `{"place":"death"}`)
		r.Command("setblock %v air", chest)
		r.Step(5)
		r.Call("recall", `{"name":"chests"}`, "remembers nothing")
	})
}
