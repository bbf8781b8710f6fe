//go:build unix && long

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var survival = flag.String("survival", "", "the protocols, such as 767,777, on which to play to an iron pickaxe in real time")

func TestSurvivalRunThroughTheEndpoint(t *testing.T) {
	if *survival == "" {
		t.Skip("it takes minutes; name protocols with -survival")
	}
	for number := range strings.SplitSeq(*survival, ",") {
		protocol, err := strconv.Atoi(number)
		testkit.Check(t, err)
		t.Run(gamedata.VersionOf(protocol), func(t *testing.T) {
			t.Parallel()
			var data []string
			if protocol > gamedata.NewestEmbedded {
				data = []string{"--reports", reportstest.Dir(t, protocol)}
			}
			run := append(append([]string{"run"}, data...), "--", binary(t), "sandbox", "--version", gamedata.VersionOf(protocol))
			s := start(t, serverFolder(t, "", "online-mode=false\nlevel-seed="+number), append(run, data...)...)
			s.awaitReady()
			survivor{s.as("player")}.play(s)
		})
	}
}

// survivor plays with the plain tools alone, and learns only from their text.
type survivor struct{ *client }

func (v survivor) play(s *steward) {
	craft := func(item string, amount int) { v.job("craft_item", args{"outputItem": item, "amount": amount}) }
	v.call("list_inventory", nil, "nothing")
	v.mine("oak_log", "oak_log", 8)
	craft("oak_planks", 8)
	craft("stick", 2)
	craft("crafting_table", 1)
	craft("wooden_pickaxe", 1)
	table := v.find("crafting_table")
	v.mine("stone", "cobblestone", 11)
	v.job("move_to_position", table, args{"range": 2, "dig": true})
	craft("stone_pickaxe", 1)
	craft("furnace", 1)
	craft("chest", 1)
	v.mine("iron_ore", "raw_iron", 3)
	v.job("move_to_position", table, args{"range": 2, "dig": true, "bridge": true})
	v.job("dig_block", table)
	v.job("place_block", table, args{"item": "furnace"})
	v.job("smelt_item", table, args{"inputItem": "raw_iron", "inputCount": 3, "fuelItem": "oak_planks", "fuelCount": 2})
	craft("iron_pickaxe", 1)
	v.job("dig_block", table)
	v.job("place_block", table, args{"item": "chest"})
	v.job("transfer_items", table, args{"action": "put", "item": "iron_pickaxe"})

	s.typeLine(fmt.Sprintf("data get block %s %s %s Items", table["x"], table["y"], table["z"]))
	s.await("minecraft:iron_pickaxe")
	s.typeLine("data get entity Steward Inventory")
	kept, believed := map[string]int{}, map[string]int{}
	stacks, err := nbt.Parse(s.await(`entity data: (\[.*\])`)[1])
	testkit.Check(v.t, err)
	for stack := range stacks.Items() {
		kept[strings.TrimPrefix(stack.Get("id").Text(), "minecraft:")] += int(stack.Get("count").Int())
	}
	for item := range kept {
		believed[item] = v.held(item)
	}
	if len(kept) == 0 || !maps.Equal(kept, believed) {
		v.t.Errorf("the server has %v; the bot, %s", kept, v.call("list_inventory", nil))
	}
	s.typeLine("sandbox faults")
	testkit.Contains(v.t, s.await(`There have been.*;`)[0], "been 0 corrections and 0 kicks")
}

// job calls a tool, and waits for its job if that outlasts the call.
func (v survivor) job(name string, parts ...args) {
	v.t.Helper()
	all := args{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	text := v.call(name, all)
	for strings.Contains(text, "is running") {
		text = v.call("script_status", args{"wait": 20})
	}
	v.t.Logf("%s %v: %s", name, all, text)
	testkit.Lacks(v.t, text, "failed after", "was stopped after")
}

func (v survivor) find(block string) args {
	v.t.Helper()
	text := v.call("find_blocks", args{"blockType": block, "maxDistance": 64}, "(")
	at := regexp.MustCompile(`\((-?\d+), (-?\d+), (-?\d+)\)`).FindStringSubmatch(text)
	return args{"x": at[1], "y": at[2], "z": at[3]}
}

func (v survivor) held(item string) (total int) {
	for _, stack := range regexp.MustCompile(`(\d+) `+item+`\b`).FindAllStringSubmatch(v.call("find_item", args{"nameOrType": item}), -1) {
		count, _ := strconv.Atoi(stack[1])
		total += count
	}
	return total
}

func (v survivor) mine(block, item string, count int) {
	v.t.Helper()
	for tries := 0; v.held(item) < count; tries++ {
		if tries > 4*count {
			v.t.Fatalf("only %d %s after %d digs", v.held(item), item, tries)
		}
		at := v.find(block)
		if block == "oak_log" {
			v.job("dig_block", at)
		} else {
			v.job("move_to_position", at, args{"range": 0, "dig": true, "bridge": true})
		}
	}
}
