// Package players defines the tools and resources that show players.
package players

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/backups"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type playersListArgs struct {
	Offline int `json:"offline" default:"30" min:"0" doc:"how many offline players to list, last seen first"`
}

type playerGetArgs struct {
	Name   string `json:"name" doc:"name or UUID"`
	Backup string `json:"backup,omitempty" doc:"show them as this backup has them"`
}

// Tools show players. Subscribers to their resources hear of the joins and leaves among events.
func Tools(directory *players.Directory, events *event.Stream, manager *backup.Manager) tool.Set {
	list := tool.DefineTyped(tool.Spec{
		Name:        "players_list",
		Description: "List who is online, then the offline players, with operator, whitelist and ban state.",
		Toolset:     access.Players,
		Effect:      tool.Reads,
		Long:        true,
		Heavy:       true,
	}, func(ctx context.Context, call *tool.Call, args playersListArgs) (List, error) {
		all := directory.List(ctx)
		offline := len(all.Everyone) - len(all.Players)
		// A copy lets the rest be freed while the answer is on its way.
		all.Everyone = slices.Clone(all.Everyone[:len(all.Everyone)-max(offline-args.Offline, 0)])
		for _, who := range all.Everyone {
			(&players.Player{Summary: who}).Mask(call.Profile.Logs.Mask)
		}
		return List{all, offline}, nil
	})
	get := tool.DefineTyped(tool.Spec{
		Name: "player_get",
		Description: "Show one player's position, health, game mode, inventory, equipment, play time and standing: " +
			"live if online, otherwise from the last save.",
		Toolset: access.Players,
		Effect:  tool.Reads,
		Long:    true,
		Heavy:   true,
	}, func(ctx context.Context, call *tool.Call, args playerGetArgs) (Player, error) {
		if args.Backup != "" {
			snapshot, err := backups.View(manager, args.Backup)
			if err != nil {
				return Player{}, err
			}
			player, err := directory.GetIn(snapshot, args.Name)
			return playerResult(call, player, err)
		}
		player, err := directory.Get(ctx, args.Name)
		return playerResult(call, player, err)
	})
	return tool.Set{Tools: []tool.Tool{list, get}, Resources: playerResources(directory, events)}
}

func playerResult(call *tool.Call, player players.Player, err error) (Player, error) {
	if errors.Is(err, players.ErrUnknownPlayer) {
		err = fmt.Errorf("%w\nplayers_list shows those that it knows", err)
	}
	player.Mask(call.Profile.Logs.Mask)
	return Player{player}, err
}

func playerResources(directory *players.Directory, events *event.Stream) []tool.Resource {
	return []tool.Resource{{
		Path:        "players/list",
		Description: "Who is online. Subscribers hear of each join and leave.",
		Tool:        "players_list",
		Watch: func(ctx context.Context, changed func(string)) {
			watchPlayers(ctx, events, func(event.Player) { changed("") })
		},
	}, {
		Path:        "player/get",
		Description: "One player, by name or UUID.",
		Tool:        "player_get",
		Param:       "name",
		Complete:    func(_ context.Context, _ *tool.Call, typed string) []string { return directory.Names(typed) },
		Watch: func(ctx context.Context, changed func(string)) {
			watchPlayers(ctx, events, func(who event.Player) {
				changed(who.Name)
				changed(cmp.Or(who.UUID, who.Name))
			})
		},
	}}
}

// watchPlayers calls changed for each join and leave until ctx ends. After missed events it passes no name, which stands for everyone.
func watchPlayers(ctx context.Context, events *event.Stream, changed func(event.Player)) {
	for _, happened := range events.Subscribe(ctx) {
		switch happened := happened.(type) {
		case event.Joined:
			changed(happened.Player)
		case event.Left:
			changed(happened.Player)
		case event.Missed:
			changed(event.Player{})
		}
	}
}

// List is who is online and who has played.
type List struct {
	players.List
	// Offline counts the offline players, of whom Everyone holds only as many as were asked for.
	Offline int
}

func (list List) String() string {
	lines := []string{"Online: " + list.List.String()}
	for _, who := range list.Everyone {
		facts := append(presence(who), standing(who.Standing)...)
		lines = append(lines, strings.TrimSuffix("- "+identify(who.Identity)+": "+strings.Join(facts, ", "), ": "))
	}
	if list.Offline > 0 {
		lines = slices.Insert(lines, min(1+len(list.Players), len(lines)), fmt.Sprintf("Offline: %d known", list.Offline))
	}
	if list.Offline > len(list.Everyone)-len(list.Players) {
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
		return []string{"joined " + duration.Ago(who.Joined)}
	case who.Online:
		return nil
	case who.Saved.IsZero():
		return []string{"no saved data"}
	}
	return []string{"last seen " + duration.Ago(who.Saved)}
}

func standing(s players.Standing) (facts []string) {
	if s.Bot {
		facts = append(facts, "our bot")
	}
	if s.Operator {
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

// Player is all that is known of one player.
type Player struct{ players.Player }

func (p Player) String() string {
	where := map[bool]string{true: "online", false: "offline"}[p.Online]
	lines := []string{identify(p.Identity) + ": " + strings.Join(append([]string{where}, presence(p.Summary)...), ", ")}
	lines = append(lines, describeStanding(p.Standing)...)
	if p.Stats != nil {
		lines = append(lines, fmt.Sprintf("Play time: %s; deaths: %d (as last saved)", duration.Text(p.Stats.PlayTime), p.Stats.Deaths))
	}
	if p.State != nil {
		source := "Live values:"
		if !p.Live {
			source = fmt.Sprintf("From the save of %s (%s):", p.Saved.Format(time.DateTime), duration.Ago(p.Saved))
		}
		lines = append(lines, source, tool.Quote(p.State.String()))
	}
	return strings.Join(append(lines, describeProblems(p.Problems)...), "\n")
}

func describeStanding(s players.Standing) []string {
	yesNo := map[bool]string{true: "yes", false: "no"}
	operator := "no"
	if s.Operator {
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
