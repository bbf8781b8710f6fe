package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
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
	distances, answers := make([]float64, crowdSize), make([]string, crowdSize)
	var walkers []func()
	for i, goal := range ring(origin, 1000, crowdSize, 0) {
		walkers = append(walkers, func() {
			answers[i], _ = c.try("move_to_position", args{"x": goal.X, "z": goal.Z, "bot": names[i], "timeoutMs": crowdWalk.Milliseconds()})
			distances[i] = levelDistance(origin, c.position(names[i]))
		})
	}
	var cpu quantity
	t.together(append(walkers, func() { cpu = s.cpuOver(crowdWalk) })...)
	after := s.metrics()
	// A server that lags sends less, so the row shows whether it kept up.
	s.typeLine("tick query")
	serverTick := strings.Fields(s.await("Average time per tick: "))[0]

	t.require(after["bots"] == float64(crowdSize), "only %v bots stayed online", after["bots"])
	slowest := slices.Index(distances, slices.Min(distances))
	fmt.Fprintf(os.Stderr, "%s made the shortest way: %s\n", names[slowest], answers[slowest])
	slices.Sort(distances)
	ticks, late := after["bot_ticks"]-before["bot_ticks"], after["bot_late_ticks"]-before["bot_late_ticks"]
	due := float64(crowdSize) * crowdWalk.Seconds() * 20
	// Against the ticks of the walk alone: those of bots that wait for the last one would flatter the share.
	onTime := 100 * max(0, 1-late/due)
	work := fmt.Sprintf("%d bots walking: ", crowdSize)
	t.report(row{
		work: work + "ticks on time", ours: fmt.Sprintf("%.2f %%", onTime), theirs: "the sandbox's tick " + strings.Replace(serverTick, "ms", " ms", 1),
		target: "99 %", met: onTime >= 99 && ticks > 0.9*due,
	})
	// Bots that stand still would be cheap.
	t.report(row{
		work: work + "the shortest way made", ours: fmt.Sprintf("%.0f blocks (median %.0f)", distances[0], distances[crowdSize/2]),
		target: "over 15 blocks", met: distances[0] > 15,
	})
	t.report(under(work+"CPU", cpu, 100))
	t.report(under(work+"peak memory", s.peakResident(), 300))
}
