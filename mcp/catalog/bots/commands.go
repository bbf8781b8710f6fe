package bots

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// travelCommands lists, for a model, what travelCommand matches.
const travelCommands = "/spawn, /home [NAME], /homes, /warp [NAME], /warps, /back, /tpa PLAYER, /tpacancel and /tpdeny"

// travelCommand matches the forms that move nobody but the sender and change nothing. With one
// more word, or as PLAYER:NAME, the common plugins move another player or visit another's home.
// Left out are /tpaccept and /tpahere, which would let a stranger who talks a model into it
// into the place where the bot stands, and /sethome, which overwrites.
var travelCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:spawn|homes|warps|back|tpacancel|tpdeny|(?:home|warp)(?: [\pL\pN_][\pL\pN_-]{0,31})?|tpa \.?\w{2,16})$`)
})

// managingWord matches where a plugin may take the name of a home or a warp for an order to change one.
var managingWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:home|warp) (?:set|add|create|del|delete|remove|clear|reset|reload)$`)
})

// chatOptions are send_chat's. They hold for a dialog's buttons too.
type chatOptions struct {
	TravelCommands *bool    `yaml:"travelCommands"`
	CommandAllow   []string `yaml:"commandAllow"`
}

func (o *chatOptions) Apply(profile *access.Profile, _ bool) error {
	profile.Bots.NoTravelCommands, profile.Bots.Commands = o.TravelCommands != nil && !*o.TravelCommands, o.CommandAllow
	return guard.Rules{Allow: o.CommandAllow}.Validate()
}

// commandCheck returns what decides which commands a profile's bots send: its console
// rules, send_chat's own list, and the travel commands. The blacklist holds for all three.
func commandCheck(profile *access.Profile) func(command string) (string, error) {
	travels := !profile.Bots.NoTravelCommands && !profile.TurnsOff(abilityTools[action.Moving])
	rules := guard.Rules{Blacklist: profile.Commands.Blacklist}
	if profile.Console {
		rules = profile.Commands
	}
	rules.Allow = slices.Concat(rules.Allow, profile.Bots.Commands)
	if !travels && !profile.Console && len(rules.Allow) == 0 {
		return nil
	}
	return func(command string) (string, error) {
		words := strings.FieldsFunc(command, func(r rune) bool { return r == ' ' })
		if len(words) > 0 {
			words[0] = strings.ToLower(words[0])
		}
		if line := strings.Join(words, " "); travels && travelCommand().MatchString(line) && !managingWord().MatchString(line) {
			return guard.Rules{Whitelist: []string{"*"}, Blacklist: rules.Blacklist}.Check(line)
		}
		line, err := rules.Check(command)
		if err == nil || profile.Console {
			return line, err
		}
		allowed := slices.Clone(profile.Bots.Commands)
		if travels {
			allowed = append(allowed, travelCommands)
		}
		return "", fmt.Errorf("this profile may send no slash commands but %s; the owner can add one to commandAllow under send_chat", strings.Join(allowed, ", "))
	}
}
