package bots

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// targetDistance is how far away an entity that is named as a target may be.
const targetDistance = 64

func creatureTools() []botTool {
	return []botTool{
		senseTool(about{
			Name: "find_entity", Toolset: access.BotActions, Surveys: true,
			Description: "List the nearest entities. type: a kind, a player's name, player, mob, hostile or animal.",
			Example:     `const [cow] = find_entity("cow", 32); cow && cow.distance`,
		}, findEntity),
		jobTool(about{
			Name: "attack", Toolset: access.BotActions, Options: func() access.Options { return &attackOptions{} },
			Description: "Chase and fight an entity (#id, kind or name) until it dies or `hits` blows land. Takes the loot.",
			Example:     `attack("cow").killed`,
		}, attack),
		jobTool(about{
			Name: "use", Toolset: access.BotActions,
			Description: "Right-click: eat or throw an item, or use a block at x,y,z (door, lever, bed, bucket) or an entity. Reads a book; with text, writes on a sign or in a book.",
			Example:     `use(find_blocks("lever")[0]).effects`,
		}, useAndAdvise),
	}
}

type findEntityArgs struct {
	Type        string  `json:"type,omitempty"`
	MaxDistance float64 `json:"maxDistance" default:"16" min:"0"`
	Count       int     `json:"count" default:"5" min:"1" max:"1000"`
}

func findEntity(_ context.Context, s action.Senses, in findEntityArgs) (listed[action.Sighting], error) {
	entities, err := s.FindEntities(in.Type, in.MaxDistance)
	found := listed[action.Sighting]{none: fmt.Sprintf("No %s within %v blocks", cmp.Or(in.Type, "entity"), in.MaxDistance)}
	for _, entity := range entities[:min(in.Count, len(entities))] {
		found.items = append(found.items, s.Sight(entity))
	}
	return found, err
}

type attackArgs struct {
	Entity string `json:"entity"`
	Hits   int    `json:"hits,omitempty" min:"1"`
}

func attack(a *action.Actor, in attackArgs) (fight.Fought, error) {
	target, err := fight.ChooseTarget(a.Senses, in.Entity, targetDistance)
	if err != nil {
		return fight.Fought{}, err
	}
	return fight.Attack(a, target.ID, fight.AttackOptions{Hits: in.Hits, Loot: true})
}

type attackOptions struct {
	AllowPlayers bool `yaml:"allowPlayers"`
}

func (o *attackOptions) Apply(profile *access.Profile, _ bool) error {
	profile.Bots.AttackPlayers = o.AllowPlayers
	return nil
}
