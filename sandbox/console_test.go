package sandbox_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// transcript is commands, each followed by its indented reply.
const transcript = `
list
	There are 1 of a max of 20 players online: Tester
/seed
	Seed: [0]
frobnicate now
	Unknown or incomplete command. See below for error
	frobnicate now<--[HERE]
gamemode
	Unknown or incomplete command. See below for error
	gamemode<--[HERE]
list everybody
	Incorrect argument for command
	list everybody<--[HERE]
give Tester minecraft:dimond 2
	Unknown item 'minecraft:dimond'
	...ve Tester minecraft:dimond 2<--[HERE]
give Tester stone 0
	Integer must not be less than 1: found 0
	...ter stone 0<--[HERE]
give Nobody stone
	No player was found
give @a oak_log 70
	Gave 70 [Oak Log] to Tester
clear Tester oak_log 0
	Found 70 matching item(s) on player Tester
clear Tester oak_log 69
	Removed 69 item(s) from player Tester
data get entity Tester Inventory
	Tester has the following entity data: [{Slot: 1b, id: "minecraft:oak_log", count: 1}]
tp Tester 3 -60 -2.25
	Teleported Tester to 3.500000, -60.000000, -2.250000
execute as Tester at @s run tp ^ ^ ^2
	Teleported Tester to 3.500000, -60.000000, -0.250000
data get entity Tester Pos
	Tester has the following entity data: [3.5d, -60.0d, -0.25d]
data get entity Tester Pos[]
	This argument accepts a single NBT value
execute if data entity Tester Pos[]
	Test passed. Count: 3
execute unless data entity Tester Inventory[].components
	Test passed
data get entity Tester Nothing
	Found no elements matching Nothing
data get entity Nobody
	No entity was found
tp 1 2 3
	An entity is required to run this command here
gamemode creative Tester
	Set Tester's game mode to Creative Mode
setblock 1 -60 1 oak_log[axis=x]
	Changed the block at 1, -60, 1
setblock 1 -60 1 oak_log[axis=x]
	Could not set the block
setblock 1 -60 1 oak_log[axis=w]
	Block minecraft:oak_log does not accept 'w' for axis property
	..._log[axis=w]<--[HERE]
setblock 1 320 1 stone
	That position is out of this world!
setblock 1 2 stone
	Expected integer
	...block 1 2 stone<--[HERE]
execute if block 1 -60 1 #minecraft:logs
	Test passed
execute if block 1 -60 1 oak_log[axis=y]
	Test failed
execute unless block 1 -60 1 air run seed
	Seed: [0]
fill 10 -60 10 14 -56 14 stone
	Successfully filled 125 block(s)
fill 10 -60 10 14 -56 14 stone hollow
	Successfully filled 27 block(s)
fill 10 -61 10 14 -56 14 glass replace stone
	Successfully filled 98 block(s)
fill 0 0 0 40 40 40 stone
	Too many blocks in the specified area (maximum 32768, but specified 68921)
scoreboard players get x nonce_1
	Unknown scoreboard objective 'nonce_1'
summon pig 8 -60 0
	Summoned new Pig
summon minecraft:cow
	Summoned new Cow
kill @e[type=!player]
	Killed 2 entities
effect give Tester speed 10 1
	Applied effect Speed to Tester
effect clear Tester
	Removed every effect from Tester
time set noon
	Set the time to 6000
weather thunder
	Set the weather to rain & thunder
difficulty hard
	The difficulty has been set to Hard
save-off
	Automatic saving is now disabled
save-off
	Saving is already turned off
save-all flush
	Saving the game (this may take a moment!)
	Saved the game
save-on
	Automatic saving is now enabled
whitelist add NeverJoined
	Added neverjoined to the whitelist
whitelist on
	Whitelist is now turned on
op tester
	Made Tester a server operator
deop Tester
	Made Tester no longer a server operator
msg Tester psst
	You whisper to Tester: psst
tellraw @a {"text":"plain"}
sandbox faults
	There have been 0 corrections and 0 kicks; 0 actions were ignored
kick Tester Go home
	Kicked Tester: Go home
ban Tester
	Banned Tester: Banned by an operator.
pardon Tester
	Unbanned Tester`

func transcriptCommands() (commands, replies []string) {
	for _, line := range strings.Split(transcript, "\n")[1:] {
		if reply, indented := strings.CutPrefix(line, "\t"); indented {
			replies[len(replies)-1] = strings.TrimPrefix(replies[len(replies)-1]+"\n"+reply, "\n")
		} else {
			commands, replies = append(commands, line), append(replies, "")
		}
	}
	return commands, replies
}

func TestTheConsoleAnswersInVanillasWords(t *testing.T) {
	c := enter(t, serve(t, sandbox.Config{Version: "1.21.11"}), "Tester")
	commands, replies := transcriptCommands()
	for i, command := range commands {
		want(t, command, strings.Join(c.server.Command(command), "\n"), replies[i])
	}
}

func TestPlayersCommandsNeedPermissionAndAreLogged(t *testing.T) {
	var log strings.Builder
	config := release(t, 777)
	config.Log = &log
	c := enter(t, serve(t, config), "Tester")
	c.do(&proto.ChatCommand{Command: "give Tester diamond"})
	want(t, "refusal", heard[*proto.SystemChat](c)[0].Content.Key(), "command.unknown.command")
	c.do(&proto.ChatCommand{Command: "msg @a hello"})
	want(t, "selector", heard[*proto.SystemChat](c)[2].Content.Key(), "argument.entity.selector.not_allowed")
	c.run("op Tester", "say §Grüße")
	c.do(&proto.ChatCommand{Command: "give @s diamond"}, &proto.Chat{Message: "thanks"})
	testkit.Contains(t, log.String(),
		"[Server thread/INFO]: Tester[/127.0.0.1:25565] logged in with entity id 1 at (0.5, -60.0, 0.5)\n",
		"]: System chat: Tester joined the game\n", "]: System chat: [Tester: Gave 1 [Diamond] to Tester]\n",
		"]: [Not Secure] [Server] §Grüße\n", "]: [Not Secure] <Tester> thanks\n")
}

func FuzzCommand(f *testing.F) {
	commands, _ := transcriptCommands()
	for _, command := range append(commands, `item replace entity @p armor.head with iron_helmet[custom_name='"x"']`,
		"damage @r 3 lava by @n[sort=furthest,distance=1..]", "summon item ~ ~ ~ {Item:{id:stone}}", "data get block 0 0 0 Items[-1]") {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		c := play(t)
		c.deaf = true
		c.server.Command(command)
		c.step(3)
		testkit.Contains(t, c.run("seed"), "Seed")
		c.wantFaults()
	})
}

func TestOlderReleasesKeepTheirPunctuation(t *testing.T) {
	s := serve(t, sandbox.Config{Version: "1.21.8"})
	want(t, "reply", s.Command("nope"), []string{"Unknown or incomplete command, see below for error", "nope<--[HERE]"})
}
