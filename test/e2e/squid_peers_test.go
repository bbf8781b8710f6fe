//go:build peers

package e2e

import (
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// startSquid runs flying-squid under `run`, on hills or on flat land, and returns its game port too.
func startSquid(t testing.TB, version string, flat bool) (*steward, int) {
	t.Helper()
	dir := serverFolder(t, "bots: {viewDistance: 5}\n", "online-mode=false")
	file, err := properties.LoadServer(dir)
	testkit.Check(t, err)
	port, err := file.Port("server-port", 0)
	testkit.Check(t, err)
	server := node(t, "flying-squid.js", version, fmt.Sprint(port)).Args
	if flat {
		server = append(server, "flat")
	}
	s := start(t, dir, append([]string{"run", "--"}, server...)...)
	s.await("flying-squid is ready")
	s.awaitReady()
	return s, port
}

func TestBotPlaysOnFlyingSquid(t *testing.T) {
	for _, version := range []string{"1.21.1", "1.21.4"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			s, port := startSquid(t, version, false)
			var watcher *process
			if version == "1.21.1" { // On 1.21.4 the server garbles what one player sends another.
				watcher = spawn(t, node(t, "watcher.js", version, fmt.Sprint(port)))
				watcher.await("watching")
			}
			player := s.as("player")
			playOnSquid(t, player, "Steward", 14, watcher)
			player.call("remove_bot", args{"name": "Steward"})
			playOnSquid(t, botOverStdio(t, port, "--view-distance", "5"), "LLMBot", -14, watcher)
		})
	}
}

// playOnSquid walks so far south, digs the ground, puts it back and chats.
func playOnSquid(t *testing.T, bot *client, name string, south int, watcher *process) {
	from := firstPosition(t, bot.call("get_position", nil)).Pos()
	bot.awaitText("get_block_info", blockArgs(from.Offset(64, 0, 0)), " at (") // It is beyond the land that comes unasked.
	bot.call("move_to_position", args{"x": from.X + 4, "z": from.Z + south})
	feet := firstPosition(t, bot.call("get_position", nil))
	if walked := feet.Distance(from.Floor()); walked < 12 {
		t.Fatalf("walked %.1f blocks", walked)
	}
	ground := firstPosition(t, bot.call("find_blocks", args{"blockType": "grass_block"})).Pos()
	testkit.Lacks(t, bot.call("dig_block", blockArgs(ground), "Dug grass_block", "+1 dirt"), "unconfirmed") // The drop confirms it.
	place := blockArgs(ground)
	place["item"] = "dirt"
	bot.call("place_block", place, "Placed dirt", "-1 dirt")
	bot.call("send_chat", args{"message": "héllo from " + name})
	bot.call("read_chat", nil, "héllo from "+name)
	if watcher != nil {
		at := func(pos cube.Pos) string { return fmt.Sprintf("block %d %d %d ", pos.X, pos.Y, pos.Z) }
		watcher.await("(?s)" + at(ground) + "air.*" + at(ground) + "dirt.*chat <" + name + "> héllo from " + name)
	}
}
