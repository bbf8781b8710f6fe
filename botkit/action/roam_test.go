package action_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
)

const (
	roamRadius   = 56
	walksPerSeed = 20
)

// roam makes a chain of walks on one seed's terrain, and returns how many arrived.
func roam(t *testing.T, seed int64, walks int) (arrived int) {
	protocols := gamedata.Protocols()
	config := bottest.Config{Seed: seed, Version: gamedata.VersionOf(protocols[int(seed)%len(protocols)])}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		places := bottest.Reachable(r.Server.View(r.Origin.Box().Grow(roamRadius)), r.Origin, roamRadius)
		for walk := range walks {
			// Of a few places, take the highest or the lowest: hilltops, treetops and caves.
			goal := places[random.IntN(len(places))]
			for range 3 * (walk % 3) {
				if other := places[random.IntN(len(places))]; other.Y > goal.Y == (walk%2 == 0) {
					goal = other
				}
			}
			r.Command("sandbox food %s 20", bottest.Name)
			from := r.Player().Pos
			_, err := r.Try("move_to_position", bottest.XYZ(goal, `"range":0`))
			switch player := r.Player(); {
			case player.Health < 20:
				t.Errorf("seed %d, from %v to %v: health fell to %v (%v)", seed, from, goal, player.Health, err)
				return
			case err != nil:
				t.Logf("seed %d, from %v to %v: %v", seed, from, goal, err)
			case player.Pos.Pos() != goal:
				t.Errorf("seed %d: claims to be at %v, but the server has it at %v", seed, goal, player.Pos)
			default:
				arrived++
			}
		}
	})
	return arrived
}

func TestWalksOverRoughTerrain(t *testing.T) {
	if arrived := roam(t, 1, 5); arrived != 5 {
		t.Errorf("%d of 5 walks arrived", arrived)
	}
}
