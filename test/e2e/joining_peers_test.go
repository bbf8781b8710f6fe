//go:build peers

package e2e

import (
	"encoding/hex"
	"strconv"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMinecraftProtocolInOnlineModeAdmitsAVouchedBot(t *testing.T) {
	t.Parallel()
	mojang := newSessionMock(t)
	dir := serverFolder(t, mojang.vouchSettings(), "online-mode=true")
	settings, err := properties.LoadServer(dir)
	testkit.Check(t, err)
	s := start(t, dir, "run", "--", "node", testkit.Peers(t, "online-server.js"), settings.Word("server-port", ""), "1.21.4")
	s.awaitReady()
	s.as("player").call("send_chat", args{"message": "hello"})
	s.await("Steward joined as " + join.OfflineProfile("Steward").UUID.String())
	s.await("<Steward> hello")

	_, err = joinAsGuest(t, dir, join.Options{Name: "Alex", Vouch: mojang.account})
	testkit.Check(t, err)
	if _, err := joinAsGuest(t, dir, join.Options{Name: "Steward"}); join.CauseOf(err) != join.Unverified {
		t.Errorf("an outsider with the bot's name got %v", err)
	}
}

func TestBotCompletesTheEncryptionOfAWorldOpenedToLAN(t *testing.T) {
	t.Parallel()
	port := strconv.Itoa(testkit.FreePort(t))
	world := spawn(t, node(t, "online-server.js", port, "1.21.1", "lan"))
	world.await("listening")
	bot := connect(t, &sdk.CommandTransport{Command: command(t, t.TempDir(), "bot", "--host", "127.0.0.1", "--port", port)}, nil)
	bot.call("send_chat", args{"message": "hello"})
	world.await("<LLMBot> hello")
}

func TestABotJoinsTheBackendOfAProxyByTheServersOwnSettings(t *testing.T) {
	t.Parallel()
	for proxy, files := range map[string]map[string]string{
		"velocity": {"config/paper-global.yml": "proxies:\n  proxy-protocol: true\n  velocity:\n    enabled: true\n    secret: open-sesame\n"},
		"bungee":   {"spigot.yml": "settings:\n  bungeecord: true\n", "plugins/BungeeGuard/config.yml": "allowed-tokens:\n  - open-sesame\n"},
	} {
		t.Run(proxy, func(t *testing.T) {
			t.Parallel()
			dir := serverFolder(t, "", "online-mode=false")
			testkit.WriteFiles(t, dir, files)
			settings, err := properties.LoadServer(dir)
			testkit.Check(t, err)
			s := start(t, dir, "run", "--", "node", testkit.Peers(t, "backend-server.js"), settings.Word("server-port", ""), "1.21.4", proxy, "open-sesame")
			s.awaitReady()
			s.as("player").call("send_chat", args{"message": "hello"})
			id := join.OfflineProfile("Steward").UUID
			s.await("Steward was forwarded from 127.0.0.1 as " + hex.EncodeToString(id[:]))
			s.await("<Steward> hello")
			if _, err := joinAsGuest(t, dir, join.Options{Name: "Alex"}); err == nil {
				t.Error("the backend admits anyone, so the bot's joining shows nothing")
			}
		})
	}
}
