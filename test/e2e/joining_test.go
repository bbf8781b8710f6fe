//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	smallFlatWorld = "level-type=minecraft:flat\nview-distance=2\n"
	guardedServer  = smallFlatWorld + "online-mode=true\nenforce-secure-profile=true\nwhite-list=true\n"
)

func TestBotJoinsAnOnlineServerAndPlayersAreCheckedAsBefore(t *testing.T) {
	t.Parallel()
	mojang := newSessionMock(t)
	dir := serverFolder(t, mojang.vouchSettings(), guardedServer+"resource-pack=http://127.0.0.1:1/pack.zip\nrequire-resource-pack=true\nenable-code-of-conduct=true")
	owners := accountList("Alex", "Sam")
	testkit.WriteFiles(t, dir, map[string]string{"whitelist.json": owners, "ops.json": accountList("Alex"), "codeofconduct/en_us.txt": "Be kind."})
	s := startSandbox(t, dir)
	owner := s.as("owner")

	alex, err := joinAsGuest(t, dir, join.Options{Name: "Alex", Vouch: mojang.account})
	testkit.Check(t, err)
	if alex.Profile.UUID.String() != accountID("Alex") {
		t.Errorf("Alex joined as %v", alex.Profile.UUID)
	}

	const words = `hello @a "}] é`
	owner.call("send_chat", args{"message": words})
	alex.awaitHearing("<Steward> " + words)
	testkit.Contains(t, testkit.ReadFile(t, dir, "whitelist.json"), join.OfflineProfile("Steward").UUID.String())
	testkit.Lacks(t, mojang.asked.String(), "Steward")

	if _, err := joinAsGuest(t, dir, join.Options{Name: "Steward"}); join.CauseOf(err) != join.Unverified {
		t.Errorf("an outsider with the bot's name got %v", err)
	}
	testkit.Contains(t, mojang.asked.String(), "Steward")

	owner.fails("dig_block", args{"x": 2, "y": -61, "z": 2}, "spawn-protection")

	mojang.Close()
	if _, err := joinAsGuest(t, dir, join.Options{Name: "Sam", Vouch: mojang.account}); join.CauseOf(err) != join.Unverified {
		t.Errorf("with the session server down, Sam got %v", err)
	}

	owner.call("spawn_bot", args{"name": "Second"})
	owner.call("remove_bot", args{"name": "Second"})
	testkit.Lacks(t, testkit.ReadFile(t, dir, "whitelist.json"), "Second")
	s.stop()
	if got := testkit.ReadFile(t, dir, "whitelist.json"); got != owners {
		t.Errorf("the whitelist is now %s", got)
	}
	testkit.Contains(t, testkit.ReadFile(t, dir, "server.properties"), "online-mode=true")
}

// The server runs from a start script, which sends its checks through a tap that records them.
func TestABotsHashCannotBeReplayed(t *testing.T) {
	t.Parallel()
	mojang := newSessionMock(t)
	dir := serverFolder(t, mojang.vouchSettings(), guardedServer)
	checks := make(chan string, 8)
	tap := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		endpoint, _ := url.Parse(regexp.MustCompile(`session\.host=([\w:/.]+)`).FindStringSubmatch(testkit.ReadFile(t, dir, "options"))[1])
		r.SetURL(endpoint)
		checks <- r.Out.URL.String()
	}})
	defer tap.Close()
	testkit.WriteFiles(t, dir, map[string]string{"start.sh": `echo "$JDK_JAVA_OPTIONS" >options
JDK_JAVA_OPTIONS="$JDK_JAVA_OPTIONS -Dminecraft.api.session.host=$2" exec "$1" sandbox`})
	s := start(t, dir, "run", "--", "sh", "start.sh", binary(t), tap.URL)
	s.awaitReady()
	s.as("player").call("get_position", nil)

	replay, err := http.Get(testkit.Receive(t, "the bot's check", checks))
	testkit.Check(t, err)
	defer replay.Body.Close()
	if replay.StatusCode != http.StatusNoContent {
		t.Errorf("the replay got %s", replay.Status)
	}
}

func TestVouchingOn26_3GoesThroughDiscovery(t *testing.T) {
	t.Parallel()
	mojang, reports := newSessionMock(t), reportstest.Dir(t, 777)
	dir := serverFolder(t, mojang.vouchSettings(), guardedServer)
	s := start(t, dir, "run", "--reports", reports, "--", binary(t), "sandbox", "--version", gamedata.VersionOf(777), "--reports", reports)
	s.awaitReady()
	s.as("player").call("send_chat", args{"message": "hello"})
	s.await("discoveryHost=http://127.0.0.1")
}

func TestWithoutVouchingOneSentenceSaysWhatToSet(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", guardedServer)
	s := startSandbox(t, dir)
	testkit.Lacks(t, s.as("player").fails("get_position", nil, "online mode", "bots.vouch: true"), ". ", "\n")
	testkit.Lacks(t, s.output.String(), "sessionHost=")
}

func TestOperatorsGetThePlayerTokenByWhisper(t *testing.T) {
	t.Parallel()
	mojang := newSessionMock(t)
	// Guests cannot sign, so their whispers need secure chat to be off.
	dir := serverFolder(t, mojang.vouchSettings(), smallFlatWorld+"online-mode=true\nenforce-secure-profile=false")
	testkit.WriteFiles(t, dir, map[string]string{"ops.json": accountList("Alex")})
	s := startSandbox(t, dir)
	owner := s.as("owner")
	owner.call("get_position", nil)
	alex, err := joinAsGuest(t, dir, join.Options{Name: "Alex", Vouch: mojang.account})
	testkit.Check(t, err)
	sam, err := joinAsGuest(t, dir, join.Options{Name: "Sam", Vouch: mojang.account})
	testkit.Check(t, err)
	whisper := func(from *guest, text string) {
		testkit.Check(t, from.Conn.Send(&proto.ChatCommand{Command: "msg Steward " + text}))
	}

	whisper(sam, "mcp newtoken")
	whisper(sam, "mcp token")
	whisper(sam, "that was all")
	owner.awaitText("read_chat", nil, "that was all")
	whisper(alex, "mcp status")
	alex.awaitHearing(s.url)
	whisper(alex, "mcp token")
	alex.awaitHearing(tokenOf("player"))
	whisper(alex, "mcp newtoken")
	fresh := regexp.MustCompile(`[0-9a-f]{64}`).FindString(alex.awaitHearing("new player token"))
	connect(t, s.transport(fresh), nil).call("get_position", nil)

	testkit.Lacks(t, testkit.ReadFile(t, dir, ".mcsteward", "config.yml"), tokenOf("player"))
	testkit.Lacks(t, sam.heard.String(), "[mcp]")
	for _, public := range []string{s.output.String(), owner.call("read_chat", nil), testkit.ReadFile(t, dir, "logs", "latest.log"), testkit.ReadFile(t, dir, ".mcsteward", "audit.jsonl")} {
		testkit.Lacks(t, public, fresh, tokenOf("player"))
	}
}

func TestAFullServerAndABanAreExplained(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", smallFlatWorld+"max-players=1")
	testkit.WriteFiles(t, dir, map[string]string{"banned-players.json": fmt.Sprintf(
		`[{"uuid": "%s", "name": "Rogue", "reason": "griefing", "expires": "forever"}]`, join.OfflineProfile("Rogue").UUID)})
	player := startSandbox(t, dir).as("player")
	player.fails("spawn_bot", args{"name": "Rogue"}, "banned", "pardon")
	player.call("get_position", nil)
	player.fails("spawn_bot", args{"name": "Second"}, "full", "max-players")
}

func TestBotSurvivesReconfigurationAndFollowsOnlyAllowedTransfers(t *testing.T) {
	t.Parallel()
	ports := [2]int{testkit.FreePort(t), testkit.FreePort(t)}
	lobbyDir := t.TempDir()
	testkit.WriteFiles(t, lobbyDir, map[string]string{"server.properties": fmt.Sprintf("%saccepts-transfers=true\nserver-port=%d", smallFlatWorld, ports[0])})
	lobby := spawn(t, command(t, lobbyDir, "sandbox", "--version", "1.21.4"))
	s := startSandbox(t, serverFolder(t, fmt.Sprintf("bots: {transferHosts: ['127.0.0.1:%d']}", ports[0]), smallFlatWorld))
	player := s.as("player")
	player.call("get_position", nil)

	s.typeLine("sandbox reconfigure Steward")
	s.await(`(?s)Steward joined the game.*Steward joined the game`)
	testkit.Eventually(t, "the bot to play again", func() bool {
		_, err := player.try("send_chat", args{"message": "back"})
		return err == nil
	})
	testkit.Lacks(t, s.output.String(), "bot left the game")

	s.typeLine(fmt.Sprintf("transfer 127.0.0.1 %d Steward", ports[1]))
	s.await("not one to which bots may be transferred")
	player.awaitText("get_position", nil, "(")
	lobby.await("Done")
	s.typeLine(fmt.Sprintf("transfer 127.0.0.1 %d Steward", ports[0]))
	lobby.await("Steward joined the game")
}

func TestAttachWhitelistsItsBotThroughRCON(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", fmt.Sprintf("%swhite-list=true\nenable-rcon=true\nrcon.password=secret\nrcon.port=%d", smallFlatWorld, testkit.FreePort(t)))
	owners := accountList("Alex")
	testkit.WriteFiles(t, dir, map[string]string{"whitelist.json": owners})
	spawn(t, command(t, dir, "sandbox")).await("Done")
	s := start(t, dir, "attach")
	s.awaitReady()
	s.as("player").call("get_position", nil)
	s.stop()
	if _, err := joinAsGuest(t, dir, join.Options{Name: "Steward"}); join.CauseOf(err) != join.NotWhitelisted || testkit.ReadFile(t, dir, "whitelist.json") != owners {
		t.Errorf("afterwards, someone with the bot's name got %v", err)
	}
}
