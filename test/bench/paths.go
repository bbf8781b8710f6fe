package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	// farView has the land for a path of 200 blocks in any direction.
	farView = 14
	// mostGoals is how many paths of one length are planned.
	mostGoals = 8
	foundPath = "There is a path"
	// arrival is the range of 1 that both are asked for, and the block on which a bot may come to rest.
	arrival = 2.3
)

var pathLengthPattern = regexp.MustCompile(`\): (\d+) blocks`)

func measurePaths(t *trial) { t.startGame(farView).comparePlanning(mineflayer, 50) }

func (g game) comparePlanning(peer side, factor float64) {
	ours, theirs, origin := g.joinBoth(peer)
	g.settle()
	for _, length := range []int{100, 200} {
		columns := ours.columnsAround(origin, length)
		if len(columns) > 0 { // A real world may be too small.
			g.t.report(planningRow(fmt.Sprintf("Planning a path of %d blocks", length), ours, theirs, evenPick(columns, mostGoals), factor))
		}
	}
}

// columnsAround returns the places on land in many directions from origin, turned by the seed.
func (c *client) columnsAround(origin cube.Pos, length int) []cube.Pos {
	return c.onLand(ring(origin, float64(length), 8*mostGoals, float64(c.t.seed)))
}

// evenPick returns up to count of the places, evenly spread.
func evenPick(places []cube.Pos, count int) (picked []cube.Pos) {
	count = min(count, len(places))
	for i := range count {
		picked = append(picked, places[i*len(places)/count])
	}
	return picked
}

// standingPlace returns where the side's path to a column ends, if it finds one.
func (c *client) standingPlace(column cube.Pos) (goal cube.Pos, found bool) {
	text := c.call("find_path", args{"x": column.X, "z": column.Z}, "")
	if !strings.HasPrefix(text, foundPath) {
		return goal, false
	}
	return c.t.firstPosition(text), true
}

// plan is one side's answer for one goal.
type plan struct {
	found bool
	took  time.Duration
	// length is in blocks, and 0 if the side does not say.
	length float64
}

// planTo checks that the path ends at the goal. The first call, which warms up a compiler, is not timed.
func (c contender) planTo(goal cube.Pos) (p plan) {
	text := c.call("find_path", xyz(goal, args{}), "")
	if p.found = strings.HasPrefix(text, foundPath); !p.found {
		return p
	}
	c.t.require(distance(c.t.firstPosition(text), goal) <= arrival, "%s's path to %v ends elsewhere: %s", c.side, goal, text)
	if match := pathLengthPattern.FindStringSubmatch(text); match != nil {
		p.length, _ = strconv.ParseFloat(match[1], 64) // It is digits.
	}
	p.took = repeat(1, 100*time.Millisecond, func() { c.call("find_path", xyz(goal, args{}), "") }).median()
	return p
}

// planningRow compares the medians over the goals that both reach, and counts those that only one does.
func planningRow(work string, ours, theirs contender, columns []cube.Pos, factor float64) row {
	took, length, alone := map[side]timings{}, map[side]float64{}, map[side]int{}
	for _, column := range columns {
		// The peers search faster for a goal with a height, so whoever can finds a place to stand.
		goal, found := ours.standingPlace(column)
		if !found {
			if goal, found = theirs.standingPlace(column); !found {
				continue
			}
		}
		our, their := ours.planTo(goal), theirs.planTo(goal)
		for s, p := range map[side]plan{us: our, theirs.side: their} {
			if our.found && their.found {
				took[s], length[s] = append(took[s], p.took), length[s]+p.length
			} else if p.found {
				alone[s]++
				fmt.Fprintf(os.Stderr, "Only %s reaches %v. Our answer: %s\n", s, goal, ours.call("find_path", xyz(goal, args{}), ""))
			}
		}
	}
	if len(took[us]) == 0 {
		return row{work: work, result: fmt.Sprintf("no goal that both reach; %d only ours, %d only its", alone[us], alone[theirs.side]), target: fmt.Sprintf("%gx", factor)}
	}
	r := ahead(work, millis(took[us].median()), millis(took[theirs.side].median()), string(theirs.side), factor)
	r.ours += fmt.Sprintf(" (slowest %v)", millis(slices.Max(took[us])))
	r.theirs += fmt.Sprintf(" (%v)", millis(slices.Max(took[theirs.side])))
	r.result += fmt.Sprintf(" on %d goals", len(took[us]))
	if length[theirs.side] > 0 {
		r.result += fmt.Sprintf(", paths %.2fx as long", length[us]/length[theirs.side])
	}
	for _, s := range []side{us, theirs.side} {
		if alone[s] > 0 {
			r.result += fmt.Sprintf("; only %s reaches %d more", s, alone[s])
		}
	}
	r.met = r.met && alone[theirs.side] == 0
	return r
}
