//go:build long

package gather_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	realStarts = flag.Int("real.starts", 1, "how many starts each test plays in each real world")
	realFirst  = flag.Int64("real.first", 1, "the number of the first start, which seeds it")
	realWalks  = flag.Int("real.walks", 3, "how many walks are made from each start")
	realJobs   = flag.Int("real.jobs", 4, "how many gathering jobs are done beside buildings")
	realTrace  = flag.Bool("real.trace", false, "log where the bot is every five seconds")
)

// tally counts one world's attempts, and keeps the game time of those that succeeded.
type tally struct {
	tried, deaths, stranded int
	// felled and planted count trees, and untidy the jobs that left logs or pillars standing.
	felled, planted, untidy int
	times                   []time.Duration
}

// onRealWorlds plays from random starts, and demands that so many percent of the attempts succeed.
// One failure is always allowed, since a small sample cannot show a rate.
func onRealWorlds(t *testing.T, percent int, play func(*testing.T, *bottest.Rig, *rand.Rand, *tally)) {
	tried, succeeded := 0, 0
	for _, name := range bottest.WildWorlds {
		t.Run(name, func(t *testing.T) {
			var sum tally
			for start := *realFirst; start < *realFirst+int64(*realStarts); start++ {
				config := bottest.RealWorld(t, name, start)
				config.Faulty = true // Faults are logged, so that one does not hide the figures.
				t.Run(fmt.Sprint(start), func(t *testing.T) {
					bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
						random := rand.New(rand.NewPCG(uint64(start), 0))
						r.StartAt(r.RandomStart(random))
						trace(t, r)
						play(t, r, random, &sum)
						if faults := r.Server.Faults(); len(faults) > 0 {
							t.Logf("the server corrected the bot %d times, first: %+v", len(faults), faults[0])
						}
					})
				})
			}
			tried, succeeded = tried+sum.tried, succeeded+len(sum.times)
			if slices.Sort(sum.times); len(sum.times) > 0 {
				t.Logf("%s: %d of %d; median %v, longest %v; %d with a death, %d with no walk home", name, len(sum.times), sum.tried,
					sum.times[len(sum.times)/2], sum.times[len(sum.times)-1], sum.deaths, sum.stranded)
			}
			if sum.felled > 0 {
				t.Logf("%d trees felled, %d saplings planted; %d jobs left something standing", sum.felled, sum.planted, sum.untidy)
			}
		})
	}
	if t.Logf("in all: %d of %d", succeeded, tried); tried-succeeded > 1 && 100*succeeded < percent*tried {
		t.Errorf("that is under %d%%", percent)
	}
}

func trace(t *testing.T, r *bottest.Rig) {
	if !*realTrace {
		return
	}
	r.EachTick(func() {
		if ticks, player := r.Server.Ticks(), r.Player(); ticks%100 == 0 && player != nil {
			t.Logf("%d s: %v, health %.0f, food %d, %v", ticks/20, player.Pos.Pos(), player.Health, player.Food, player.Items)
		}
	})
}

// attempt calls a tool, and counts the call.
func (sum *tally) attempt(t *testing.T, r *bottest.Rig, tool, args string) (succeeded bool) {
	began, from := r.Server.Ticks(), r.Player().Pos.Pos()
	text, err := r.Try(tool, args)
	took := (time.Duration(r.Server.Ticks()-began) * client.TickLength).Round(time.Second)
	if sum.tried++; strings.Contains(fmt.Sprint(text, err), "Deaths on the way") || strings.Contains(fmt.Sprint(err), "died") {
		sum.deaths++
	}
	if err != nil {
		t.Logf("%s %s from %v failed after %v: %v", tool, args, from, took, err)
		return false
	}
	if _, told, ok := strings.Cut(text, "Trees felled: "); ok {
		var felled, planted int
		_, err := fmt.Sscanf(told, "%d; saplings planted: %d", &felled, &planted)
		testkit.Check(t, err)
		sum.felled, sum.planted = sum.felled+felled, sum.planted+planted
	}
	untidy := strings.Contains(text, "could not take down")
	if untidy {
		sum.untidy++
	}
	if *realTrace || untidy {
		t.Log(text)
	}
	sum.times = append(sum.times, took)
	return true
}

// obtainOnRealWorlds calls obtain with each of the arguments in turn, and then tries the way home.
func obtainOnRealWorlds(t *testing.T, percent int, item string, earlier ...string) {
	onRealWorlds(t, percent, func(t *testing.T, r *bottest.Rig, _ *rand.Rand, sum *tally) {
		for _, args := range append(earlier, fmt.Sprintf(`{"item":%q}`, item)) {
			if !sum.attempt(t, r, "obtain", args) {
				return
			}
		}
		bottest.CheckCarries(t, r, map[string]int{item: 1})
		r.Command("difficulty peaceful") // What is judged next is the way, not the walk.
		if _, err := r.Try("move_to_position", bottest.XYZ(r.Origin, `"range":4`)); err != nil {
			sum.stranded++
			t.Logf("no walk leads home to %v: %v", r.Origin, err)
		}
	})
}

func TestRealWorldIronPickaxe(t *testing.T)    { obtainOnRealWorlds(t, 95, "iron_pickaxe") }
func TestRealWorldDiamondPickaxe(t *testing.T) { obtainOnRealWorlds(t, 85, "diamond_pickaxe") }

func TestRealWorldJobsInARow(t *testing.T) {
	obtainOnRealWorlds(t, 90, "shield", `{"item":"log","count":20}`, `{"item":"iron_pickaxe"}`, `{"item":"torch","count":16}`, `{"item":"bucket"}`)
}

func TestRealWorldWalks(t *testing.T) {
	const shortest, radius = 100, 150
	onRealWorlds(t, 99, func(t *testing.T, r *bottest.Rig, random *rand.Rand, sum *tally) {
		var places []cube.Pos
		farFrom := func(from cube.Pos) []cube.Pos {
			return slices.DeleteFunc(slices.Clone(places), func(pos cube.Pos) bool { return pos.Vec().Sub(from.Vec()).Flat().Len() < shortest })
		}
		from := r.Origin
		for tries := 0; ; tries, from = tries+1, r.RandomStart(random) { // An islet has no such walk.
			view := r.Server.View(from.Box().Grow(radius))
			places = slices.DeleteFunc(bottest.Reachable(view, from, radius), func(pos cube.Pos) bool {
				top, _ := bottest.Surface(view, pos.X, pos.Z)
				return pos.Y < top.Y
			})
			if len(farFrom(from)) > 0 {
				break
			} else if tries == 20 {
				t.Fatal("no start has a way that long")
			}
		}
		for range *realWalks {
			goals := farFrom(from)
			goal := goals[random.IntN(len(goals))]
			r.Command("tp %s %v", bottest.Name, from)
			r.Command("sandbox food %s 20", bottest.Name)
			r.Step(20)
			if sum.attempt(t, r, "move_to_position", bottest.XYZ(goal)) && r.Player().Pos.Distance(goal.Floor()) > 2 {
				t.Errorf("the bot claims to be at %v, but the server has it at %v", goal, r.Player().Pos)
			}
			r.Until(200, "the bot to be alive", func() bool { return r.Player().Health > 0 })
			from = goal
		}
	})
}

func TestRealWorldBuildingsAreSpared(t *testing.T) {
	// The bells of two villages, and two places in a show of nearly every kind of block.
	sites := []cube.Pos{{X: -274, Z: 4}, {X: 189, Z: 329}, {X: 5, Z: 40}, {X: 5, Z: 95}}
	jobs := []string{
		`{"item":"log","count":6}`, `{"item":"dirt","count":24}`, `{"item":"cobblestone","count":8}`,
		`{"item":"flower","count":3}`, `{"item":"raw_iron"}`, `{"item":"sand","count":2}`, `{"item":"wheat_seeds","count":2}`,
	}
	for job := *realFirst; job < *realFirst+int64(*realJobs); job++ {
		t.Run(fmt.Sprint(job), func(t *testing.T) {
			bottest.Run(t, bottest.RealWorld(t, "built-1.20.5", job), func(t *testing.T, r *bottest.Rig) {
				random, site, args := rand.New(rand.NewPCG(uint64(job), 0)), sites[job%int64(len(sites))], jobs[job%int64(len(jobs))]
				area := site.Box().Grow(200)
				before := r.Server.View(area)
				start, dry := cube.Pos{}, false
				for !dry {
					start, dry = bottest.Surface(before, site.X+random.IntN(41)-20, site.Z+random.IntN(41)-20)
				}
				r.Command("op Owner")
				r.Command("tp %s %v", bottest.Name, start)
				bottest.StockUp(r, "iron_pickaxe", "iron_axe", "iron_shovel")
				r.Step(40)
				text, err := r.Try("collect", args)
				t.Logf("collect %s from %v: %s%v", args, start, text, err)
				after := r.Server.View(area)
				for _, pos := range bottest.Changed(before, after) {
					if was := before.Release().Block(before.Block(pos)); was != after.Release().Block(after.Block(pos)) && isBuilt(before, pos) {
						t.Errorf("the %s at %v is now %s", was.Name, pos, r.Server.Block(pos))
					}
				}
			})
		})
	}
}

// isBuilt judges a block of a superflat world without the bot's rules. Everything is
// built but the bare ground, and the trees, grass and flowers that come with a village.
func isBuilt(view *world.View, pos cube.Pos) bool {
	const groundLevel = -61
	data, state := view.Release(), view.Block(pos)
	inShow := pos.X > -40 && pos.X < 50 && pos.Z > -10 && pos.Z < 130
	switch name := data.Block(state).Name; {
	case name == "air":
		return false
	case name == "dirt" || name == "grass_block":
		return pos.Y > groundLevel || isBuilt(view, pos.Side(cube.Up))
	case inShow:
		return true
	case name == "oak_log":
		return view.Block(pos.Side(cube.Up)) == gamedata.Air || isBuilt(view, pos.Side(cube.Up))
	default:
		return data.Property(state, "persistent") != "false" && !strings.HasSuffix(name, "_grass") && !gamedata.IsFlower(name)
	}
}
