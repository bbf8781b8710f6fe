package main

import (
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	crowdSize = 100
	crowdWalk = 20 * time.Second
)

// measureCrowd sends a hundred bots outwards from the spawn, each its own way, so that they keep meeting new land.
func measureCrowd(t *trial) {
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

	for i, end := range ends {
		t.require(levelDistance(origin, end) > 15, "%s got only to %v from %v", names[i], end, origin)
	}
	ticks, late := after["bot_ticks"]-before["bot_ticks"], after["bot_late_ticks"]-before["bot_late_ticks"]
	due := crowdSize * crowdWalk.Seconds() * 20
	t.require(after["bots"] == crowdSize && ticks > 0.9*due, "%v bots ran %v ticks of %v", after["bots"], ticks, due)
	// Against the ticks of the walk alone: those of bots that wait for the last one would flatter the share.
	onTime := 100 * (1 - late/due)
	t.report(row{
		work: "100 bots walking: ticks on time", ours: fmt.Sprintf("%.2f %%, using %v", onTime, cpu), target: "99 %", met: onTime >= 99,
	})
	t.report(under("100 bots walking: peak memory", s.peakResident(), 300))
}
