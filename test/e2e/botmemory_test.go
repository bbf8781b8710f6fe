//go:build unix

package e2e

import (
	"context"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestBotsAndTheirMemoryOutliveARestart(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "bots: {obey: [sam]}\n", flatOffline+"\nview-distance=2")
	s := startSandbox(t, dir)
	player := s.as("player")
	for _, name := range []string{"Alex", "Guest"} {
		player.call("spawn_bot", args{"name": name})
	}
	player.call("remove_bot", args{"name": "Guest"})
	player.call("remember", args{"bot": "Alex", "name": "well", "x": 7, "y": -60, "z": 0, "note": "deep"})
	s.stop()

	s = startSandbox(t, dir)
	s.await(`Alex joined the game`)
	s.await(`Steward joined the game`)
	player = s.as("player")
	testkit.Lacks(t, player.call("list_bots", nil, "Steward", "Alex"), "Guest")
	player.call("spawn_bot", args{"name": "Alex"})
	player.fails("spawn_bot", args{"name": "Alex"}, "already")
	player.call("recall", args{"bot": "Alex"}, "deep")
	player.call("recall", args{"bot": "Steward"}, "remembers nothing")
	player.call("move_to_position", args{"bot": "Alex", "place": "well"}, "Arrived")

	const uri = "minecraft-server-mcp://bot/chat?bot=Steward"
	updates := make(chan string, 100)
	subscriber := connect(t, s.transport(tokenOf("player")), &sdk.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { updates <- r.Params.URI },
	})
	testkit.Check(t, subscriber.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}))
	sam, err := joinAsGuest(t, dir, join.Options{Name: "Sam"})
	testkit.Check(t, err)
	testkit.Check(t, sam.Conn.Send(&proto.Chat{Message: "Steward, come", Time: time.Now().UnixMilli()}))
	s.await(`<Steward> Coming\.`)
	testkit.Receive(t, "word of the chat", updates)
	chat, err := player.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
	testkit.Check(t, err)
	testkit.Contains(t, chat.Contents[0].Text, "<Sam> Steward, come")
}
