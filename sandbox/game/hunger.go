package game

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// FullFood is the top of the hunger bar.
const FullFood = 20

const (
	exhaustionPerPoint = 4
	mealTicks          = 32
)

type hunger struct {
	Food       int
	Saturation float32

	exhaustion float32
	// timer counts towards the next healing or starvation damage.
	timer int
}

func newHunger() hunger { return hunger{Food: FullFood, Saturation: 5} }

func (h *hunger) feed(food gamedata.Food) {
	h.Food = min(h.Food+food.Points, FullFood)
	h.Saturation = min(h.Saturation+food.Saturation, float32(h.Food))
}

func (p *Player) exhaust(amount float32) {
	if !p.mayFly() {
		p.exhaustion = min(p.exhaustion+amount, 40)
	}
}

// exhaustForMove adds the exhaustion that a move causes.
func (p *Player) exhaustForMove(view *world.View, delta cube.Vec, jumped bool) {
	switch {
	case jumped && p.sprinting:
		p.exhaust(0.2)
	case jumped:
		p.exhaust(0.05)
	case p.inWater(view):
		p.exhaust(0.01 * float32(delta.Len()))
	case p.OnGround && p.sprinting:
		p.exhaust(0.1 * float32(delta.Flat().Len()))
	}
}

func (p *Player) tickHunger() {
	g := p.game
	if p.exhaustion > exhaustionPerPoint {
		if p.exhaustion -= exhaustionPerPoint; p.Saturation == 0 && !g.Peaceful() {
			p.Food = max(p.Food-1, 0)
		}
		p.Saturation = max(p.Saturation-1, 0)
	}
	mends := g.Rules.NaturalRegeneration && p.Health < p.maxHealth
	if g.Peaceful() && g.Rules.NaturalRegeneration && p.age%TicksPerSecond == 0 {
		p.heal(1)
		p.feed(gamedata.Food{Points: 2, Saturation: 1})
	}
	switch p.timer++; {
	case mends && p.Food == FullFood && p.Saturation > 0:
		p.healAfter(10, min(p.Saturation, 6))
	case mends && p.Food >= 18:
		p.healAfter(80, 6)
	case p.Food > 0:
		p.timer = 0
	case p.timer >= 80:
		// Starving stops at so much health, by difficulty.
		if p.timer = 0; p.Health > [...]float32{10, 10, 1, 0}[g.Settings.Difficulty] {
			p.Hurt("starve", 1, nil)
		}
	}
}

func (p *Player) healAfter(ticks int, cost float32) {
	if p.timer >= ticks {
		p.timer = 0
		p.heal(cost / 6)
		p.exhaust(cost)
	}
}

// itemUse is an item being eaten, drunk or held up.
type itemUse struct {
	hand      proto.Hand
	item      *gamedata.Item
	ticksLeft int
}

func (p *Player) startMeal(hand proto.Hand) {
	item := p.item(hand)
	anyTime := oneOf(item.Name, "milk_bucket", "golden_apple", "enchanted_golden_apple", "chorus_fruit", "honey_bottle")
	if p.using.ticksLeft > 0 || !anyTime && (item.Food.Points == 0 || p.Food == FullFood && !p.Creative()) {
		return
	}
	p.using = itemUse{hand, item, mealTicks}
	if item.Name == "dried_kelp" {
		p.using.ticksLeft /= 2
	}
}

func (p *Player) tickMeal() {
	m := p.using
	switch {
	case m.ticksLeft == 0:
	case p.item(m.hand) != m.item:
		p.using = itemUse{}
	case m.ticksLeft > 1:
		p.using.ticksLeft--
	default:
		p.using = itemUse{}
		p.send(&proto.EntityEvent{Entity: p.ID, Status: proto.StatusFinishedUsing})
		p.finishMeal(m)
	}
}

func (p *Player) finishMeal(m itemUse) {
	p.feed(m.item.Food)
	switch m.item.Name {
	case "milk_bucket":
		p.ClearEffects("")
	case "golden_apple", "enchanted_golden_apple":
		p.AddEffect(Effect{"regeneration", 1, 100})
	case "rotten_flesh":
		p.AddEffect(Effect{"hunger", 0, 600})
	case "spider_eye", "poisonous_potato", "pufferfish":
		p.AddEffect(Effect{"poison", 0, 100})
	}
	switch {
	case m.item.Remainder != nil:
		p.exchange(m.hand, m.item.Remainder.Name)
	case strings.HasSuffix(m.item.Name, "_stew") || strings.HasSuffix(m.item.Name, "_soup"):
		p.exchange(m.hand, "bowl")
	case !p.Creative():
		menu.Split(p.hand(m.hand), 1)
	}
}
