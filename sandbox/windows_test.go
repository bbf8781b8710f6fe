package sandbox_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

func TestShiftClickingAResultCraftsAllThatItCan(t *testing.T) {
	c := play(t)
	c.run("give Tester birch_log 3")
	c.clickSlot(36, 0, proto.ClickPickUp)
	c.clickSlot(2, 0, proto.ClickPickUp)
	want(t, "result", last[*proto.ContainerSetContent](c).Slots[0].Count, 4)
	c.clickSlot(0, 0, proto.ClickQuickMove)
	want(t, "inventory", c.state().Items, items{"birch_planks": 12})
	want(t, "count in the last slot of the hotbar", c.state().Inventory[8].Count, 12)

	c.clickSlot(44, 0, proto.ClickPickUp)
	c.clickSlot(proto.OutsideWindow, 0, proto.ClickDrag)
	for slot := 1; slot <= 4; slot++ {
		c.clickSlot(slot, 1, proto.ClickDrag)
	}
	c.clickSlot(proto.OutsideWindow, 2, proto.ClickDrag)
	c.clickSlot(0, 1, proto.ClickPickUp)
	c.do(&proto.ContainerClose{})
	want(t, "after closing", c.state().Items, items{"birch_planks": 8, "crafting_table": 1})
}

func TestAWrongPredictionIsCorrectedSlotBySlot(t *testing.T) {
	c := play(t)
	c.run("give Tester stone 5")
	stateID, stone := last[*proto.ContainerSetSlot](c).StateID, last[*proto.ContainerSetSlot](c).Stack
	c.forget()
	c.do(&proto.ContainerClick{StateID: stateID, Slot: 36, Button: 1, Changed: []proto.Prediction{{Slot: 36}}, Cursor: stone})
	want(t, "slot and cursor", []int{last[*proto.ContainerSetSlot](c).Stack.Count, last[*proto.SetCursorItem](c).Stack.Count}, []int{2, 3})
	c.do(&proto.ContainerClick{Window: 7, StateID: proto.StaleState})
	want(t, "whole windows sent", len(heard[*proto.ContainerSetContent](c)), 0)
}

func TestAFurnaceCooksOneItemInTwoHundredTicks(t *testing.T) {
	c, furnace := play(t), at(2, 0, 0)
	c.run("setblock 2 -60 0 furnace", "give Tester raw_iron 3", "give Tester oak_planks")
	c.click(furnace, cube.West)
	c.clickSlot(30, 0, proto.ClickQuickMove)
	c.clickSlot(31, 0, proto.ClickQuickMove)
	c.step(198)
	c.wantBlock(furnace, "furnace", "lit=true")
	want(t, "a tick early", c.server.Container(furnace), items{"raw_iron": 3})
	c.step(1)
	want(t, "on time", c.server.Container(furnace), items{"raw_iron": 2, "iron_ingot": 1})
	c.step(300)
	c.wantBlock(furnace, "furnace", "lit=false")
	c.clickSlot(2, 0, proto.ClickQuickMove)
	want(t, "from one plank", c.state().Items, items{"iron_ingot": 1})
}

func TestAWindowClosesWithDistanceAndABrokenChestSpills(t *testing.T) {
	c, chest := play(t), at(2, 0, 0)
	c.run("setblock 2 -60 0 chest{Items:[{Slot:1b,id:apple,count:7}]}", "setblock 2 -59 0 stone")
	c.click(chest, cube.West)
	want(t, "window under a stone", c.state().Window, 0)
	c.run("setblock 2 -59 0 air")
	c.click(chest, cube.West)
	c.clickSlot(1, 1, proto.ClickPickUp)
	c.run("tp Tester 20 -60 0", "setblock 2 -60 0 air destroy")
	want(t, "closed window", last[*proto.ContainerClose](c).Window, 1)
	want(t, "from the cursor", c.state().Items, items{"apple": 4})
	want(t, "spilt", c.dropped(), items{"apple": 3, "chest": 1})
}

func TestRandomClicksNeitherMakeNorLoseItems(t *testing.T) {
	for seed, block := range []string{"chest", "furnace", "hopper", "crafting_table", "note_block"} {
		c, pos, random := play(t), at(2, 0, 0), rand.New(rand.NewPCG(uint64(seed), 0))
		given := items{"dirt": 700, "ender_pearl": 40, "iron_boots": 2, "shield": 1, "bucket": 3}
		c.run("setblock 2 -60 0 "+block, "give Tester dirt 700", "give Tester ender_pearl 40", "give Tester iron_boots 2",
			"give Tester bucket 3", "give Tester shield")
		c.click(pos, cube.West)
		for range 1500 {
			slot, button := random.IntN(66)-1, random.IntN(2)
			if random.IntN(3) == 0 {
				button = random.IntN(12)
			}
			c.clickSlot(slot, button, proto.ClickMode(random.IntN(7)))
			c.forget()
		}
		c.do(&proto.ContainerClose{})
		total := c.dropped()
		for _, place := range []items{c.state().Items, c.server.Container(pos)} {
			for item, count := range place {
				total[item] += count
			}
		}
		want(t, "items after clicking in "+block, total, given)
		for _, stack := range c.state().Inventory {
			if stack.Count > c.Release().Item(stack.Item).StackSize {
				t.Errorf("%s left a stack of %d", block, stack.Count)
			}
		}
	}
}
