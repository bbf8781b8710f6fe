package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var positionPattern = regexp.MustCompile(`\(-?[\d.]+, -?[\d.]+, -?[\d.]+\)`)

// firstPosition returns the first (x, y, z) in a result.
func firstPosition(t testing.TB, text string) (v cube.Vec) {
	t.Helper()
	if _, err := fmt.Sscanf(positionPattern.FindString(text), "(%f, %f, %f)", &v.X, &v.Y, &v.Z); err != nil {
		t.Fatalf("no position in %q", text)
	}
	return v
}

func blockArgs(pos cube.Pos) args { return args{"x": pos.X, "y": pos.Y, "z": pos.Z} }

// botOverStdio runs the bot command against a server on loopback.
func botOverStdio(t testing.TB, port int, flags ...string) *client {
	t.Helper()
	cmd := command(t, t.TempDir(), append([]string{"bot", "--host", "127.0.0.1", "--port", fmt.Sprint(port)}, flags...)...)
	return connect(t, &sdk.CommandTransport{Command: cmd}, nil)
}

func TestBotCommandSaysWhyItCannotJoin(t *testing.T) {
	t.Parallel()
	bot := botOverStdio(t, testkit.FreePort(t))
	bot.fails("detect_gamemode", nil, "LLMBot cannot join", "refused")
	bot.call("list_bots", nil, "LLMBot", "not in the world")
	ended := finish(t, command(t, t.TempDir(), "bot", "--host", "127.0.0.1", "--port", fmt.Sprint(testkit.FreePort(t)), "--username", "two words"))
	testkit.Contains(t, ended.stderr, "no player name")
}

func TestBotCommandTakesNoPlayersName(t *testing.T) {
	t.Parallel()
	dir, port := t.TempDir(), testkit.FreePort(t)
	testkit.WriteFiles(t, dir, map[string]string{
		// The pack is offered to every client, and must be answered before it may play.
		"server.properties": fmt.Sprintf("server-port=%d\nonline-mode=false\nlevel-type=flat\nview-distance=3\n", port) +
			"resource-pack=http://127.0.0.1:1/pack.zip\nrequire-resource-pack=true\n",
		"usercache.json": `[{"name":"Alex","uuid":"ec561538-f3fd-461d-aff5-086b22154bce","expiresOn":"2099-01-01 00:00:00 +0000"}]`,
	})
	world := spawn(t, command(t, dir, "sandbox"))
	world.await("Done")
	ended := finish(t, command(t, dir, "bot", "--host", "127.0.0.1", "--port", fmt.Sprint(port), "--username", "Alex"))
	testkit.Contains(t, ended.stderr, "Alex belongs to a player")

	first := botOverStdio(t, port, "--dir", dir)
	first.call("get_position", nil, "overworld")
	botOverStdio(t, port).fails("get_position", nil, "a player named LLMBot is online")
	testkit.Lacks(t, world.output.String(), "LLMBot left")
}

// demoWorld is terrain with trees along the way east.
const demoWorld = "level-seed=1\nview-distance=5\nspawn-monsters=false"

func TestDemoBotWalksDigsAndPlaces(t *testing.T) {
	t.Parallel()
	s := start(t, serverFolder(t, "", demoWorld), "demo")
	s.await("Steward joined the game")
	owner := s.as("owner")
	owner.call("server_status", nil, "practice server (not Minecraft)")
	confirm := func(pos cube.Pos, block string) {
		t.Helper()
		owner.call("server_command", args{"command": fmt.Sprintf("execute if block %d %d %d %s", pos.X, pos.Y, pos.Z, block)}, "Test passed")
	}
	from := firstPosition(t, owner.call("get_position", nil))
	owner.call("move_to_position", args{"x": from.X + 52, "z": from.Z})
	reply := owner.call("server_command", args{"command": "data get entity Steward Pos"})
	if at := firstPosition(t, strings.NewReplacer("[", "(", "]", ")", "d", "").Replace(reply)); at.X < from.X+50 {
		t.Errorf("the server has the bot at %v, from %v", at, from)
	}

	log := firstPosition(t, owner.call("find_blocks", args{"blockType": "oak_log", "maxDistance": 48})).Pos()
	owner.call("dig_block", blockArgs(log), "+1 oak_log")
	confirm(log, "air")
	spot := firstPosition(t, owner.call("find_blocks", args{"blockType": "grass_block"})).Pos().Side(cube.Up)
	owner.call("equip_item", args{"itemName": "oak_log"})
	owner.call("place_block", blockArgs(spot), "-1 oak_log")
	confirm(spot, "oak_log")
}

func TestDemoKeepsOutOfARealServersFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": "years of work"})
	if ended := finish(t, command(t, dir, "demo", "--dir", ".")); ended.code == 0 {
		t.Errorf("demo ran: %s", ended.stdout)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestBotCommandJoinsAWorldOpenedToLAN(t *testing.T) {
	t.Parallel()
	dir, port := t.TempDir(), testkit.FreePort(t)
	testkit.WriteFiles(t, dir, map[string]string{
		"server.properties": fmt.Sprintf("server-port=%d\nsandbox-lan=true\nlevel-type=flat\nview-distance=3\n", port),
	})
	world := spawn(t, command(t, dir, "sandbox", "--version", "1.21.4"))
	world.await("Done")
	bot := botOverStdio(t, port, "--username", "Helper")
	bot.call("get-position", nil, "(0.50, -60.00, 0.50)")
	bot.call("send_chat", args{"message": "hello"})
	world.await("<Helper> hello")

	// The game's own permissions govern commands.
	bot.call("send_chat", args{"message": "/gamemode creative"}, "Unknown")
	world.typeLine("op Helper")
	world.await("Made Helper a server operator")
	bot.call("send_chat", args{"message": "/gamemode creative"}, "Creative")
	if _, err := bot.try("fs_list", args{"path": "."}); err == nil {
		t.Error("an admin tool answered")
	}
	testkit.Contains(t, bot.InitializeResult().Instructions, "observe", "quoted-data")
	testkit.Lacks(t, bot.InitializeResult().Instructions, "server_status", "backup")

	listing, err := bot.ListTools(t.Context(), nil)
	testkit.Check(t, err)
	if len(listing.Tools) > 48 {
		t.Errorf("%d tools are listed", len(listing.Tools))
	}
}

func TestBotsUnderRun(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, profile("temporary", "preset: player"), "level-type=flat\nview-distance=3")
	testkit.WriteFiles(t, dir, map[string]string{
		"ops.json": `[{"uuid": "00000000-0000-0000-0000-000000000001", "name": "Notch", "level": 4}]`,
	})
	s := startSandbox(t, dir)
	owner, companion := s.as("owner"), s.as("companion")
	owner.call("server_command", args{"command": "list"}, "There are 0")
	owner.fails("spawn_bot", args{"name": "notch"}, "operator")

	// A script that wrecks its engine ends alone.
	companion.fails("run_code", args{"code": "function f() { f() }\nf()"}, "line 1", "stack overflow")
	companion.fails("run_code", args{"code": "let a = []; for (;;) a.push(new Uint8Array(1e6))"}, "out of memory")
	companion.fails("run_code", args{"code": "fs_list('.')"}, "not defined")
	companion.fails("run_code", args{"code": "get_block_info(0, -63, 0)"}, "out of sight")
	companion.fails("jump", nil, "not allowed")
	companion.call("run_code", args{"code": "jump(); get_position().y"}, "-60")

	// Revoking a token ends its job, even one that only computes.
	failed := make(chan error, 1)
	temporary := s.as("temporary")
	go func() {
		_, err := temporary.try("run_code", args{"code": "log('going'); for (;;) sleep(50)"})
		failed <- err
	}()
	owner.awaitText("script_status", nil, "going")
	s.cli("token", "revoke", "temporary")
	owner.call("script_status", args{"wait": 30}, "was stopped after")
	if testkit.Receive(t, "the call's end", failed) == nil {
		t.Error("the revoked call succeeded")
	}

	owner.call("server_control", args{"action": "restart"})
	owner.awaitText("players_list", nil, "Steward")
	owner.call("observe", nil, "rejoined")
}

func TestFollowAsksTheConsoleForAPlayerOutOfView(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=flat\nview-distance=2"))
	owner := s.as("owner")
	owner.call("spawn_bot", args{"name": "Far"})
	owner.call("spawn_bot", args{"name": "Near"})
	owner.call("server_command", args{"command": "tp Far 0 -60 400"})
	owner.call("jump", args{"bot": "Near"}) // By its end the bot has heard that Far is gone.
	owner.fails("follow", args{"bot": "Near", "target": "Far", "duration": 1000}, `player "Far" still 3`)
	owner.call("server_command", args{"command": "execute in the_nether run tp Far 0 130 0"})
	owner.fails("follow", args{"bot": "Near", "target": "Far", "duration": 1000}, "in the_nether, and the bot is in overworld")
}

func TestABotJobBelongsToItsProfile(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("friend", "preset: player"), "level-type=flat\nview-distance=2"))
	owner, friend, companion := s.as("owner"), s.as("friend"), s.as("companion")
	ended := make(chan error, 1)
	begin := func(c *client, secret string) {
		go func() {
			_, err := c.try("run_code", args{"code": "log('" + secret + "'); for (;;) sleep(50)"})
			ended <- err
		}()
		c.awaitText("script_status", nil, secret)
	}

	begin(owner, "the vault is at spawn")
	for _, other := range []*client{companion, friend} {
		other.fails("stop", nil, "another profile")
		other.fails("run_code", args{"code": "jump()", "replace": true}, "another profile")
		testkit.Lacks(t, other.call("script_status", nil, "is running"), "vault")
	}
	friend.fails("remove_bot", args{"name": "Steward"}, "another profile")
	owner.call("job_status", nil, "(run_code) is not finished")
	owner.call("stop", nil, "Stopped")
	testkit.Fails(t, testkit.Receive(t, "the owner's call", ended), "stopped")
	testkit.Lacks(t, friend.call("script_status", nil, "was stopped after"), "vault")

	begin(friend, "mine")
	owner.call("script_status", nil, "mine")
	owner.call("run_code", args{"code": "jump()", "replace": true})
	testkit.Fails(t, testkit.Receive(t, "the friend's call", ended), "replaced")
}
