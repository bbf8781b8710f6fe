package bots_test

import (
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// furnish sets out everything that the examples of api_reference expect.
func furnish(r *bottest.Rig) {
	r.Command("fill %v %v oak_log", r.At(6, 0, 6), r.At(6, 4, 6))
	r.Command("fill %v %v oak_leaves[distance=1] keep", r.At(4, 3, 4), r.At(8, 5, 8))
	r.Command("setblock %v lever[face=floor]", r.At(-3, 0, 0))
	r.Command("setblock %v chest", r.At(-3, 0, 2))
	r.Command("setblock %v furnace", r.At(-3, 0, -2))
	r.Command("setblock %v crafting_table", r.At(-3, 0, -4))
	r.Command("summon cow %v {NoAI:1b}", r.At(0, 0, -7))
	for _, item := range []string{
		"oak_log 16", "oak_planks 128", "oak_stairs 8", "stick 8", "cobblestone 128", "dirt 32", "glass 16", "coal 8", "raw_iron 3",
		"iron_pickaxe", "iron_sword", "iron_helmet", "bread 4", "wooden_hoe", "wheat_seeds 4", "bucket",
	} {
		r.Command("give Steward %s", item)
	}
}

func TestEveryExampleOfTheReferenceRuns(t *testing.T) {
	var reference string
	bottest.Run(t, bottest.Config{Flat: true}, func(_ *testing.T, r *bottest.Rig) { reference = r.Call("api_reference", "") })
	examples := regexp.MustCompile(`(?m)^(\w+)\(.*\n.*\n  Example: (.*(?:\n.+)*)`).FindAllStringSubmatch(reference, -1)
	if len(examples) < 20 {
		t.Fatalf("found %d examples in:\n%s", len(examples), reference)
	}
	for _, example := range examples {
		name, code := example[1], example[2]
		t.Run(name, func(t *testing.T) {
			if !regexp.MustCompile(`\b` + name + `\(`).MatchString(code) {
				t.Fatalf("the example does not call it: %q", code)
			}
			bottest.Run(t, bottest.Config{Flat: true}, func(_ *testing.T, r *bottest.Rig) {
				furnish(r)
				if name == "fly_to" {
					r.Command("gamemode creative Steward")
				}
				if name == "follow" {
					r.Call("spawn_bot", `{"name":"Alex"}`)
				}
				r.Call("run_code", bottest.Code("%s", code))
			})
		})
	}
}

func TestExampleOfTheManualRuns(t *testing.T) {
	page := testkit.ReadFile(t, testkit.Root(t), "docs", "scripts.md")
	code := regexp.MustCompile("(?s)```js\n(.*?)```").FindStringSubmatch(page)[1]
	bottest.Run(t, bottest.Config{Flat: true}, func(_ *testing.T, r *bottest.Rig) {
		furnish(r)
		r.Call("run_code", bottest.Code("%s", code), `{"oak_log":1}`, `"name":"bread"`)
	})
}
