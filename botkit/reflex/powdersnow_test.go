package reflex_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/test/bottest"
)

func TestAnIdleBotGetsOutOfPowderSnow(t *testing.T) {
	for name, scene := range map[string]struct {
		radius, bottom, top int
		wear                string
	}{
		"a hole two deep":    {0, -2, -1, ""},
		"a field one deep":   {3, -1, -1, ""},
		"a field two deep":   {4, -2, -1, ""},
		"a field three deep": {2, -3, -1, ""},
		"a drift":            {2, 0, 1, ""},
		"a wide drift":       {8, 0, 2, ""},
		"in leather boots":   {4, -2, -1, "leather_boots"},
	} {
		t.Run(name, func(t *testing.T) {
			bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
				bottest.CheckClicks(t, r)
				if scene.wear != "" {
					bottest.StockUp(r, scene.wear)
					r.Call("equip_item", `{"itemName":"leather_boots","destination":"feet"}`)
				}
				r.Command("fill %v %v powder_snow", r.At(-scene.radius, scene.bottom, -scene.radius), r.At(scene.radius, scene.top, scene.radius))
				r.Command("tp Steward %v", r.At(0, scene.bottom, 0))
				r.Step(700)
				if p := r.Player(); p.Health < 20 || p.Pos.Y < float64(r.Origin.Y) || r.Server.Block(p.Pos.Pos()) != "air" {
					t.Errorf("the bot is at %v in %s, with health %v", p.Pos, r.Server.Block(p.Pos.Pos()), p.Health)
				}
			})
		})
	}
}

func TestPowderSnowFreezesABotThatStaysInIt(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Reflexes: []action.Reflex{}}, func(t *testing.T, r *bottest.Rig) {
		r.Command("gamerule natural_health_regeneration false")
		r.Command("setblock %v powder_snow", r.Origin)
		if r.Step(135); r.Player().Health != 20 {
			t.Errorf("hurt within seven seconds: %v", r.Player().Health)
		}
		if r.Step(205); r.Player().Health != 15 || r.Senses().Body.Stats.Speed > 0.051 {
			t.Errorf("ten seconds later the health is %v, and the speed %v", r.Player().Health, r.Senses().Body.Stats.Speed)
		}
	})
}
