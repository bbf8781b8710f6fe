//go:build unix && peers

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// javaGame is a bot on the Java server, whose console judges it.
type javaGame struct {
	*client
	// home is where the bot first stood.
	home cube.Pos
}

func (g javaGame) console(command string, reply ...string) string {
	g.t.Helper()
	return g.call("server_command", args{"command": command}, reply...)
}

func xyz(pos cube.Pos) string { return fmt.Sprintf("%d %d %d", pos.X, pos.Y, pos.Z) }

func TestABotPlaysOnTheJavaServer(t *testing.T) {
	t.Parallel()
	onEachJavaRelease(t, func(t *testing.T, release string) {
		dir := javaFolder(t, "", "view-distance=3")
		useRealWorld(t, dir, "forest-1.18.1")
		s := startJava(t, dir, release)
		g := javaGame{client: s.as("judge")}
		g.home = firstPosition(t, g.call("get_position", nil)).Pos()
		g.seeTheLand()
		g.handleItems()
		g.meetOthers()
		g.walkDigAndPlace()
		g.workScreens()
		g.rideVehicles()
		g.farmAndFish()
		g.takeAPortal()
		g.changeServers()
		g.readEveryComponent()
		wantNoComplaints(t, s)

		// That shows something only if the server does complain of a player who sinks into the ground.
		alex, err := joinAsGuest(t, dir, join.Options{Name: "Alex", Data: realReports(t)})
		testkit.Check(t, err)
		testkit.Eventually(t, "a complaint about Alex", func() bool {
			testkit.Check(t, alex.Conn.Send(&proto.MovePlayer{HasPos: true, Pos: g.home.Floor().Add(cube.Vec{Y: -0.1})}))
			time.Sleep(100 * time.Millisecond)
			return strings.Contains(s.output.String(), "Alex moved wrongly")
		})
	})
}

// seeTheLand compares blocks all around, from bedrock to the treetops, with what the server has there.
func (g javaGame) seeTheLand() {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 24 {
		pos := g.home.Offset(random.IntN(65)-32, random.IntN(12)-4, random.IntN(65)-32)
		if i%2 == 0 {
			pos.Y = -64 + 5*i
		}
		name, _, _ := strings.Cut(g.awaitText("get_block_info", blockArgs(pos), " at ("), " at (")
		g.console("execute if block "+xyz(pos)+" "+name, "Test passed")
	}
}

func (g javaGame) handleItems() {
	chest := g.home.Offset(0, 2, 1)
	g.console("setblock " + xyz(chest) + " chest")
	g.console(`give Steward diamond_sword{enchantments:{sharpness:3},custom_name:"Schwert ä",damage:5}`)
	g.console(`give Steward potion{potion_contents:{potion:healing}}`)
	g.console("give Steward oak_planks 40")
	// The planks come last, so they are read right only if the components before them were.
	testkit.Contains(g.t, g.awaitText("list_inventory", nil, "40 oak_planks"), `named "Schwert ä", sharpness 3, 1556 uses left`, "1 potion")

	transfer := func(action, item string, count int) {
		g.call("transfer_items", args{"x": chest.X, "y": chest.Y, "z": chest.Z, "action": action, "item": item, "count": count})
	}
	transfer("put", "potion", 1)
	transfer("put", "oak_planks", 7)
	transfer("take", "oak_planks", 2)
	g.console("data get block "+xyz(chest)+" Items", `count: 5, id: "minecraft:oak_planks"`, "minecraft:healing")
	g.console("data get entity Steward Inventory", "Schwert ä")
	g.call("list_inventory", nil, "35 oak_planks")
	g.console("setblock " + xyz(chest) + " air")
}

func (g javaGame) meetOthers() {
	g.console("summon cow " + xyz(g.home.Offset(-2, 2, 2)))
	g.awaitText("find_entity", args{"type": "cow"}, "cow #")
	g.call("attack", args{"entity": "cow"}, "Killed cow")
	g.console("data get entity @n[type=cow] Health", "No entity was found")

	g.call("spawn_bot", args{"name": "Second"})
	g.awaitText("find_entity", args{"bot": "Steward", "type": "player"}, `"Second"`)
	g.call("send_chat", args{"bot": "Second", "message": "héllo 世界"})
	g.awaitText("read_chat", args{"bot": "Steward"}, "<Second> héllo 世界")
	g.call("remove_bot", args{"name": "Second"})
	g.awaitText("find_entity", args{"type": "player"}, "No player")
}

func (g javaGame) walkDigAndPlace() {
	g.call("move_to_position", args{"x": g.home.X + 14, "z": g.home.Z + 4})
	feet := firstPosition(g.t, g.call("get_position", nil)).Pos()
	var actual cube.Vec
	_, numbers, _ := strings.Cut(g.console("data get entity Steward Pos"), "data: ")
	_, err := fmt.Sscanf(numbers, "[%fd, %fd, %fd]", &actual.X, &actual.Y, &actual.Z)
	if err != nil || actual.Pos() != feet || actual.X < float64(g.home.X+12) {
		g.t.Errorf("the bot believes itself at %v; the server says %s", feet, numbers)
	}

	ground := firstPosition(g.t, g.call("find_blocks", args{"blockType": "grass_block"})).Pos()
	g.call("dig_block", blockArgs(ground), "Dug grass_block", "+1 dirt")
	g.console("execute if block "+xyz(ground)+" air", "Test passed")
	place := blockArgs(ground)
	place["item"] = "oak_planks"
	g.call("place_block", place, "Placed oak_planks")
	g.awaitText("list_inventory", nil, "34 oak_planks") // Minestom acknowledges the click before it takes the item.
	g.console("execute if block "+xyz(ground)+" oak_planks", "Test passed")
}

// changeServers goes through configuration twice, and then dies.
func (g javaGame) changeServers() {
	g.call("send_chat", args{"message": "/server b"})
	g.awaitText("get_block_info", args{"x": 0, "y": -1, "z": 0}, "sandstone")
	g.call("move_to_position", args{"x": 3, "z": 0})
	g.call("send_chat", args{"message": "/server a"})
	g.awaitText("get_position", nil, g.home.String())
	g.call("list_inventory", nil, "34 oak_planks")

	g.console("kill Steward")
	g.awaitText("observe", nil, "the bot died")
	g.call("jump", nil)
}

// readEveryComponent has the server send pages of items, each ending in as many diamonds as its number.
func (g javaGame) readEveryComponent() {
	for page, pages := 1, 1; page <= pages; page++ {
		_, reply, _ := strings.Cut(g.console(fmt.Sprint("give-samples Steward ", page)), " of ")
		_, err := fmt.Sscanf(reply, "%d,", &pages)
		testkit.Check(g.t, err)
		// Slots come one by one first. The answer to a command follows the whole window.
		g.call("send_chat", args{"message": "/nothing"})
		testkit.Lacks(g.t, g.call("list_inventory", nil, fmt.Sprintf(" %d diamond", page)), "could not be read")
	}
}
