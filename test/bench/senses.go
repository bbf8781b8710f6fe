package main

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	ore      = "iron_ore"
	oreCount = 100
	// probeGap spreads the read-only calls over the time of the work beside them.
	probeGap = 2 * time.Millisecond
)

func absentSearch() args { return args{"blockType": "sponge", "maxDistance": 128} }
func oreSearch() args    { return args{"blockType": ore, "maxDistance": 64, "count": oreCount} }

func measureSenses(t *trial) {
	g := t.startGame(usualView)
	ours, theirs, origin := g.joinBoth(mineflayer)
	if t.terrain == squid {
		g.plantOres(origin)
	}
	// Both must find a lone block near the limit, or "none" would prove nothing.
	places := ours.onLand(ring(origin, 120, 4, 0))
	t.require(len(places) > 0, "the world has no land 120 blocks from its spawn")
	far := places[0]
	g.typeLine("setblock %s gold_block", coordinates(far))
	for _, c := range []contender{ours, theirs} {
		c.awaitBlock(string(c.side), far, "gold_block")
		c.call("find_blocks", args{"blockType": "gold_block", "maxDistance": 128}, far.String())
	}
	compareOres(origin, ours, theirs)

	g.settle()
	race := func(work string, search args, want string, factor float64) {
		median := func(c contender) quantity { return c.timeCall(3, time.Second, "find_blocks", search, want) }
		t.report(ahead(work, median(ours), median(theirs), string(mineflayer), factor))
	}
	race("Search for an absent block within 128", absentSearch(), "No sponge", 200)
	race("Search for the 100 nearest ores within 64", oreSearch(), ore, 20)
	theirs.process.stop()
	painter := g.joinLoaded(us, "Painter", "GOMAXPROCS=1")
	measureLook(painter)
	painter.process.stop()
	if t.terrain == sandbox { // Terrain plays little part in it.
		measureResponsiveness(ours, origin)
	}
}

// plantOres buries veins in flying-squid's land, which has none.
func (g game) plantOres(origin cube.Pos) {
	random := rand.New(rand.NewPCG(g.t.seed, 1))
	for range 60 {
		vein := origin.Offset(random.IntN(81)-40, 0, random.IntN(81)-40)
		vein.Y = max(1, origin.Y-25+random.IntN(15))
		for i := range 4 {
			g.typeLine("setblock %s %s", coordinates(vein.Offset(i&1, i>>1, 0)), ore)
		}
	}
}

func (c contender) awaitBlock(bot string, pos cube.Pos, block string) {
	c.t.until(fmt.Sprintf("%s to see %s at %v", bot, block, pos), func() bool {
		text, _ := c.try("get_block_info", xyz(pos, args{"bot": bot}))
		return strings.HasPrefix(text, block)
	})
}

// compareOres has each side confirm the other's finds. mineflayer stops at the first
// shell of sections that holds enough, so its list may be farther than ours, never nearer.
func compareOres(origin cube.Pos, ours, theirs contender) {
	t := ours.t
	distances := func(finder, witness contender) (all []float64) {
		found := map[cube.Pos]bool{}
		for _, pos := range t.positions(finder.call("find_blocks", oreSearch(), "")) {
			t.require(strings.HasPrefix(witness.call("get_block_info", xyz(pos, args{}), ""), ore), "%s is wrong about %v", finder.side, pos)
			found[pos], all = true, append(all, distance(origin, pos))
		}
		t.require(len(found) == oreCount && slices.Max(all) <= 64, "%s found %d ores, at %.0f", finder.side, len(found), all)
		return all
	}
	nearest, others := distances(ours, theirs), distances(theirs, ours)
	slices.Sort(others)
	for i := range nearest {
		t.require(nearest[i] <= others[i]+1e-9, "our ore %d is at %.2f, but the peer has one at %.2f", i, nearest[i], others[i])
	}
}

// measureLook reports the slowest of eight directions.
func measureLook(c contender) {
	const repeats = 5
	var cpu time.Duration
	var took timings
	for yaw := 0; yaw < 360; yaw += 45 {
		var answer response
		before := c.process.cpuTime()
		took = append(took, repeat(repeats, 0, func() {
			answer = c.request("tools/call", args{"name": "look", "arguments": args{"yaw": yaw, "pitch": 10}})
		}).median())
		cpu = max(cpu, (c.process.cpuTime()-before)/repeats)
		c.t.require(len(answer.Result.Content) == 2, "look gave no picture: %.300v", answer.Result.Content)
		picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(answer.Result.Content[1].Data)))
		c.t.check(err)
		colours := map[color.Color]bool{}
		for y := range 360 {
			colours[picture.At(y*16/9, y)] = true
		}
		c.t.require(picture.Bounds().Dx() == 640 && picture.Bounds().Dy() == 360 && len(colours) > 1, "look gave a blank or misshapen picture")
	}
	r := under("`look` at 640x360 on one core, slowest of 8 directions", millis(slices.Max(took)), 20)
	r.ours += fmt.Sprintf(" (%v of CPU; median %v)", millis(cpu), millis(took.median()))
	c.t.report(r)
}

// measureResponsiveness times get_position while the same client keeps other work going without a break.
func measureResponsiveness(c contender, origin cube.Pos) {
	t := c.t
	probe := func() (all timings) {
		for range 400 {
			t.sleep(probeGap)
			all = append(all, timed(func() { c.call("get_position", nil, "") }))
		}
		return all
	}
	goals := ring(origin, 12, 4, 0)
	for _, load := range []struct {
		name string
		work func(round int)
	}{
		{"search", func(int) { c.call("find_blocks", oreSearch(), ore) }},
		{"render", func(int) { c.call("look", nil, "") }},
		{"job", func(round int) { // A goal may lie in a tree, so a walk may fail.
			c.try("move_to_position", args{"x": goals[round%4].X, "z": goals[round%4].Z, "range": 3, "timeoutMs": 2000})
		}},
	} {
		idle, busy := probe(), timings{}
		var done atomic.Bool
		t.together(func() {
			defer done.Store(true)
			busy = probe()
		}, func() {
			for round := 0; !done.Load(); round++ {
				load.work(round)
			}
		})
		r := within("`get_position` during a "+load.name, millis(busy.median()), millis(idle.median()), "idle", 2)
		r.ours += fmt.Sprintf(" (p99 %v)", millis(busy.percentile(99)))
		r.theirs += fmt.Sprintf(" (p99 %v)", millis(idle.percentile(99)))
		t.report(r)
	}
}
