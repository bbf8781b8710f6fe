package catalog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type playersListArgs struct {
	Offline int `json:"offline" default:"30" min:"0" doc:"how many offline players to list, last seen first"`
}

type playerGetArgs struct {
	Name string `json:"name" doc:"name or UUID"`
}

func playerTools(directory *players.Directory) tool.Set {
	list := tool.Define(tool.Spec{
		Name:        "players_list",
		Description: "List who is online, then the offline players, with operator, whitelist and ban state.",
		Family:      access.AdminTools,
		Effect:      tool.Reads,
		Long:        true,
	}, func(ctx context.Context, _ *tool.Call, args playersListArgs) (tool.Result, error) {
		return tool.Result{Text: describePlayers(directory.List(ctx), args.Offline)}, nil
	})
	get := tool.Define(tool.Spec{
		Name: "player_get",
		Description: "Show one player's position, health, game mode, inventory, equipment, play time and standing: " +
			"live if online, otherwise from the last save.",
		Family: access.AdminTools,
		Effect: tool.Reads,
		Long:   true,
	}, func(ctx context.Context, call *tool.Call, args playerGetArgs) (tool.Result, error) {
		player, err := directory.Get(ctx, args.Name)
		// A ban's reason, or an item's name, may hold an address.
		return tool.Result{Text: call.Profile.Logs.Mask(describePlayer(player))}, err
	})
	return tool.Set{Tools: []tool.Tool{list, get}, Resources: playerResources(directory)}
}

func playerResources(directory *players.Directory) []tool.Resource {
	return []tool.Resource{{
		Path:        "players/list",
		Description: "Who is online. Subscribers hear of each join and leave.",
		Tool:        "players_list",
		Watch: func(ctx context.Context, changed func(string)) {
			directory.Watch(ctx, func(players.Identity) { changed("") })
		},
	}, {
		Path:        "player/get",
		Description: "One player, by name or UUID.",
		Tool:        "player_get",
		Param:       "name",
		Complete:    func(_ context.Context, _ *tool.Call, typed string) []string { return directory.Names(typed) },
		Watch: func(ctx context.Context, changed func(string)) {
			directory.Watch(ctx, func(who players.Identity) {
				changed(who.Name)
				changed(who.UUID.String())
			})
		},
	}}
}

func describePlayers(list players.List, mostOffline int) string {
	lines := []string{"Online: " + list.String()}
	offline := 0
	for _, who := range list.Everyone {
		if !who.Online {
			if offline++; offline == 1 {
				lines = append(lines, fmt.Sprintf("Offline: %d known", len(list.Everyone)-len(list.Players)))
			}
			if offline > mostOffline {
				break
			}
		}
		facts := append(presence(who), standing(who.Standing)...)
		lines = append(lines, strings.TrimSuffix("- "+identify(who.Identity)+": "+strings.Join(facts, ", "), ": "))
	}
	if offline > mostOffline {
		lines = append(lines, "Raise offline to list the rest, or use player_get.")
	}
	return strings.Join(append(lines, describeProblems(list.Problems)...), "\n")
}

func identify(who players.Identity) string {
	if who.Name == "" || who.UUID == uuid.Nil {
		return who.Label()
	}
	return fmt.Sprintf("%s (%s)", who.Label(), who.UUID)
}

func presence(who players.Summary) []string {
	switch {
	case who.Online && !who.Joined.IsZero():
		return []string{"joined " + ago(who.Joined)}
	case who.Online:
		return nil
	case who.Saved.IsZero():
		return []string{"no saved data"}
	}
	return []string{"last seen " + ago(who.Saved)}
}

func standing(s players.Standing) (facts []string) {
	if s.Bot {
		facts = append(facts, "our bot")
	}
	if s.OperatorLevel > 0 {
		facts = append(facts, fmt.Sprintf("operator (level %d)", s.OperatorLevel))
	}
	if s.Whitelisted {
		facts = append(facts, "whitelisted")
	}
	if s.Ban != nil {
		facts = append(facts, "banned")
	}
	return facts
}

func describeProblems(problems []error) (lines []string) {
	for _, problem := range problems {
		lines = append(lines, fmt.Sprintf("Warning: %v.", problem))
	}
	return lines
}

func describePlayer(p players.Player) string {
	where := map[bool]string{true: "online", false: "offline"}[p.Online]
	lines := []string{identify(p.Identity) + ": " + strings.Join(append([]string{where}, presence(p.Summary)...), ", ")}
	lines = append(lines, describeStanding(p.Standing)...)
	if p.Stats != nil {
		lines = append(lines, fmt.Sprintf("Play time: %s; deaths: %d (as last saved)", span(p.Stats.PlayTime), p.Stats.Deaths))
	}
	if p.State != nil {
		source := "Live values:"
		if !p.Live {
			source = fmt.Sprintf("From the save of %s (%s):", p.Saved.Format(time.DateTime), ago(p.Saved))
		}
		lines = append(lines, source, tool.Quote(p.State.String()))
	}
	return strings.Join(append(lines, describeProblems(p.Problems)...), "\n")
}

func describeStanding(s players.Standing) []string {
	yesNo := map[bool]string{true: "yes", false: "no"}
	operator := "no"
	if s.OperatorLevel > 0 {
		operator = fmt.Sprintf("yes, level %d", s.OperatorLevel)
	}
	line := fmt.Sprintf("Operator: %s; whitelisted: %s; banned: %s", operator, yesNo[s.Whitelisted], yesNo[s.Ban != nil])
	if s.Ban != nil && !s.Ban.Until.IsZero() {
		line += ", until " + s.Ban.Until.Format(time.DateTime+" -0700")
	}
	lines := []string{line}
	if s.Ban != nil {
		lines = append(lines, tool.Quote(fmt.Sprintf("Banned by %.100s: %.1000s", s.Ban.By, s.Ban.Reason)))
	}
	if s.Bot {
		lines = append(lines, "This is one of our bots.")
	}
	return lines
}

func ago(moment time.Time) string { return span(time.Since(moment)) + " ago" }

// span gives the two largest units of a duration.
func span(d time.Duration) string {
	seconds := int64(max(d, 0) / time.Second)
	switch minutes, hours := seconds/60, seconds/3600; {
	case minutes == 0:
		return fmt.Sprintf("%d s", seconds)
	case hours == 0:
		return fmt.Sprintf("%d min %d s", minutes, seconds%60)
	case hours < 48:
		return fmt.Sprintf("%d h %d min", hours, minutes%60)
	default:
		return fmt.Sprintf("%d days %d h", hours/24, hours%24)
	}
}
