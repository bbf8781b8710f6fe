//go:build unix

package e2e

import (
	"context"
	"path/filepath"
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
	player.call("select_bot", args{"name": "Alex"})
	s.stop()

	s = startSandbox(t, dir)
	s.await(`Alex joined the game`)
	s.await(`Steward joined the game`)
	player = s.as("player")
	testkit.Lacks(t, player.call("list_bots", nil, "Steward", "Alex"), "Guest")
	player.call("spawn_bot", args{"name": "Alex"})
	player.fails("spawn_bot", args{"name": "Alex"}, "already")
	player.fails("spawn_bot", args{"name": "guest"}, "knows that bot as Guest")
	player.call("recall", args{"bot": "Alex"}, "deep")
	player.call("recall", nil, "deep")
	player.call("recall", args{"bot": "Steward"}, "Steward remembers nothing yet")
	player.fails("move_to_position", args{"place": "death"}, "Alex remembers no death")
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

func TestARestoredServerStillKnowsItsBots(t *testing.T) {
	t.Parallel()
	const backups = "backups: {every: 0, reserveMiB: 0}\n"
	s := startSandbox(t, serverFolder(t, backups, flatOffline+"\nview-distance=2\nwhite-list=true"))
	s.as("owner").call("spawn_bot", args{"name": "Alex"})
	s.as("owner").call("backup_create", nil)
	restored := filepath.Join(t.TempDir(), "restored")
	testkit.Contains(t, s.cli("backup", "restore", "latest", "--to", restored), "bots' memory are in no backup")
	s.stop()
	testkit.Contains(t, testkit.ReadFile(t, restored, "whitelist.json"), "Alex")

	testkit.WriteFiles(t, restored, map[string]string{".mcsteward/config.yml": settings(backups)})
	s = startSandbox(t, restored)
	testkit.Lacks(t, testkit.ReadFile(t, restored, "whitelist.json"), "Alex")
	s.as("owner").call("spawn_bot", args{"name": "Alex"})
}
