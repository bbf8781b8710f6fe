package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestCommandGuard(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t,
		profile("moderator", `tools: {server_command: {commandWhitelist: [list, say, "time set"], commandBlacklist: ["time set night"]}}`)+
			profile("open", `tools: {server_command: {commandWhitelist: ["*"], commandBlacklist: [op]}}`),
		"level-type=minecraft:flat\nonline-mode=false"))
	owner, moderator, open := s.as("owner"), s.as("moderator"), s.as("open")
	run := func(command string) args { return args{"command": command} }

	owner.call("server_command", run("/list"), "There are 0 of a max")
	owner.call("server_command", run("setblock 1 70 1 stone"), "Changed the block at 1, 70, 1")
	owner.call("server_command", run("fill 2 70 2 3 70 3 dirt"), "filled 4 block")
	owner.call("server_command", run("execute if block 1 70 1 stone"), "Test passed")
	owner.call("server_command", run("time set day"), "Set ")
	owner.fails("server_command", run("time set dya"), "<--[HERE]", "did not run")
	owner.call("server_command", run("say not dya<--[HERE]"), "not dya")
	owner.call("server_command", run("give Nobody diamond"), "No player was found")

	for command, reason := range map[string]string{
		"op Mallory":                         `"op" is not on this profile's commandWhitelist`,
		"/minecraft:OP Mallory":              "commandWhitelist",
		"execute run execute run op Mallory": "commandWhitelist",
		"say x\x15op Mallory":                "control character U+0015",
		"say x\nop Mallory":                  "control character U+000A",
		`setblock 0 70 0 command_block{Command:"op Mallory"}`:                            "stored command",
		`tellraw @a {text:"x",click_event:{action:"run_command",command:"/op Mallory"}}`: "stored command",
	} {
		owner.fails("server_command", run(command), reason)
	}
	moderator.call("server_command", run("time set noon"), "Set ")
	moderator.fails("server_command", run("time set night"), "commandBlacklist")
	moderator.fails("server_command", run("time add 5"), `"time add" is not`)
	open.call("server_command", run("scoreboard players get x y"), "Unknown scoreboard objective 'y'")
	open.fails("server_command", run("return run minecraft:op Mallory"), "commandBlacklist")

	owner.call("server_command", args{"command": "save-all", "waitFor": "^Saved the game"}, "Saved the game")
	owner.fails("server_command", args{"command": "list", "waitFor": "never", "timeout": 1}, "There are 0", "no line matched")
	owner.fails("server_command", args{"command": "say Mallory", "waitFor": "("}, "was not sent")

	// A bot's slash commands pass the same guard.
	owner.call("send_chat", args{"message": "/list"})
	owner.fails("send_chat", args{"message": "/execute run op Mallory"}, "commandWhitelist")
	s.as("player").fails("send_chat", args{"message": "/list"})

	// The string checked is the string sent.
	owner.call("server_command", run("  /say two  spaces ☃ run op "))
	s.await(`\[Server\] two  spaces ☃ run op\r?\n`)
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, "logs", "latest.log"), "Mallory")
}

func TestWhitelistAddUsesTheOfflineUUID(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=minecraft:flat\nonline-mode=false\nwhite-list=true"))
	admin := s.as("admin")
	const notch = "b50ad385-829d-3141-a216-7e7d7539ba7f"
	admin.call("server_command", args{"command": "whitelist add Notch"}, "Added Notch")
	admin.call("server_command", args{"command": "whitelist add Notch"}, "already")
	admin.call("server_command", args{"command": "whitelist list"}, "Notch")
	testkit.Contains(t, testkit.ReadFile(t, s.dir, "whitelist.json"), notch)
	admin.call("server_command", args{"command": "whitelist remove Notch"}, "Removed Notch")
	testkit.Lacks(t, admin.call("server_command", args{"command": "whitelist list"})+testkit.ReadFile(t, s.dir, "whitelist.json"), "Notch")
}

// The tests for books make this command longer than the 4,096 bytes that a terminal takes for a line.
func TestDataGetOnAnOldServerIsGuardedAndAnswered(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=minecraft:flat\nonline-mode=false"), "--version", "1.21.4")
	owner := s.as("owner")
	owner.call("get_position", nil)
	owner.call("server_command", args{"command": "give Steward stone"})
	owner.call("server_command", args{"command": "data get entity Steward"}, "minecraft:stone")
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, "logs/latest.log"), "<--[HERE]")
}
