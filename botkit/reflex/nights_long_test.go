//go:build long

package reflex_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	nightStarts    = flag.Int("nights.starts", 1, "how many starts are played in each world")
	nightFirstSeed = flag.Int64("nights.first", 1, "the first start's seed")
)

// realWorlds gives the corners of the land in each.
var realWorlds = []struct {
	name      string
	low, high cube.Pos
}{
	{"forest-1.18.1", cube.Pos{X: -208, Z: -208}, cube.Pos{X: 191, Z: 191}},
	{"jungle-1.21", cube.Pos{}, cube.Pos{X: 191, Z: 239}},
	{"snowy-1.21.11", cube.Pos{X: -64}, cube.Pos{X: 1183, Z: 623}},
	{"ocean-1.18", cube.Pos{X: 512, Z: 192}, cube.Pos{X: 783, Z: 511}},
	{"built-1.20.5", cube.Pos{X: -288, Z: -240}, cube.Pos{X: 303, Z: 415}},
}

func TestThreeNightsIdleInTheOpen(t *testing.T) {
	passed, played := 0, 0
	for _, world := range realWorlds {
		t.Run(world.name, func(t *testing.T) {
			dir := filepath.Join(testkit.Root(t), "..", "shared", "data", "worlds", world.name)
			if _, err := os.Stat(dir); err != nil {
				t.Skip("the real worlds are not here:", err)
			}
			before := passed
			for seed := *nightFirstSeed; seed < *nightFirstSeed+int64(*nightStarts); seed++ {
				properties := map[string]string{"difficulty": "normal", "spawn-monsters": "true", "spawn-animals": "true", "view-distance": "8"}
				bottest.Run(t, bottest.Config{Terrain: dir, Seed: seed, Properties: properties}, func(t *testing.T, r *bottest.Rig) {
					if played++; lastsThreeNights(t, r, seed, randomOpenGround(t, r, seed, world.low, world.high)) {
						passed++
					}
				})
			}
			t.Logf("%d of %d", passed-before, *nightStarts)
		})
	}
	// One loss is allowed in a run that is too small to tell a rate.
	if t.Logf("%d of %d in all", passed, played); 100*passed < 90*played && played-passed > 1 {
		t.Error("fewer than 90% ended alive and within 32 blocks")
	}
}

// randomOpenGround returns a place on dry, natural ground with nothing but leaves above it.
func randomOpenGround(t *testing.T, r *bottest.Rig, seed int64, low, high cube.Pos) cube.Pos {
	random, data := rand.New(rand.NewPCG(uint64(seed), 0)), r.Server.Release()
	for range 10_000 {
		pos := low.Offset(random.IntN(high.X-low.X+1), 0, random.IntN(high.Z-low.Z+1))
		view := r.Server.View(pos.Box())
		top, _ := view.Highest(pos.X, pos.Z, func(s gamedata.State) bool {
			return data.Flags(s).Has(gamedata.Water|gamedata.Lava|gamedata.Hurts) || !data.Flags(s).Has(gamedata.Passable|gamedata.Leaves)
		})
		ground, feet := data.Block(view.Block(top)), top.Side(cube.Up)
		if ground.Origin == gamedata.Ground && !strings.HasSuffix(ground.Name, "ice") && path.SafeToStand(view, feet) {
			return feet
		}
	}
	t.Fatal("found no open ground")
	return low
}

// lastsThreeNights leaves the bot alone from one morning to the third after it.
func lastsThreeNights(t *testing.T, r *bottest.Rig, seed int64, start cube.Pos) bool {
	const day, step = 24_000, 100
	r.Call("spawn_bot", `{"name":"Owner"}`)
	r.Command("op Owner") // Spawn protection needs an operator.
	r.Call("remove_bot", `{"name":"Owner"}`)
	r.Command("tp Steward %v", start)
	r.Command("time set day")
	bottest.StockUp(r, "stone_sword", "stone_pickaxe", "stone_axe", "stone_shovel")
	var events []string
	for tick, cursor := 0, r.Bot.Events.Cursor(); tick < 3*day; tick += step {
		r.Step(step)
		for _, event := range r.Bot.Events.Since(cursor) {
			if cursor, events = event.Cursor, append(events, event.Text); strings.Contains(event.Text, "died at") {
				t.Logf("seed %d from %v, after %d ticks: %s", seed, start, tick, strings.Join(events[max(len(events)-6, 0):], "; "))
				return false
			} else if strings.HasPrefix(event.Text, "could not") {
				t.Logf("seed %d: %s", seed, event.Text)
			}
		}
	}
	end := r.Player()
	astray := end.Pos.Distance(start.Floor())
	t.Logf("seed %d from %v: %.0f blocks away, health %.0f", seed, start, astray, end.Health)
	return astray <= 32
}
