package main

import (
	"fmt"
	"time"
)

const (
	fleetSize  = 25
	starts     = 5
	idleWindow = 5 * time.Second
)

// footprint is what a side costs while its bots stand at the spawn.
type footprint struct{ one, many, idleCPU quantity }

// measureFleet has the sides take turns on one server, so that neither sees the other's bots.
func measureFleet(t *trial) {
	g := t.startGame(usualView)
	g.joinLoaded(us, "Pioneer").process.stop() // The server makes its land now, at nobody's cost.

	took := map[side]timings{}
	for i := range starts {
		var spawns [2]string
		for j, s := range []side{us, peer} {
			g.settle()
			var c contender
			name := fmt.Sprint(s, i)
			took[s] = append(took[s], timed(func() {
				c = g.join(s, name)
				spawns[j] = c.position(name).String()
			}))
			c.process.stop()
		}
		t.require(spawns[0] == spawns[1], "the first positions differ: %v", spawns)
	}
	t.report(ahead("Process start to first position", millis(took[us].median()), millis(took[peer].median()), string(peer), 3))

	ours, theirs := g.footprintOf(us), g.footprintOf(peer)
	t.report(ahead("Memory with 1 bot", ours.one, theirs.one, string(peer), 6))
	t.report(ahead("Memory with 25 bots", ours.many, theirs.many, string(peer), 10))
	t.report(ahead("Idle CPU with 25 bots", ours.idleCPU, theirs.idleCPU, string(peer), 4))
}

func (g game) footprintOf(s side) (f footprint) {
	names := []string{fmt.Sprint(s, "_0")}
	c := g.joinLoaded(s, names[0])
	defer c.process.stop()
	g.t.sleep(time.Second)
	f.one = c.process.resident()
	for i := 1; i < fleetSize; i++ {
		names = append(names, fmt.Sprint(s, "_", i))
		c.call("spawn_bot", args{"name": names[i]}, "")
	}
	for _, name := range names {
		c.awaitLand(name, g.view)
	}
	g.settle()
	g.t.sleep(time.Second)
	f.idleCPU = c.process.cpuOver(idleWindow)
	f.many = c.process.resident()
	c.requireOnline(names)
	return f
}

// requireOnline checks that every bot still hears the server: a lost one would be cheap to keep.
func (c contender) requireOnline(bots []string) {
	pos, block := c.position(bots[0]).Offset(3, 12, 3), map[side]string{us: "gold_block", peer: "iron_block"}[c.side]
	c.game.typeLine("setblock %s %s", coordinates(pos), block)
	for _, bot := range bots {
		c.awaitBlock(bot, pos, block)
	}
}
