//go:build peers

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

func TestTheHutBuildsOnFlyingSquid(t *testing.T) {
	t.Parallel()
	_, port := startSquid(t, "1.21.1", true)
	watcher := spawn(t, node(t, "watcher.js", "1.21.1", fmt.Sprint(port)))
	watcher.await("watching")
	bot := botOverStdio(t, port)
	corner := firstPosition(t, bot.call("get_position", nil)).Pos().Offset(2, 0, 2)
	for item, count := range map[string]int{"oak_planks": 46, "cobblestone": 25} {
		bot.call("send_chat", args{"message": fmt.Sprintf("/give LLMBot %s %d", item, count)})
		bot.awaitText("list_inventory", nil, item)
	}
	wall := "#####\n#...#\n#...#\n#...#\n#####"
	doorway := strings.Replace(wall, "#####", "##.##", 1)
	layers := []string{doorway, doorway, wall, strings.Repeat("ccccc\n", 5)}
	bot.call("build", args{
		"origin": []int{corner.X, corner.Y, corner.Z}, "palette": args{"#": "oak_planks", "c": "cobblestone"}, "layers": layers,
	}, "Built 71 blocks", "placed 71")

	// mineflayer, watching, must have been told of every block.
	for pos := range (cube.Box{Min: corner.Vec(), Max: corner.Offset(4, 3, 4).Vec()}).Blocks() {
		symbol := strings.Split(layers[pos.Y-corner.Y], "\n")[pos.Z-corner.Z][pos.X-corner.X]
		if block := map[byte]string{'#': "oak_planks", 'c': "cobblestone"}[symbol]; block != "" {
			watcher.await(fmt.Sprintf("block %d %d %d %s", pos.X, pos.Y, pos.Z, block))
		}
	}
}

func TestALongWalkOnFlyingSquid(t *testing.T) {
	t.Parallel()
	s, _ := startSquid(t, "1.21.4", false)
	bot := s.as("player")
	from := firstPosition(t, bot.call("get_position", nil))
	bot.call("move_to_position", args{"x": from.X + 45, "z": from.Z + 40}, "Arrived")
	if gap := firstPosition(t, bot.call("get_position", nil)).Sub(from).Flat().Distance(cube.Vec{X: 45, Z: 40}); gap > 2 {
		t.Errorf("ended %.1f blocks from the goal", gap)
	}
}
