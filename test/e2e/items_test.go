package e2e

import (
	"maps"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestItemsAreMadeAndStoredThroughTheEndpoint(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "online-mode=false\nlevel-type=minecraft:flat"))
	bot, owner := s.as("player"), s.as("owner")
	console := func(command string) string { return owner.call("server_command", args{"command": command}) }
	bot.call("list_inventory", nil, "nothing")
	console("setblock 3 -60 3 chest")
	console("give Steward cherry_log 3")
	bot.awaitText("list_inventory", nil, "3 cherry_log")

	bot.call("can_craft", args{"itemName": "wooden_pickaxe"}, "No")
	bot.call("craft-item", args{"outputItem": "Minecraft:Cherry_Planks", "amount": "3"}, "+12 cherry_planks", "-3 cherry_log")
	bot.call("craft_item", args{"outputItem": "stick"})
	bot.call("craft_item", args{"outputItem": "crafting_table"})
	bot.call("craft_item", args{"outputItem": "wooden_pickaxe"}, "+1 wooden_pickaxe")
	bot.fails("craft_item", args{"outputItem": "stick", "amount": nil}, "amount")
	put := blockArgs(cube.Pos{X: 3, Y: -60, Z: 3})
	maps.Copy(put, args{"action": "put", "item": "pickaxe"})
	bot.call("transfer_items", put, "-1 wooden_pickaxe")

	s.typeLine("data get block 3 -60 3 Items")
	s.await("minecraft:wooden_pickaxe")
	testkit.Lacks(t, owner.call("player_get", args{"name": "Steward"}, "cherry_planks"), "wooden_pickaxe")
}
