package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	// patiencePerBlock gives up on a walk at about the pace of swimming.
	patiencePerBlock = 450 * time.Millisecond
	// startGap keeps one walker's planning from holding up another's.
	startGap   = 500 * time.Millisecond
	fullHealth = 20
)

// walk is one bot's way to a goal. Each has a process of its own, since Node plans on the thread that ticks.
type walk struct {
	contender
	bot     string
	goal    cube.Pos
	took    time.Duration
	arrived bool
	// damage is in points of health, by the server's count.
	damage float64
}

func (w *walk) String() string {
	return fmt.Sprintf("%s %v, damage %.3g, arrived %t", w.side, millis(w.took), w.damage, w.arrived)
}

// measureSprint aims one block farther than it counts, since a walk ends within a block of its goal.
func measureSprint(t *trial) {
	g := t.startGame(usualView)
	scout := g.joinLoaded(us, "Scout")
	origin := scout.position("Scout")
	scout.process.stop()
	ours, theirs := g.walkSideBySide(origin, []cube.Pos{origin.Offset(101, 0, 0)})
	end := ours[0].position(ours[0].bot)
	t.require(levelDistance(origin, end) >= 100, "our bot stopped at %v, short of 100 blocks from %v", end, origin)
	r := under("Walking 100 blocks of flat ground", quantity{ours[0].took.Seconds(), "s"}, 15)
	if theirs[0].arrived {
		r.theirs = fmt.Sprint(mineflayer, " ", millis(theirs[0].took))
	}
	t.report(r)
}

func measureWalks(t *trial) {
	g := t.startGame(farView)
	scout := g.joinLoaded(us, "Scout")
	origin, lengths := scout.position("Scout"), []int{200, 175, 150, 125, 100}
	var goals []cube.Pos
	for i, length := range lengths {
		columns := scout.columnsAround(origin, length)
		// Each length starts its search in another direction.
		first := i * len(columns) / len(lengths)
		for _, column := range slices.Concat(columns[first:], columns[:first]) {
			if goal, found := scout.standingPlace(column); found {
				goals = append(goals, goal)
				break
			}
		}
	}
	scout.process.stop()
	t.require(len(goals) > 0, "there is no path of 100 blocks from %v", origin)
	ours, theirs := g.walkSideBySide(origin, goals)
	for i, goal := range goals {
		fmt.Fprintf(os.Stderr, "From %v to %v: %v; %v\n", origin, goal, ours[i], theirs[i])
	}
	for _, r := range walkRows(ours, theirs) {
		t.report(r)
	}
}

// walkRows sums time and damage over the goals at which both arrived, so that the peer's failures do not flatter us.
// Nor may one bad walk of its own, so the target must hold for the median goal as well. A failure of ours misses it.
func walkRows(ours, theirs []*walk) []row {
	var our, their walk
	var ourWholeDamage float64
	var ratios []float64
	var onlyOurs, notOurs int
	for i, w := range theirs {
		ourWholeDamage += ours[i].damage
		switch {
		case !ours[i].arrived:
			notOurs++
		case !w.arrived:
			onlyOurs++
		default:
			ratios = append(ratios, float64(w.took)/float64(ours[i].took))
			our.took, their.took = our.took+ours[i].took, their.took+w.took
			our.damage, their.damage = our.damage+ours[i].damage, their.damage+w.damage
		}
	}
	const work, factor = "Walks of 100 to 200 blocks", 1.25
	arrivals := len(ratios)
	if arrivals == 0 {
		return []row{{work: work, result: fmt.Sprintf("no goal that both reach; %d of %d only ours", onlyOurs, len(ours)), target: fmt.Sprintf("%gx", factor)}}
	}
	pace := ahead(work, millis(our.took), millis(their.took), string(mineflayer), factor)
	slices.Sort(ratios)
	median := (ratios[(arrivals-1)/2] + ratios[arrivals/2]) / 2
	pace.result += fmt.Sprintf(" on %d goals (median %.2fx)", arrivals, median)
	pace.met = pace.met && median >= factor && notOurs == 0
	harm := row{
		work: "Damage on those walks", ours: fmt.Sprintf("%.3g", our.damage), theirs: fmt.Sprintf("%s %.3g", mineflayer, their.damage),
		target: "no more", met: our.damage <= their.damage,
	}
	if onlyOurs > 0 {
		pace.result += fmt.Sprintf("; only %s arrived at %d more", us, onlyOurs)
	}
	if notOurs > 0 {
		pace.result += fmt.Sprintf("; %s did not arrive at %d", us, notOurs)
	}
	if arrivals < len(ours) {
		harm.ours += fmt.Sprintf(" (%.3g on all %d)", ourWholeDamage, len(ours))
	}
	return []row{pace, harm}
}

// walkSideBySide sends a fresh bot of each side to each goal. Players pass through each other.
func (g game) walkSideBySide(origin cube.Pos, goals []cube.Pos) (ours, theirs []*walk) {
	t := g.t
	g.typeLine("gamerule naturalRegeneration false")
	g.await("is now set to: false")
	var joiners, walkers []func()
	var walking atomic.Int64
	for i, goal := range goals {
		ours, theirs = append(ours, &walk{goal: goal}), append(theirs, &walk{goal: goal})
		for s, w := range map[side]*walk{us: ours[i], mineflayer: theirs[i]} {
			w.bot = botName(s, i)
			walking.Add(1)
			joiners = append(joiners, func() { w.contender = g.joinLoaded(s, w.bot) })
			walkers = append(walkers, func() {
				defer walking.Add(-1)
				t.sleep(time.Duration(i) * startGap)
				w.setOut(origin)
			})
		}
	}
	t.together(joiners...)
	g.settle()
	t.together(append(walkers, func() { g.watchHealth(slices.Concat(ours, theirs), &walking) })...)
	return ours, theirs
}

func (w *walk) setOut(origin cube.Pos) {
	t := w.t
	t.require(w.position(w.bot) == origin, "%s does not start at %v", w.bot, origin)
	limit, began := time.Duration(levelDistance(origin, w.goal))*patiencePerBlock, time.Now()
	for !w.arrived && w.took < limit {
		text, _ := w.try("move_to_position", xyz(w.goal, args{"timeoutMs": (limit - w.took).Milliseconds()}))
		w.took = time.Since(began)
		w.arrived = distance(w.position(w.bot), w.goal) <= arrival
		// The peer gives up when a search takes long, so it may try again. Ours must arrive in one call.
		if !w.arrived && w.side == us {
			fmt.Fprintf(os.Stderr, "Our bot did not arrive at %v: %s\n", w.goal, text)
			return
		}
		t.sleep(50 * time.Millisecond)
	}
}

// watchHealth adds up each bot's losses while any walks, since a death would put its health back.
func (g game) watchHealth(walks []*walk, walking *atomic.Int64) {
	health := slices.Repeat([]float64{fullHealth}, len(walks))
	for isLast := false; !isLast; {
		isLast = walking.Load() == 0
		g.t.sleep(500 * time.Millisecond)
		for i, w := range walks {
			g.typeLine("data get entity %s Health", w.bot)
			now, err := strconv.ParseFloat(strings.TrimSuffix(g.await(w.bot+" has the following entity data: "), "f"), 64)
			g.t.check(err)
			w.damage, health[i] = w.damage+max(0, health[i]-now), now
		}
	}
}
