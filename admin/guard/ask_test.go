package guard_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/guard"
)

// verdict is "runs", "asks" or "refused".
func verdict(t *testing.T, rules guard.Rules, command string) string {
	t.Helper()
	_, err := rules.Check(command)
	if asks, ok := errors.AsType[*guard.NeedsApproval](err); ok {
		if strings.TrimLeft(asks.Line, "/ ") != strings.TrimLeft(command, "/ ") {
			t.Errorf("%q would be sent as %q", command, asks.Line)
		}
		return "asks"
	}
	if err == nil {
		return "runs"
	}
	if lines := strings.Count(err.Error(), "\n") + 1; lines != 2 {
		t.Errorf("the refusal of %q has %d lines: %v", command, lines, err)
	}
	return "refused"
}

func asking() guard.Rules { return guard.Rules{Whitelist: guard.DefaultWhitelist(), AskUnlisted: true} }

func TestSweepingDestructionAsks(t *testing.T) {
	for want, commands := range map[string]string{
		"asks": `
kill @e
minecraft:KILL  @a
kill @e[type=!player]
kill @e[type=villager]
kill @e[type=#minecraft:skeletons]
kill @e[distance=..10]
kill @e[limit=10]
kill @e[name="a,type=item,b"]
kill @e[nbt={Tags:[a,limit=1,b]}]
kill @e[ type = ! item ]
kill *
clear @a
clear @a diamond
clear **
execute as @a run clear
execute as @a run clear @s diamond
execute as @e run kill
execute as @e[type=cow, tag=a] at @s run kill @s
execute at @a run kill @n
execute at @e[type=item] run kill @p
execute as @e[type=zombie] on target run kill @s
execute as @a run execute if entity @s run minecraft:clear @s
tp @e 0 -100 0
execute as @e run tp 0 -100 0
execute as @e at @s run tp ~ ~-200 ~
effect give @e instant_damage 1 100
effect give @a levitation 100 100
tp @a 0 -200 0
tp @a ~ ~500 ~ 0 0
execute as @a at @s run tp ~ ~-300 ~
spreadplayers 0 0 1 1000 false @e
xp set @a 0 levels
experience add @a -1000 levels
execute as @e run attribute @s max_health base set 0
worldborder set 1 60
kill @e[type=tnt_minecart]
kill @e[nbt={a:1},type=item]
ban @a`,
		"runs": `
kill Alex
kill @e[type=item]
kill @e[ type = minecraft:zombie, distance=..30 ]
kill @e[type=cow,limit=1,sort=nearest]
kill @p
clear Alex
clear Alex dirt 5
clear @a diamond 0
execute as @e[type=zombie] run kill @s
execute at @a run kill @e[type=phantom]
execute as Alex run kill @s
execute if entity @a run kill Alex
tp @a 0 64 0
tp Alex @e[type=cow,limit=1]
effect give @a speed
tp @a ~ ~5 ~
execute as @a at @s run tp ~ ~ ~10
kill @e[type=item,nbt={Item:{id:"minecraft:dirt"}}]
spreadplayers 0 0 1 1000 false @a
xp add @a 5 levels
xp set Alex 0
xp query Alex levels
execute as @a run attribute @s max_health base get
attribute Alex max_health base set 40
worldborder set 10000
say kill @e`,
	} {
		for _, command := range lines(commands) {
			if got := verdict(t, asking(), command); got != want {
				t.Errorf("%q %s, want that it %s", command, got, want)
			}
		}
	}
}

func TestLookingThroughPluginsRunsButUploadsAndChangesAsk(t *testing.T) {
	for want, commands := range map[string]string{
		"runs": `
co lookup u:Alex t:1h a:-block
coreprotect l 2
pl
team list
tag Alex list
spark profiler
spark profiler info
spark health show --memory
paper entity list * world
lp user Alex info
luckperms group admin permission check essentials.fly`,
		"asks": `
co rollback u:Alex t:1h
co purge t:30d
tag list add list
spark profiler --timeout 30
spark profiler open
spark health
spark health show --upload
spark heapsummary
paper heap
lp editor
lp tree
lp verbose record
lp user Alex permission set info true
lp user "a info b" permission set *
lp user “a info b” permission set *
item replace entity Alex weapon with stone`,
	} {
		for _, command := range lines(commands) {
			if got := verdict(t, asking(), command); got != want {
				t.Errorf("%q %s, want that it %s", command, got, want)
			}
		}
	}
}

func TestEveryRouteToPowerAsksByDefault(t *testing.T) {
	for _, command := range routesToPower {
		if got := verdict(t, asking(), command); got != "asks" {
			t.Errorf("%q %s", command, got)
		}
	}
}

func TestAProfilesOwnListsDecideBeforeAsking(t *testing.T) {
	with := func(change func(*guard.Rules)) guard.Rules {
		rules := asking()
		change(&rules)
		return rules
	}
	noOp := with(func(r *guard.Rules) { r.Blacklist = []string{"op", "co purge"} })
	more := with(func(r *guard.Rules) { r.Allow = []string{"co rollback", "clear"} })
	own := guard.Rules{Whitelist: []string{"kill", "clear @a", "setblock"}}
	for _, c := range []struct {
		rules         guard.Rules
		command, want string
	}{
		{noOp, "op Alex", "refused"},
		{noOp, "core purge t:1d", "refused"},
		{noOp, "execute run foo run op Alex", "refused"},
		{noOp, "deop Alex", "asks"},
		{more, "co rollback t:1h", "runs"},
		{more, "clear @a", "runs"},
		{more, "kill @e", "asks"},
		{more, "list", "runs"},
		{own, "op Alex", "refused"},
		{own, "setblock 0 0 0 command_block", "refused"},
		{own, "kill @e", "asks"},
		{own, "clear @a", "runs"},
		{guard.Rules{Whitelist: []string{"*"}}, "kill @e", "runs"},
	} {
		if got := verdict(t, c.rules, c.command); got != c.want {
			t.Errorf("%q %s, want that it %s", c.command, got, c.want)
		}
	}
}
