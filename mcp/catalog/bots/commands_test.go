package bots

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/mcp/access"
)

func TestWhichCommandsABotMaySend(t *testing.T) {
	for name, test := range map[string]struct {
		profile          access.Profile
		allowed, refused string
	}{
		"player": {
			allowed: "spawn|Home|home base-2|home  mine |warp shop|tpa Steve|tpa .Bedrock_1|back|tpacancel",
			refused: "spawn Steve|home Steve:base|home Steve base|warp shop Steve|tpa *|tpa @a|tpa a b|tpaccept|tpahere Steve|sethome|back Steve|" +
				"home set|warp Delete|tp Steve|home\nop Eve|/home|homeless|essentials:home|execute run spawn|op Eve|",
		},
		"more":      {access.Profile{Bots: access.BotRules{Commands: []string{"shop"}, NoTravelCommands: true}}, "shop|shop tools", "spawn|op Eve"},
		"blacklist": {access.Profile{Commands: guard.Rules{Blacklist: []string{"warp"}}}, "spawn", "warp shop"},
		"console":   {access.Profile{Console: true, Commands: guard.Rules{Whitelist: []string{"time"}}}, "time set day|spawn", "op Eve"},
		"rooted":    {access.Profile{Tools: map[string]bool{"move_to_position": false}, Bots: access.BotRules{Commands: []string{"shop"}}}, "shop", "spawn"},
	} {
		check := commandCheck(&test.profile)
		for commands, want := range map[string]bool{test.allowed: true, test.refused: false} {
			for command := range strings.SplitSeq(commands, "|") {
				if _, err := check(command); (err == nil) != want {
					t.Errorf("%s, %q: %v", name, command, err)
				}
			}
		}
	}
}
