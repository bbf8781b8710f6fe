package inventory_test

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/menu"
	"github.com/mcsteward/mcsteward/test/testkit"
)

type game struct{ *gamedata.Release }

func newGame(t testing.TB) game {
	data, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	testkit.Check(t, err)
	return game{data}
}

func (g game) stack(name string, count int) proto.Stack {
	return proto.Stack{Item: g.Items.Named(name).ID, Count: count}
}

func (g game) screen(id int, name string) *proto.OpenScreen {
	kind, _ := g.Menus.ID(name)
	return &proto.OpenScreen{Window: id, Menu: kind}
}

func TestApplyFollowsEveryNumbering(t *testing.T) {
	g := newGame(t)
	v := inventory.New(g.Release)
	before := v
	chest := make([]proto.Stack, 27+inventory.CarriedSize)
	chest[0], chest[27], chest[62] = g.stack("diamond", 9), g.stack("dirt", 5), g.stack("torch", 2)
	for _, packet := range []proto.Packet{
		g.screen(3, "generic_9x3"),
		&proto.ContainerSetContent{Window: 3, Slots: chest, Cursor: g.stack("dirt", 1)},
		&proto.ContainerSetSlot{Window: 3, Slot: 54, Stack: g.stack("bread", 4)},
		&proto.SetPlayerInventory{Slot: 1, Stack: g.stack("stick", 7)},
		&proto.SetPlayerInventory{Slot: 36, Stack: g.stack("iron_boots", 1)},
		&proto.SetPlayerInventory{Slot: 39, Stack: g.stack("iron_helmet", 1)},
		&proto.SetPlayerInventory{Slot: 40, Stack: g.stack("shield", 1)},
		&proto.ContainerSetSlot{Slot: inventory.ResultSlot, Stack: g.stack("chest", 1)}, // only a preview
		&proto.SetHeldSlot{Slot: 8},
		// None of these exists.
		&proto.SetHeldSlot{Slot: 9}, &proto.SetPlayerInventory{Slot: 41, Stack: chest[0]}, &proto.ContainerSetData{Window: 3, Property: 99},
		&proto.ContainerSetSlot{Window: 3, Slot: 63, Stack: chest[0]}, &proto.ContainerSetSlot{Window: 4, Slot: 30, Stack: chest[0]},
		&proto.ContainerSetSlot{Slot: -7, Stack: chest[0]}, &proto.ContainerSetSlot{Slot: 46, Stack: chest[0]},
	} {
		if !v.Apply(packet) {
			t.Errorf("%T was not taken in", packet)
		}
	}
	want := map[string]int{"dirt": 6, "torch": 2, "bread": 4, "stick": 7, "iron_boots": 1, "iron_helmet": 1, "shield": 1}
	if diff := cmp.Diff(want, v.Counts()); diff != "" {
		t.Errorf("counts (-want +got):\n%s", diff)
	}
	for place, name := range map[gamedata.EquipmentSlot]string{
		gamedata.MainHand: "torch", gamedata.OffHand: "shield", gamedata.Feet: "iron_boots", gamedata.Head: "iron_helmet", gamedata.Legs: "air",
	} {
		if got := g.Item(v.Equipped(place).Item).Name; got != name {
			t.Errorf("%v has %s, want %s", place, got, name)
		}
	}
	if len(before.Counts()) != 0 || before.WindowID() != 0 {
		t.Error("an earlier copy has changed")
	}
	v.Close()
	if v.Apply(&proto.ContainerSetContent{Window: 3, Slots: chest}); v.WindowID() != 0 {
		t.Error("a late packet opened a closed window again")
	}
}

func TestUnusualWindows(t *testing.T) {
	g := newGame(t)
	for name, c := range map[string]struct{ slots, firstCarried int }{"crafter_3x3": {46, 9}, "furnace": {39, 3}, "lectern": {1, -1}} {
		v, slots := inventory.New(g.Release), make([]proto.Stack, c.slots)
		slots[max(c.firstCarried, 0)] = g.stack("book", 1)
		v.Apply(g.screen(1, name))
		v.Apply(&proto.ContainerSetContent{Window: 1, Slots: slots})
		if carried := v.Slot(inventory.FirstStored).Count == 1; carried != (c.firstCarried >= 0) || !v.WindowReady() {
			t.Errorf("%s: the book is the player's: %t", name, carried)
		}
	}
}

// player is the server's side, on which plans are tried.
type player struct{ thrown int }

func (p *player) Creative() bool          { return false }
func (p *player) Throw(stack proto.Stack) { p.thrown += stack.Count }

// mirror returns an inventory that has been sent the window.
func (g game) mirror(window *menu.Window, name string) *inventory.Inventory {
	v, content := inventory.New(g.Release), &proto.ContainerSetContent{Window: 1}
	for i := range window.Len() {
		content.Slots = append(content.Slots, *window.Slot(i))
	}
	v.Apply(g.screen(1, name))
	v.Apply(content)
	return &v
}

func (g game) scatter(random *rand.Rand, slots []proto.Stack, names ...string) {
	fullness := random.Float64()
	for i := range slots {
		if name := names[random.IntN(len(names))]; random.Float64() < fullness*1.2 {
			slots[i] = g.stack(name, 1+random.IntN(g.Items.Named(name).StackSize))
			if random.IntN(12) == 0 {
				slots[i].CustomName, slots[i].Patch = "keep", "keep"
			}
		}
	}
}

func replay(t *testing.T, plan *inventory.Plan, window *menu.Window, from int) {
	t.Helper()
	for _, click := range plan.Clicks {
		window.Click(click.Slot, click.Button, click.Mode)
	}
	for i := from; i < window.Len(); i++ {
		if got := *window.Slot(i); !menu.Same(got, plan.Slots[i]) || !window.Cursor.Empty() {
			t.Fatalf("slot %d holds %+v and the cursor %+v; the plan expected %+v", i, got, window.Cursor, plan.Slots[i])
		}
	}
}

func TestTransfersAndThrowsDoWhatTheyPredict(t *testing.T) {
	g := newGame(t)
	for seed := range uint64(300) {
		random, owner := rand.New(rand.NewPCG(seed, 0)), &player{}
		opener, chest := menu.Opener{Rules: g.Rules(nil), Owner: owner, Inventory: &menu.Inventory{}}, &menu.Container{Slots: make([]proto.Stack, 27)}
		kinds := []string{"dirt", "egg", "shears", "stick"}
		g.scatter(random, opener.Inventory.Slots[:menu.StorageSlots], kinds...)
		g.scatter(random, chest.Slots, kinds...)
		window := opener.Open(chest)
		plan, item := g.mirror(window, "generic_9x3").Plan(), g.Items.Named(kinds[seed%4])
		wanted := func(stack proto.Stack) bool { return stack.Item == item.ID }
		count := 1 + random.IntN(100)
		if moved := plan.Transfer(plan.Ours(), plan.Theirs(), wanted, count); moved > count {
			t.Fatalf("moved %d of %d", moved, count)
		}
		plan.Transfer(plan.Theirs(), plan.Ours(), wanted, 1+random.IntN(100))
		thrown := plan.Throw(plan.Ours(), wanted, 1+random.IntN(70))
		if replay(t, plan, window, 0); owner.thrown != thrown {
			t.Fatalf("seed %d: threw %d, planned %d", seed, owner.thrown, thrown)
		}
	}
}

func TestAFilledGridCraftsExactlyThatManyAndDropsNothing(t *testing.T) {
	g, crafted := newGame(t), 0
	for seed := range uint64(300) {
		random, owner := rand.New(rand.NewPCG(seed, 1)), &player{}
		opener := menu.Opener{Rules: g.Rules(nil), Owner: owner, Inventory: &menu.Inventory{}}
		g.scatter(random, opener.Inventory.Slots[:menu.StorageSlots], "oak_planks", "cherry_planks", "stick", "oak_log", "coal", "charcoal")
		result := g.Items.Named([]string{"chest", "wooden_axe", "torch", "oak_planks", "ladder", "campfire"}[seed%6])
		recipe, window := g.Rules(nil).RecipesFor(result.ID)[0], opener.CraftingTable()
		before := g.mirror(window, "crafting")
		plan, asked := before.Plan(), 1+random.IntN(70)
		crafts := plan.FillGrid(recipe, asked)
		if possible := before.Stock().Crafts(recipe) > 0 && before.HasRoomToCraft(recipe, asked); crafts > asked || possible != (crafts > 0) {
			t.Fatalf("seed %d: %d of %d crafts, though possible is %t", seed, crafts, asked, possible)
		}
		replay(t, plan, window, 1)
		window.Click(inventory.ResultSlot, 0, proto.ClickQuickMove)
		after := g.mirror(window, "crafting")
		if gained := after.Count(result.ID) - before.Count(result.ID); gained != crafts*recipe.Count || owner.thrown > 0 {
			t.Fatalf("seed %d: %d crafts of %s gave %d and dropped %d", seed, crafts, result.Name, gained, owner.thrown)
		}
		for slot, stack := range before.All() {
			if inventory.Precious(stack) && !menu.Same(after.Slot(slot), stack) {
				t.Fatalf("seed %d: the named stack in slot %d was used", seed, slot)
			}
		}
		crafted += min(crafts, 1)
	}
	if crafted < 150 {
		t.Errorf("only %d seeds crafted anything", crafted)
	}
}
