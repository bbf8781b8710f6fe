package game

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// A fed animal looks for a mate within mateRange for loveTicks. The two breed after courtTicks, once they are within breedRange.
	loveTicks, courtTicks = 600, 60
	mateRange, breedRange = 8, 3
	// A hen lays after one to two times layingTicks.
	layingTicks = 6000
	// Parents rest for restTicks, and their young grow for youthTicks.
	restTicks, youthTicks = 6000, 24000
)

// husbandry is what a farm animal has on top of a mob's state.
type husbandry struct {
	// growth is the game's Age: below zero while the animal is young, and above while it rests from breeding.
	growth int
	// love counts down while it wants a mate, and courting up while it has one.
	love, courting int
	mate           *Entity
	colour         uint8
}

// readHusbandry heeds Age, Color and Sheared.
func (e *Entity) readHusbandry(data nbt.Tag) {
	if m := &e.mobState; e.Kind.Category == gamedata.Passive {
		m.growth, m.colour, m.shorn = int(data.Get("Age").Int()), uint8(data.Get("Color").Int())%16, data.Get("Sheared").Bool()
		m.baby = m.growth < 0
	}
}

// tendAnimal is a right click on an animal, which milks, shears, brushes, scoops up or feeds it.
func (p *Player) tendAnimal(e *Entity, hand proto.Hand) {
	g, m, item := p.game, &e.mobState, p.item(hand)
	switch {
	case item.Name == "bucket" && e.Kind.Is(gamedata.Milked) && !m.baby:
		p.exchange(hand, "milk_bucket")
	case item.Name == "shears" && e.Kind.Is(gamedata.Woolly) && !m.shorn && !m.baby:
		m.shorn = true
		e.Level.dropFromBlock(e.Eye(), proto.Stack{Item: g.Data.Wool(m.colour).ID, Count: g.between(1, 3)})
		p.wear(gamedata.EquipmentSlot(hand), 1)
	case item.Name == "brush" && e.Kind.Name == "armadillo" && !m.baby:
		e.Level.dropFromBlock(e.Eye(), g.stack("armadillo_scute", 1))
		p.wear(gamedata.EquipmentSlot(hand), 16)
	case item.Name == "water_bucket" && oneOf(e.Kind.Name, "cod", "salmon", "pufferfish", "tropical_fish", "axolotl", "tadpole"):
		p.exchange(hand, e.Kind.Name+"_bucket")
		e.remove()
	case !slices.Contains(g.tagged.BreedingFood(e.Kind), item.ID):
	case m.growth == 0 && m.love == 0:
		p.spend(hand)
		m.love = loveTicks
		e.show(&proto.EntityEvent{Entity: e.ID, Status: proto.StatusInLove})
	case m.baby:
		p.spend(hand)
		m.growth -= m.growth / 10
	}
}

// tickHusbandry lets an animal grow and lay, and one in love go to a mate and breed.
func (e *Entity) tickHusbandry() {
	m := &e.mobState
	if m.growth != 0 {
		m.growth -= min(max(m.growth, -1), 1)
		m.baby = m.growth < 0
	}
	// A hen's pace comes from its number, so that laying takes nothing from the game's random numbers.
	if e.Kind.Name == "chicken" && !m.baby && e.age%(layingTicks+int(e.ID)*997%layingTicks) == 0 {
		e.Level.dropFromBlock(e.Box().Centre(), e.game.stack("egg", 1))
	}
	if m.love = max(m.love-1, 0); m.love == 0 || m.noAI {
		return
	}
	willing := func(o *Entity) bool {
		return o != nil && o != e && o.Kind == e.Kind && o.Alive() && o.mobState.love > 0 && o.mobState.panicTicks == 0
	}
	if !willing(m.mate) {
		m.courting, m.mate = 0, first(e.Level.Entities, func(o *Entity) bool { return willing(o) && o.Pos.Distance(e.Pos) <= mateRange })
	}
	if m.mate == nil {
		return
	}
	way := m.mate.Pos.Sub(e.Pos)
	if m.courting++; m.courting >= courtTicks && way.Len() < breedRange {
		e.breed(m.mate)
	} else if way.Flat().Len() > 1 {
		m.heading, m.walking = way.Flat().Unit(), 2
	}
}

func (e *Entity) breed(mate *Entity) {
	for _, parent := range []*Entity{e, mate} {
		parent.mobState.husbandry = husbandry{growth: restTicks, colour: parent.mobState.colour}
	}
	e.show(&proto.EntityEvent{Entity: e.ID, Status: proto.StatusInLove})
	young := e.game.newEntity(e.Kind, e.Pos)
	young.mobState.baby, young.mobState.husbandry = true, husbandry{growth: -youthTicks, colour: e.mobState.colour}
	e.Level.add(young)
}

// fleece returns a sheep's metadata entry.
func (m *mobState) fleece() byte {
	if m.shorn {
		return m.colour | proto.Shorn
	}
	return m.colour
}
