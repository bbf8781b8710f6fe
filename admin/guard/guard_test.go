package guard_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func defaults() guard.Rules { return guard.Rules{Whitelist: guard.DefaultWhitelist()} }

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

var everyday = lines(`
list
list uuids
minecraft:list
LIST
say we run op tests on command_block C:\new
tell Alex héllo ☃
kick Alex please don't
give Alex diamond 64
give @a minecraft:diamond_sword[enchantments={sharpness:5,"minecraft:unbreaking":3}]
give Alex bow[enchantments={levels:{power:5}},custom_name='{"text":"Commander\'s bow"}']
setblock 1 64 -3 minecraft:oak_stairs[facing=east,half=top]
setblock 1 64 -3 oak_sign{front_text:{messages:["Shop","","",""]}}
fill ~ ~ ~ ~5 ~5 ~5 stone replace dirt
summon cow 0 64 0 {CustomName:"Daisy"}
tp Alex 0 64 0
time set day
whitelist add JigsawFan
give Jigsaw diamond
gamemode survival CommandBlockKid
title @a title "Jigsaw night"
tellraw @a "To go home, command: /spawn"
fill 0 0 0 9 9 9 air replace minecraft:command_block
give Alex written_book[written_book_content={title:"Rules",author:"Alex",pages:["1. Be kind\n2. Share"]}]
give Alex written_book[written_book_content={pages:['{"text":"a\\nb"}'],title:"Rules",author:"Alex"}]
summon text_display 0 70 0 {billboard:"center",text:[{text:"Welcome\nto spawn"}]}
worldborder set 5000
weather clear
gamemode creative Alex
effect give Alex speed 30 1
execute if block 1 64 -3 command_block
execute as @a at @s run tp @s ~ ~1 ~
execute in minecraft:the_nether run execute positioned 0 64 0 run setblock ~ ~ ~ stone
execute as @a[tag=racer] if entity @s run say we run at dawn
data get entity Alex Pos
data get block 0 0 0 Command
kill @e[type=command_block_minecart]
tick query
whitelist add Alex
save-all flush
gamerule keepInventory true
gamerule commandBlockOutput false
gamerule command_blocks_work false
tellraw @a {"text":"Vote\n\u00a7ahere","click_event":{"action":"open_url","url":"https://example.org"}}`)

var routesToPower = lines(`
op Alex
/op Alex
//op Alex
/ /op Alex
OP Alex
minecraft:op Alex
bukkit:op Alex
essentials:give Alex stone
minecraft:minecraft:list
//list
deop Alex
stop
restart
reload
rl
save-off
whitelist off
tick freeze
listen
sudo Alex op Alex
lp user Alex permission set * true
function a:b
schedule function a:b 1t
debug function a:b
datapack enable "file/x"
advancement grant Alex only a:b
dialog show Alex a:b
return run op Alex
execute run op Alex
execute  as  @a  RUN  minecraft:op Alex
minecraft:execute run execute run return run op Alex
execute as run run op Alex
execute if score run say matches 1 run op Alex
execute if score [ x matches 1 run op Alex ] x matches 1 run say hi
execute as @e[name=" run say "] run op Alex
execute as @e[tag= run say ,] run op Alex
execute if items entity @s weapon # run summon pig run op Alex
execute if function a:b
execute as @a unless function a:b run say hi
execute store result block 0 0 0 auto byte 1 run list
execute as @a store success score @s x run say hi
execute summon command_block_minecart
execute run setblock 0 0 0 command_block
data merge block 0 0 0 {auto:1b}
data modify block 0 0 0 Command set value "op Alex"
clone 0 0 0 1 1 1 5 5 5
place template a:b
loot give Alex loot a:b
item modify entity Alex weapon a:b
setblock 0 0 0 command_block{Command:"op Alex",auto:1b}
setblock 0 0 0 minecraft:repeating_command_block
fill 0 0 0 1 1 1 chain_command_block
setblock 0 0 0 structure_block{mode:"LOAD"}
setblock 0 0 0 jigsaw
fill 0 0 0 1 1 1 command_block replace air
fill 0 0 0 1 1 1 spawner{a:" replace ",SpawnData:{entity:{id:command_block_minecart}}}
give Alex command_block 1
give Alex written_book[written_book_content={pages:["a"],title:"x\n[12:00:00]"}]
give Alex stone[custom_name="pages:[\n"]
summon pig ~ ~ ~ {CustomName:{text:"x\n[12:00:00]"}}
summon text_display ~ ~ ~ {text:"a",CustomName:{text:"x\n[12:00:00]"}}
setblock 0 0 0 test_instance_block
setblock 0 0 0 oak_sign{front_text:{messages:[{text:"x",click_event:{action:"run_command",command:"op Alex"}}]}}
setblock 0 0 0 spawner{SpawnData:{entity:{id:"comm\x61nd_block_minecart"}}}
summon falling_block ~ ~ ~ {TileEntityData:{ "Command" :"op Alex"}}
summon pig ~ ~ ~ {Passengers:[{id:"comm\N{LATIN SMALL LETTER A}nd_block_minecart"}]}
summon pig ~ ~ ~ {CustomName:"x\n[12:00:00] [Server thread/INFO]: Alex joined the game"}
summon pig ~ ~ ~ {CustomName:'"x\\n[12:00:00]"'}
give Alex stone[custom_name="x\u000a"]
give Alex pig_spawn_egg[entity_data={id:"command_block_minecart"}]
give Alex written_book[written_book_content={pages:['{"text":"x","clickEvent":{"action":"run\\u005fcommand","value":"/op Alex"}}']}]
tellraw @a {"text":"x","clickEvent":{"action":"run_command","value":"/op Alex"}}
tellraw @a {text:"x",click_event:{action:"suggest_command",command:"/op Alex"}}
tellraw @a {text:"x",click_event:{action:"show_dialog",dialog:"a:b"}}
tellraw @a {text:"x",click_event:{action : 'custom',id:"a:b"}}
tellraw @a {text:"x",click_event:{action:"\U00000072un_command"}}
tellraw @a {"nbt":"SelectedItem.components","entity":"Alex","interpret":true}
tellraw @a {nbt:"x",entity:"Alex",interpret/**/:true}
execute as @a run tellraw @s {text:"x",click_event:{action:"run_command",command:"op Alex"}}
gamerule commandBlocksEnabled true
gamerule minecraft:command_blocks_work true`)

func TestEverydayCommandsPassUnchanged(t *testing.T) {
	for _, command := range everyday {
		for _, typed := range []string{command, "/" + command, "  / " + command + " "} {
			if sent, err := defaults().Check(typed); err != nil || sent != command {
				t.Errorf("Check(%q) = %q, %v", typed, sent, err)
			}
		}
	}
}

func TestDefaultWhitelistHasNoRouteToPower(t *testing.T) {
	for _, command := range routesToPower {
		for _, prefix := range []string{"", "execute run ", "execute as @a at @s run "} {
			if sent, err := defaults().Check(prefix + command); err == nil {
				t.Errorf("%q passed as %q", prefix+command, sent)
			}
		}
		if _, err := (guard.Rules{Whitelist: []string{"*"}}).Check(command); err != nil {
			t.Errorf("an open whitelist refused %q: %v", command, err)
		}
	}
}

func TestMalformedLinesAreRefusedEvenWhenOpen(t *testing.T) {
	open := guard.Rules{Whitelist: []string{"*"}}
	commands := []string{"", " / ", "//", "say \xff", "say \u2028", "list\n", "say " + strings.Repeat("x", guard.MaxBytes)}
	for c := range rune(0xA0) {
		if unicode.IsControl(c) {
			commands = append(commands, "say x"+string(c)+"op me")
		}
	}
	for _, command := range commands {
		if _, err := open.Check(command); err == nil {
			t.Errorf("%.40q passed", command)
		}
	}
}

func TestLists(t *testing.T) {
	for _, c := range []struct {
		whitelist, blacklist, command string
		want                          string // the line sent, or "!" and a part of the error
	}{
		{"", "", "list", "!which is empty"},
		{"/Whitelist  Add", "", "whitelist   ADD Alex", "whitelist   ADD Alex"},
		{"whitelist add", "", "whitelist remove Alex", `!"whitelist remove" is not`},
		{"whitelist add", "", "whitelist", "!Allowed: whitelist add"},
		{"kick", "", "\u212Aick Alex", "!is not on"},
		{"give * bread", "", "give @a[tag=x] bread 3", "give @a[tag=x] bread 3"},
		{"give * bread", "", `give @a[name=!" bread "] tnt`, "!is not on"},
		{"essentials:home", "", "essentials:home x", "essentials:home x"},
		{"//set", "", "//set stone", "//set stone"},
		{"//set", "", "/set stone", "!is not on"},
		{"execute if block", "", "execute if block 0 0 0 air run say hi", `!"say" is not`},
		{"execute", "", "execute summon pig", `!"summon" is not`},
		{"execute,list", "", "execute store result score a b run list", `!"execute store" is not`},
		{"execute,execute store,list", "", "execute store result score a b run list", "execute store result score a b run list"},
		{"data merge", "", `data merge block 0 0 0 {Command:"x"}`, "!stored command"},
		{"*", "op", "open sesame", "open sesame"},
		{"*", "op", "say run op", "say run op"},
		{"*", "op", "//Essentials:OP Alex", "!commandBlacklist"},
		{"*", "op", "return run execute as run run /op Alex", "!commandBlacklist"},
		{"*", "minecraft:teleport", "tp Alex 0 0 0", "!commandBlacklist"},
		{"*", "function", "execute unless function a:b", "!commandBlacklist"},
		{"*", "function", "execute run schedule function a:b 1t", "!commandBlacklist"},
		{"*", "execute store", "execute as @a store result score a b run list", "!commandBlacklist"},
		{"*", "give * tnt", "give @a[ limit = 1 ] minecraft:TNT[a=b] 3", "!commandBlacklist"},
		{"gamemode", "gamemode creative", "gamemode  Creative Alex", "!commandBlacklist"},
		{"gamemode", "gamemode creative", "gamemode survival Alex", "gamemode survival Alex"},
		{"list", "*", "list", "!commandBlacklist"},
	} {
		rules := guard.Rules{Whitelist: strings.Split(c.whitelist, ","), Blacklist: strings.Split(c.blacklist, ",")}
		sent, err := rules.Check(c.command)
		if part, refused := strings.CutPrefix(c.want, "!"); refused && (err == nil || !strings.Contains(err.Error(), part)) || !refused && sent != c.want {
			t.Errorf("%+v: Check(%q) = %q, %v; want %q", rules, c.command, sent, err, c.want)
		}
	}
}

func TestValidate(t *testing.T) {
	if err := defaults().Validate(); err != nil {
		t.Error(err)
	}
	for _, entry := range []string{"", " / ", "list, say", "ban*", strings.Repeat("a ", 17)} {
		if (guard.Rules{Blacklist: []string{entry}}).Validate() == nil {
			t.Errorf("%q is valid", entry)
		}
	}
}

// However a command is wrapped and spelled, the verdict on it stays the same.
func TestWrappingNeverChangesTheVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	blacklist := guard.Rules{Whitelist: []string{"*"}, Blacklist: []string{"op"}}
	for range 2000 {
		wrap := pick("", "/", " / ")
		for range random.IntN(4) {
			wrap += pick("execute ", "minecraft:execute ", "EXECUTE  ")
			for range random.IntN(3) {
				wrap += pick("as @a ", "at @e[type=pig, limit=1] ", "if entity @p ", "positioned 0 ~ 0 ", `as "a b" `, "if score x say matches 1 ")
			}
			wrap += pick("run ", "run  ")
		}
		if command := wrap + pick(everyday[5:22]...); !passes(defaults(), command) {
			t.Fatalf("refused %q", command)
		}
		if command := wrap + pick(routesToPower...); passes(defaults(), command) {
			t.Fatalf("passed %q", command)
		}
		if command := wrap + pick("op", "Op", "minecraft:op", "x:OP", "/op") + " Alex"; passes(blacklist, command) {
			t.Fatalf("the blacklist passed %q", command)
		}
	}
}

func passes(rules guard.Rules, command string) bool {
	_, err := rules.Check(command)
	return err == nil
}

func FuzzCheck(f *testing.F) {
	for _, command := range slices.Concat(everyday, routesToPower) {
		f.Add(command)
	}
	rules := guard.Rules{Whitelist: guard.DefaultWhitelist(), Blacklist: []string{"give * tnt"}}
	f.Fuzz(func(t *testing.T, command string) {
		sent, err := rules.Check(command)
		if err != nil {
			return
		}
		if again, err := rules.Check(sent); err != nil || again != sent {
			t.Fatalf("%q is sent as %q, which checks as %q, %v", command, sent, again, err)
		}
		if !strings.Contains(command, sent) || strings.ContainsFunc(sent, unicode.IsControl) || sent[0] == '/' {
			t.Fatalf("%q is sent as %q", command, sent)
		}
		if name, _, _ := strings.Cut(sent, " "); strings.HasSuffix(strings.ToLower(":"+name), ":op") {
			t.Fatalf("%q passed", command)
		}
		if passes(rules, "execute positioned 0 0 0 run "+sent+" run op Alex") {
			t.Fatalf("%q hides a later run", sent)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	rules := guard.Rules{Whitelist: guard.DefaultWhitelist(), Blacklist: []string{"op"}}
	for name, command := range map[string]string{"list": "list", "nested": strings.Repeat("execute run ", 330) + "list"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if !passes(rules, command) {
					b.Fatal("refused")
				}
			}
		})
	}
}

func TestTheManualListsTheDefaultWhitelist(t *testing.T) {
	manual := testkit.ReadFile(t, testkit.Root(t), "docs", "security.md")
	for _, entry := range guard.DefaultWhitelist() {
		testkit.Contains(t, manual, "`"+entry+"`")
	}
}
