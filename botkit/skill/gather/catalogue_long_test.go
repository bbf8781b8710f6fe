//go:build long

package gather_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	drawCount  = flag.Int("draw.count", 0, "how many of the items that have a plan are drawn and obtained")
	drawSeed   = flag.Int64("draw.seed", 1, "the seed of the draw, and of the worlds")
	drawOnly   = flag.String("draw.only", "", "play only these items of the draw or the tasks, apart by commas")
	craftTasks = flag.String("mindcraft", "", "Mindcraft's files of single-agent crafting tasks, apart by commas")
)

// plannable returns the items that have a plan from an empty inventory when every source is in reach.
func plannable(t *testing.T) (data *gamedata.Release, items []*gamedata.Item) {
	data, err := gamedata.ByVersion("26.1")
	testkit.Check(t, err)
	situation := allInReach(data, nil)
	for id := range data.Items.Len() {
		item := data.Items.ByID(id)
		if _, err := supply.Plan(situation, supply.Only(item), 1); err == nil {
			items = append(items, item)
		}
	}
	return data, items
}

func TestItemsThatHaveAPlan(t *testing.T) {
	data, items := plannable(t)
	needing := map[string]int{}
	for _, item := range items {
		steps, _ := supply.Plan(allInReach(data, nil), supply.Only(item), 1)
		kinds := map[string]bool{}
		for _, step := range steps {
			if way := step.Way; way != nil && way.Treated.Ticks > 0 {
				kinds["weathering"] = true
			} else if way != nil && way.Method == supply.Hunting {
				kinds[way.Creature] = true
			}
		}
		for kind := range kinds {
			needing[kind]++
		}
	}
	t.Logf("%d of %d items have a plan; of those, so many take a hunt or weathering: %v", len(items), data.Items.Len(), needing)
	if len(items) < 1100 {
		t.Errorf("only %d items have a plan", len(items))
	}
}

// trial is one item to obtain, in a world of its own.
type trial struct {
	item         string
	count, calls int
	given        map[string]int
}

// play reports whether the server then shows the items in the bot's inventory, and the game time that it took.
func (c trial) play(t *testing.T, seed int64) (got bool, took time.Duration) {
	config := bottest.Config{Seed: seed, Faulty: true, Properties: map[string]string{"difficulty": "normal", "spawn-monsters": "true", "spawn-animals": "true"}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		data, stock := r.Server.Release(), inventory.Stock{}
		for _, name := range slices.Sorted(maps.Keys(c.given)) {
			if item := data.Items.Named(name); item != nil { // One task gives an item that the game no longer has.
				stock[item.ID] = c.given[name]
				bottest.StockUp(r, fmt.Sprint(name, " ", c.given[name]))
			}
		}
		steps, _ := supply.Plan(allInReach(data, stock), supply.Only(data.Items.Named(c.item)), c.count) // Without a plan the call fails too.
		addSourcesFor(r, rand.New(rand.NewPCG(uint64(seed), 0)), steps)
		began := r.Server.Ticks()
		for call := 1; call <= c.calls && !got; call++ {
			text, err := r.Try("obtain", fmt.Sprintf(`{"item":%q,"count":%d}`, c.item, c.count))
			took, got = time.Duration(r.Server.Ticks()-began)*client.TickLength, err == nil && r.Player().Count(c.item) >= c.count
			if !got {
				t.Logf("%s, call %d, world %d: failed after %v: %v", c.item, call, seed, took, err)
			} else if *drawOnly != "" {
				t.Log(text)
			} else {
				t.Logf("%s: %v", c.item, took)
			}
		}
		if faults := r.Server.Faults(); len(faults) > 0 {
			t.Logf("%s: the server corrected the bot: %v", c.item, faults[0])
		}
	})
	return got, took
}

func skipped(item string) bool {
	return *drawOnly != "" && !slices.Contains(strings.Split(*drawOnly, ","), item)
}

func TestItemsDrawnAtRandom(t *testing.T) {
	if *drawCount == 0 {
		t.Skip("give -draw.count")
	}
	_, items := plannable(t)
	var times []time.Duration
	played := 0
	for i, index := range rand.New(rand.NewPCG(uint64(*drawSeed), 0)).Perm(len(items))[:*drawCount] {
		if skipped(items[index].Name) {
			continue
		}
		played++
		if got, took := (trial{item: items[index].Name, count: 1, calls: 1}).play(t, 1000**drawSeed+int64(i)); got {
			times = append(times, took)
		}
	}
	if slices.Sort(times); len(times) == 0 {
		t.Fatal("no item was obtained")
	}
	t.Logf("%d of %d in one call; game time: median %v, longest %v", len(times), played, times[len(times)/2], times[len(times)-1])
}

// mindcraftTask is an entry of such a file. Its inventory is either the agent's, or one for each agent by its number.
type mindcraftTask struct {
	Target    string
	Count     int                        `json:"number_of_target"`
	Inventory map[string]json.RawMessage `json:"initial_inventory"`
	Timeout   int
}

func TestMindcraftTasks(t *testing.T) {
	if *craftTasks == "" {
		t.Skip("give -mindcraft")
	}
	var played, done, inTime int
	seed := 1000 * *drawSeed
	for file := range strings.SplitSeq(*craftTasks, ",") {
		text, err := os.ReadFile(file)
		testkit.Check(t, err)
		var tasks map[string]mindcraftTask
		testkit.Check(t, json.Unmarshal(text, &tasks))
		for _, name := range slices.Sorted(maps.Keys(tasks)) {
			task, given := tasks[name], map[string]int{}
			if seed++; skipped(task.Target) {
				continue
			}
			own, byAgent := task.Inventory["0"]
			if !byAgent {
				own, err = json.Marshal(task.Inventory)
				testkit.Check(t, err)
			}
			testkit.Check(t, json.Unmarshal(own, &given))
			got, took := trial{item: task.Target, count: max(task.Count, 1), calls: 2, given: given}.play(t, seed)
			if played++; got {
				done++
			}
			if got && took <= time.Duration(task.Timeout)*time.Second {
				inTime++
			} else if got {
				t.Logf("%s took %v, over its limit of %d s", name, took, task.Timeout)
			}
		}
	}
	t.Logf("%d of %d in at most two calls, %d of them within the task's time limit", done, played, inTime)
	if done == 0 {
		t.Error("no task was done")
	}
}
