package bots

import (
	"errors"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/skill/farm"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func farmingTools() []botTool {
	return []botTool{
		jobTool(about{
			Name: "farm", Toolset: access.BotActions,
			Description: "Harvest the ripe crops within 32 blocks, pick them up and sow them again; what is unripe stays. " +
				"With crop, from and to it also makes a field there: it tills (needs a hoe), sinks water (needs a bucket) and sows the seed that the bot carries.",
			Example: `const {x, y, z} = get_position().block; farm({crop: "wheat", from: [x + 2, y, z - 3], to: [x + 3, y, z - 2]}).sown`,
		}, farmField),
		jobTool(about{
			Name: "tend_animals", Toolset: access.BotActions, Effect: tool.Changes,
			Description: "Breed, shear or milk the animals within 32 blocks, or fish in the nearest open water. The bot must carry the food " +
				"(wheat for cows, sheep and goats; carrots for pigs and rabbits; seeds for chickens), shears, empty buckets or a fishing_rod.",
			Example: `tend_animals("milk").milked`,
		}, tendAnimals),
	}
}

type farmArgs struct {
	Crop     string `json:"crop,omitempty" doc:"wheat, carrot, potato, beetroot, nether_wart, melon, pumpkin, sugar_cane, cocoa or berries. Without it, whatever is ripe"`
	From     *point `json:"from,omitempty" doc:"[x,y,z] of one corner of the field, at the height of its soil or plants"`
	To       *point `json:"to,omitempty" doc:"The opposite corner, at most 64 blocks away"`
	BoneMeal bool   `json:"boneMeal,omitempty" doc:"Spend the bot's bone meal on what is unripe, and harvest that too"`
}

func farmField(a *action.Actor, in farmArgs) (done farm.Farmed, err error) {
	order := farm.Order{BoneMeal: in.BoneMeal}
	if (in.From == nil) != (in.To == nil) {
		return done, errors.New("give both from and to, or neither")
	} else if in.From != nil {
		order.Field = &action.Area{From: in.From.pos(), To: in.To.pos()}
	}
	if in.Crop != "" {
		if order.Crop, err = farm.FindCrop(a.Data, in.Crop); err != nil {
			return done, err
		}
	}
	return farm.Farm(a, order)
}

type tendArgs struct {
	Action string `json:"action" enum:"breed,shear,milk,fish"`
	Animal string `json:"animal,omitempty" doc:"The kind, such as cow; needed to breed"`
	Count  int    `json:"count,omitempty" min:"1" max:"256" doc:"Young to breed or sheep to shear (default: all); buckets to fill or catches to land (default 1)"`
}

func tendAnimals(a *action.Actor, in tendArgs) (farm.Tended, error) {
	if in.Action == "fish" {
		return farm.Fish(a, func(done farm.Tended) bool { return done.Catches() >= max(in.Count, 1) })
	}
	herd := farm.Herd{Radius: farm.Radius}
	if in.Animal != "" {
		kind, err := a.Data.Entities.Find(in.Animal)
		if err != nil {
			return farm.Tended{}, err
		}
		if in.Action == "breed" {
			return farm.Breed(a, kind, herd, in.Count)
		}
		herd.Match = func(e client.Entity) bool { return e.Type == kind }
	}
	switch {
	case in.Action == "breed":
		return farm.Tended{}, errors.New("name the animal to breed, such as cow")
	case in.Action == "milk":
		return farm.Milk(a, herd, max(in.Count, 1))
	case in.Count == 0:
		return farm.Shear(a, herd, nil)
	}
	return farm.Shear(a, herd, func(done farm.Tended) bool { return done.Shorn >= in.Count })
}
