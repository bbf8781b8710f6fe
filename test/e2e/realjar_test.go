//go:build unix

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// TestRealJar takes a real server through the tour. See docs/releases.md.
func TestRealJar(t *testing.T) {
	jar := os.Getenv("MCSTEWARD_TEST_JAR")
	if jar == "" {
		t.Skip("set MCSTEWARD_TEST_JAR to a server jar to run against it")
	}
	if !filepath.IsAbs(jar) {
		jar = filepath.Join(testkit.Root(t), jar)
	}
	mojang := newSessionMock(t)
	dir := tourFolder(t, mojang)
	files := map[string]string{"server.jar": testkit.ReadFile(t, jar)}
	if eula, err := os.ReadFile(filepath.Join(filepath.Dir(jar), "eula.txt")); err == nil { // Only its owner can accept it.
		files["eula.txt"] = string(eula)
	}
	testkit.WriteFiles(t, dir, files)
	tour(t, start(t, dir, "run"), mojang)
}

// tourFolder has what a default server has once its owner is an operator: spawn protection and monsters.
// Only the land differs. It is flat, so that the tour can name its places.
func tourFolder(t *testing.T, mojang *sessionMock) string {
	everything := profile("tour", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`)
	dir := serverFolder(t, everything+mojang.vouchSettings(), guardedServer+"spawn-monsters=true\nspawn-animals=true")
	testkit.WriteFiles(t, dir, map[string]string{"whitelist.json": accountList("Alex"), "ops.json": accountList("Alex")})
	return dir
}

// persist repeats a call until its text holds part. A real server takes minutes
// to start, and so does its data generator.
func persist(c *client, name string, arguments args, part string) {
	c.t.Helper()
	for deadline := time.Now().Add(10 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		text, err := c.try(name, arguments)
		if err == nil && strings.Contains(text, part) {
			return
		}
		if time.Now().After(deadline) || strings.Contains(text, "EULA") {
			c.t.Fatalf("%s never said %q; last: %s", name, part, text)
		}
	}
}

// tour uses only what vanilla and its forks have in common, and lets the console judge the bot.
func tour(t *testing.T, s *steward, mojang *sessionMock) {
	c := s.as("tour")
	console := func(command string, reply ...string) { c.call("server_command", args{"command": command}, reply...) }
	at := func(x, y, z int) args { return args{"x": x, "y": y, "z": z} }
	persist(c, "server_command", args{"command": "list"}, "players online")

	c.call("fs_read", args{"path": "server.properties"}, "online-mode=true")
	c.call("fs_write", args{"path": "notes.txt", "content": "é"})
	c.call("server_logs", args{"pattern": "Done"}, "Done")
	s.as("owner").fails("server_command", args{"command": "op Alex"})

	persist(c, "get_position", nil, "(")
	c.call("players_list", nil, "Steward")
	if _, err := joinAsGuest(t, s.dir, join.Options{Name: "Steward", Data: gameDataOf(s)}); join.CauseOf(err) != join.Unverified {
		t.Errorf("an outsider with the bot's name got %v", err)
	}
	alex, err := joinAsGuest(t, s.dir, join.Options{Name: "Alex", Vouch: mojang.account, Data: gameDataOf(s)})
	testkit.Check(t, err)
	c.call("send_chat", args{"message": "hello"})
	alex.awaitHearing("<Steward> hello")

	for _, command := range []string{
		"setworldspawn 0 -60 0", "tp Steward 12.5 -60 0.5", "setblock 14 -60 2 oak_log",
		"setblock 24 -60 3 oak_log", "setblock 24 -60 -2 furnace", "setblock 22 -60 -2 chest",
		"give Steward iron_sword", "give Steward raw_iron", "give Steward coal",
	} {
		console(command)
	}
	c.awaitText("list_inventory", nil, "coal")
	c.fails("dig_block", at(14, -60, 2), "spawn-protection")
	console("execute if block 14 -60 2 oak_log", "Test passed")

	c.call("move_to_position", at(23, -60, 0))
	c.call("player_get", args{"name": "Steward"}, "raw_iron")
	// A husk does not burn by day, so only the bot can have killed it. It does so unasked.
	console("summon husk 28.5 -60 0.5")
	console("execute if entity @e[type=husk]", "Test passed")
	c.awaitText("server_command", args{"command": "execute if entity @e[type=husk]"}, "Test failed")

	c.call("dig_block", at(24, -60, 3))
	console("execute if block 24 -60 3 air", "Test passed")
	c.call("move_to_position", args{"x": 24.5, "y": -60, "z": 3.5, "range": 0.5})
	c.awaitText("list_inventory", nil, "oak_log")
	c.call("craft_item", args{"outputItem": "oak_planks"})
	c.call("place_block", args{"x": 21, "y": -60, "z": 3, "item": "oak_planks"})
	console("execute if block 21 -60 3 oak_planks", "Test passed")
	c.call("smelt_item", args{"x": 24, "y": -60, "z": -2, "inputItem": "raw_iron", "fuelItem": "coal"})
	c.call("transfer_items", args{"x": 22, "y": -60, "z": -2, "action": "put", "item": "iron_ingot"})
	console("data get block 22 -60 -2 Items", "iron_ingot")
	testkit.Lacks(t, c.call("observe", nil), "died")
	testkit.Lacks(t, s.output.String(), "moved wrongly", "moved too quickly", "bot left the game", "cannot read")

	c.call("backup_create", nil)
	c.call("server_control", args{"action": "restart"})
	persist(c, "list_inventory", nil, "oak_planks")
}

// gameDataOf gives guests the game data that the instance's bots use.
func gameDataOf(s *steward) func(context.Context, int) (*gamedata.Release, error) {
	return reports.NewSource(s.t.Context(), reports.Config{ServerDir: s.dir, CacheDir: filepath.Join(s.dir, ".mcsteward", "gamedata")}).Release
}
