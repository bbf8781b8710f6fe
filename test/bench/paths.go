package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	// farView has the land for a path of 200 blocks in any direction.
	farView    = 14
	directions = 8
	foundPath  = "There is a path"
	// arrival is the range of 1 that both are asked for, and the block on which a bot may come to rest.
	arrival = 2.3
)

// journey is a walk that both sides make from the spawn.
type journey struct {
	length int
	goal   cube.Pos
}

func measurePaths(t *trial) {
	g := t.startGame(farView)
	ours, theirs := g.joinLoaded(us, string(us)), g.joinLoaded(peer, string(peer))
	origin := ours.position(string(us))
	t.require(origin == theirs.position(string(peer)), "the bots stand apart")
	g.settle()
	journeys := []journey{{length: 100}, {length: 200}}
	for i, j := range journeys {
		journeys[i].goal = comparePlanning(ours, theirs, ring(origin, float64(j.length), directions, float64(t.seed)), j.length)
	}
	// Fresh bots walk: mineflayer makes up for the ticks that planning blocked by running at four times the speed.
	for _, c := range []contender{ours, theirs} {
		for _, j := range journeys {
			c.call("spawn_bot", args{"name": botName(c.side, j.length)}, "")
		}
	}
	for _, c := range []contender{ours, theirs} {
		for _, j := range journeys {
			c.awaitLand(botName(c.side, j.length), farView)
		}
		c.process.settle()
	}
	g.settle()
	compareWalks(ours, theirs, journeys)
}

// comparePlanning takes the median over the goals that the peer reaches within its usual
// five seconds of thought, and returns the one that it finds easiest.
func comparePlanning(ours, theirs contender, columns []cube.Pos, length int) cube.Pos {
	t := ours.t
	var reachable []cube.Pos
	took := map[side]timings{}
	for _, column := range columns {
		// The peer searches faster for a goal with a height, so we find it a place to stand.
		text := ours.call("find_path", args{"x": column.X, "z": column.Z}, "")
		if !strings.HasPrefix(text, foundPath) {
			theirs.call("find_path", args{"x": column.X, "z": column.Z}, "no path")
			continue
		}
		goal := t.firstPosition(text)
		// This call also warms up the peer's compiler.
		if !strings.HasPrefix(theirs.call("find_path", xyz(goal, args{}), ""), foundPath) {
			continue
		}
		reachable = append(reachable, goal)
		for _, c := range []contender{ours, theirs} {
			took[c.side] = append(took[c.side], repeat(1, 100*time.Millisecond, func() { text, _ = c.try("find_path", xyz(goal, args{})) }).median())
			if strings.HasPrefix(text, foundPath) || c.side == us { // The peer may run out of time after all.
				t.require(distance(t.firstPosition(text), goal) <= arrival, "%s's path to %v ends elsewhere: %s", c.side, goal, text)
			}
		}
	}
	t.require(len(reachable) > 0, "the peer finds no path of %d blocks on this seed", length)
	r := ahead(fmt.Sprintf("Planning a path of %d blocks", length), millis(took[us].median()), millis(took[peer].median()), string(peer), 50)
	r.result += fmt.Sprintf(" (%d goals)", len(reachable))
	t.report(r)
	return reachable[slices.Index(took[peer], slices.Min(took[peer]))]
}

// compareWalks has all four bots walk at once: a walk takes game time, and players pass through each other.
func compareWalks(ours, theirs contender, journeys []journey) {
	t := ours.t
	type walk struct {
		took    time.Duration
		arrived bool
	}
	walks := make([][2]walk, len(journeys))
	var walkers []func()
	for i, j := range journeys {
		for k, c := range []contender{ours, theirs} {
			walkers = append(walkers, func() {
				bot := botName(c.side, j.length)
				// Both give up at a pace slower than swimming.
				to := xyz(j.goal, args{"bot": bot, "timeoutMs": j.length * 600})
				var text string
				took := timed(func() { text, _ = c.try("move_to_position", to) })
				walks[i][k] = walk{took, distance(c.position(bot), j.goal) <= arrival}
				t.require(walks[i][k].arrived || c.side == peer, "our bot did not arrive at %v: %s", j.goal, text)
			})
		}
	}
	t.together(walkers...)
	for i, j := range journeys {
		r := within(fmt.Sprintf("Walking %d blocks", j.length), millis(walks[i][0].took), millis(walks[i][1].took), string(peer), 1)
		if !walks[i][1].arrived {
			r.theirs, r.result, r.met = fmt.Sprint(peer, " had not arrived after ", millis(walks[i][1].took)), "", true
		}
		t.report(r)
	}
}
