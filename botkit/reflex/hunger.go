package reflex

import (
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// A bot eats at hungryFood, or below healingFood if it is hurt, as health returns only from there up.
const (
	hungryFood  = 14
	healingFood = 18
	// It eats what may make it hungry at starvingFood, or to heal at desperateHealth. There it also fills up, which heals faster.
	starvingFood    = 4
	desperateHealth = 12
)

// Eat has the bot eat its most filling plain food when it is hungry, unless it is fighting or concentrating.
func Eat() action.Reflex {
	return action.Reflex{Notice: noticeHunger, RestTicks: 200, Post: action.LeavesPost, Forbidden: noPlacing()}
}

func noticeHunger(s action.Situation) (func(*action.Actor) error, string) {
	hungry := s.Food <= hungryFood || s.Food < healingFood && float64(s.Health) < s.Attributes.MaxHealth ||
		s.Food < client.FullFood && s.Health <= desperateHealth
	steady := s.Body.OnGround && !s.Body.Sneaking && !s.Sleeping && !s.WindowInUse()
	if !hungry || !steady || (s.Concentrating || s.Foe != proto.NoEntity) && !campOf(s).sheltered(s.Senses) {
		return nil, ""
	}
	// A meal takes longer than a monster needs from here.
	const safeDistance = 7
	if threats := fight.Threats(s.Senses); len(threats) > 0 && threats[0].Distance < safeDistance && !campOf(s).sheltered(s.Senses) {
		return nil, ""
	}
	var best *gamedata.Item
	for _, stack := range s.Inventory.All() {
		item := s.Data.Item(stack.Item)
		if supply.Palatable(item, s.Food <= starvingFood || s.Food < healingFood && s.Health <= desperateHealth) && !inventory.Precious(stack) && (best == nil || item.Food.Saturation > best.Food.Saturation) {
			best = item
		}
	}
	if best == nil {
		return nil, ""
	}
	return func(a *action.Actor) error { return action.Consume(a, best) }, "eating " + best.Name
}
