package action_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/bottest"
)

const (
	roamRadius   = 56
	walksPerSeed = 20
)

// reachable lists, without the planner's help, the dry places that can be
// reached from start and left again, by single steps up and down and by swimming.
func reachable(view *world.View, start cube.Pos) (dry []cube.Pos) {
	flags := func(pos cube.Pos) gamedata.Flags { return view.Release().Flags(view.Block(pos)) }
	open := func(pos cube.Pos) bool {
		return flags(pos).Has(gamedata.Passable) && !flags(pos).Has(gamedata.Water|gamedata.Hurts)
	}
	firm := func(pos cube.Pos) bool { return flags(pos).Has(gamedata.Solid) && !flags(pos).Has(gamedata.Hurts) }
	afloat := func(pos cube.Pos) bool { return flags(pos).Has(gamedata.Liquid) && flags(pos).Has(gamedata.Water) }
	queue, seen := []cube.Pos{start}, map[cube.Pos]bool{start: true}
	for i := 0; i < len(queue); i++ {
		for _, side := range cube.Sides {
			for rise := -1; rise <= 1; rise++ {
				from, to := queue[i], queue[i].Side(side).Offset(0, rise, 0)
				lower := map[int]cube.Pos{-1: to, 1: from}[rise]
				stands := open(to) && firm(to.Side(cube.Down))
				if seen[to] || !stands && !afloat(to) || !open(to.Side(cube.Up)) || rise != 0 && !open(lower.Offset(0, 2, 0)) ||
					to.Vec().Sub(start.Vec()).Flat().Len() > roamRadius {
					continue
				}
				seen[to], queue = true, append(queue, to)
				if stands {
					dry = append(dry, to)
				}
			}
		}
	}
	return dry
}

// roam makes a chain of walks on one seed's terrain, and returns how many arrived.
func roam(t *testing.T, seed int64, walks int) (arrived int) {
	protocols := gamedata.Protocols()
	config := bottest.Config{Seed: seed, Version: gamedata.VersionOf(protocols[int(seed)%len(protocols)])}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		places := reachable(r.Server.View(r.Origin.Box().Grow(roamRadius)), r.Origin)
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
