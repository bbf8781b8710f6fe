package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	crowdWalk = 20 * time.Second
	// mostBots stays below the 512 calls that a token may have under way.
	mostBots = 500
)

// measureCrowd sends bots outwards from the spawn, each its own way, so that they keep meeting new land.
func measureCrowd(t *trial) {
	crowdSize := t.crowdSize
	s := t.startSandboxSteward()
	c := s.overHTTPS()
	var names []string
	for i := range crowdSize {
		names = append(names, fmt.Sprint("Walker", i))
		c.call("spawn_bot", args{"name": names[i]}, "")
	}
	origin := c.position(names[0])
	for _, name := range names {
		c.awaitLand(name, usualView)
	}
	s.settle()

	before := s.metrics()
	ends := make([]cube.Pos, crowdSize)
	var walkers []func()
	for i, goal := range ring(origin, 1000, crowdSize, 0) {
		walkers = append(walkers, func() {
			c.try("move_to_position", args{"x": goal.X, "z": goal.Z, "bot": names[i], "timeoutMs": crowdWalk.Milliseconds()})
			ends[i] = c.position(names[i])
		})
	}
	var cpu quantity
	t.together(append(walkers, func() { cpu = s.cpuOver(crowdWalk) })...)
	after := s.metrics()
	// A server that lags sends less, so the row shows whether it kept up.
	s.typeLine("tick query")
	serverTick := strings.Fields(s.await("Average time per tick: "))[0]

	for i, end := range ends {
		t.require(levelDistance(origin, end) > 15, "%s got only to %v from %v", names[i], end, origin)
	}
	ticks, late := after["bot_ticks"]-before["bot_ticks"], after["bot_late_ticks"]-before["bot_late_ticks"]
	due := float64(crowdSize) * crowdWalk.Seconds() * 20
	t.require(after["bots"] == float64(crowdSize) && ticks > 0.9*due, "%v bots ran %v ticks of %v", after["bots"], ticks, due)
	// Against the ticks of the walk alone: those of bots that wait for the last one would flatter the share.
	onTime := 100 * (1 - late/due)
	work := fmt.Sprintf("%d bots walking: ", crowdSize)
	t.report(row{
		work: work + "ticks on time", ours: fmt.Sprintf("%.2f %%", onTime), theirs: "the sandbox's tick " + strings.Replace(serverTick, "ms", " ms", 1),
		target: "99 %", met: onTime >= 99,
	})
	t.report(under(work+"CPU", cpu, 100))
	t.report(under(work+"peak memory", s.peakResident(), 300))
}
