package main

import (
	"fmt"
	"time"
)

const (
	fleetSize = 25
	starts    = 5
	// restWindow lets each runtime hand idle memory back to the system; Node begins to after eight seconds.
	restWindow = 12 * time.Second
)

func measureStart(t *trial) {
	g := t.startGame(usualView)
	g.joinLoaded(us, "Pioneer").process.stop() // The server makes its land now, at nobody's cost.

	took := map[side]timings{}
	for i := range starts {
		var spawns [2]string
		for j, s := range []side{us, mineflayer} {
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
	t.report(ahead("Process start to first position", millis(took[us].median()), millis(took[mineflayer].median()), string(mineflayer), 3))
}

func measureFleet(t *trial) {
	ourCPU, theirCPU := t.startGame(usualView).compareMemory(mineflayer, 6, 10)
	t.report(ahead("Idle CPU with 25 bots", ourCPU, theirCPU, string(mineflayer), 4))
}

// compareMemory reports the memory at rest with one bot and with a fleet, against the factors that
// are aimed at. The fleets take turns, so that neither pays for the other. It returns their CPU at rest.
func (g game) compareMemory(peer side, factorForOne, factorForFleet float64) (ourCPU, theirCPU quantity) {
	t := g.t
	ours, theirs := g.joinLoaded(us, botName(us, 0)), g.joinLoaded(peer, botName(peer, 0))
	t.sleep(restWindow)
	t.report(memoryRow("Memory with 1 bot", ours.footprint(), theirs.footprint(), peer, factorForOne))
	theirs.process.stop()
	ourFleet, ourCPU := ours.restAsFleet()
	theirFleet, theirCPU := g.join(peer, botName(peer, 0)).restAsFleet()
	t.report(memoryRow("Memory with 25 bots", ourFleet, theirFleet, peer, factorForFleet))
	return ourCPU, theirCPU
}

func botName(s side, number int) string { return fmt.Sprint(s, "_", number) }

// footprint is resident memory, the part of it that is not pages of files, which the system can drop, and its peak.
type footprint struct{ resident, private, peak quantity }

func (f footprint) String() string {
	return fmt.Sprintf("%v (private %s, peak %s)", f.resident, figure(f.private.value), figure(f.peak.value))
}

func (c contender) footprint() footprint {
	return footprint{c.process.memory("VmRSS"), c.process.memory("RssAnon"), c.process.peakResident()}
}

func memoryRow(work string, ours, theirs footprint, peer side, factor float64) row {
	r := ahead(work, ours.resident, theirs.resident, string(peer), factor)
	r.ours, r.theirs = ours.String(), fmt.Sprint(peer, " ", theirs)
	return r
}

// restAsFleet adds bots until there are fleetSize, measures them at rest, and ends the process.
func (c contender) restAsFleet() (memory footprint, cpu quantity) {
	defer c.process.stop()
	names := []string{botName(c.side, 0)}
	for i := 1; i < fleetSize; i++ {
		names = append(names, botName(c.side, i))
		c.call("spawn_bot", args{"name": names[i]}, "")
	}
	for _, name := range names {
		c.awaitLand(name, c.game.view)
	}
	c.game.settle()
	c.t.sleep(restWindow / 2)
	cpu, memory = c.process.cpuOver(restWindow/2), c.footprint()
	c.requireOnline(names)
	return memory, cpu
}

// requireOnline checks that every bot still hears the server: a lost one would be cheap to keep.
func (c contender) requireOnline(bots []string) {
	pos, block := c.position(bots[0]).Offset(3, 12, 3), "iron_block"
	if c.side == us { // The other side's block may still stand there.
		block = "gold_block"
	}
	c.game.typeLine("setblock %s %s", coordinates(pos), block)
	for _, bot := range bots {
		c.awaitBlock(bot, pos, block)
	}
}
