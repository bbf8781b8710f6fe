package travel_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestGuardKeepsMonstersOffAPlayer(t *testing.T) {
	for _, scene := range []struct {
		name, monster string
		x             int
		leastHealth   float32
	}{{"zombie", "zombie", 16, 20}, {"skeleton", "skeleton", 18, 12}, {"creeper after the player", "creeper", 16, 20}, {"creeper after the bot", "creeper", -10, 20}} {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"difficulty": "normal", "view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
				people := botkit.NewFleet(botkit.Config{Join: join.Options{Address: "sandbox:25565", Dial: r.Dial}, Reflexes: []action.Reflex{}})
				defer people.Close()
				_, err := people.Spawn(t.Context(), botkit.Caller{}, "Ann")
				testkit.Check(t, err)
				r.Command("tp Ann %v", r.At(4, 0, 0))
				r.Command("time set midnight")
				r.Command("gamerule natural_health_regeneration false")
				bottest.StockUp(r, "iron_sword")
				r.Step(80)
				r.Command("summon %s %v", scene.monster, r.At(scene.x, 0, 1))
				t.Log(r.Call("follow", `{"target":"Ann","guard":true,"duration":40000}`, "guarded"))
				ann := r.Server.Player("Ann")
				if alive, gap := bottest.CountAlive(r, scene.monster), ann.Pos.Distance(r.Player().Pos); alive > 0 || ann.Health < scene.leastHealth || gap > 5 {
					t.Errorf("%d are alive, Ann has %v health, and the bot is %.0f blocks from her", alive, ann.Health, gap)
				}
			})
		})
	}
}

func TestGuardReportsWhatItKillsInSelfDefence(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "3"}}, func(t *testing.T, r *bottest.Rig) {
		r.Command("summon cow %v {NoAI:1b}", r.At(2, 0, 0))
		bottest.StockUp(r, "iron_sword")
		r.Step(80)
		r.Command("summon husk %v", r.At(-8, 0, 0))
		r.Command("summon husk %v", r.At(-8, 0, 2))
		r.Call("follow", `{"target":"cow","guard":true,"duration":30000}`, "killed 2 husk")
	})
}
