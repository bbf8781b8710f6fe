package game

import (
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// cropLight is the least light in which a field crop can be sown.
const cropLight = 8

// pickPlant lets a berry bush, a pumpkin or a hive answer a click, and reports whether it did.
func (p *Player) pickPlant(b blocks.Block, hand proto.Hand) bool {
	l, g, item := p.Level, p.game, p.item(hand).Name
	age, grown := g.Data.Age(b.State)
	switch {
	case b.Is("sweet_berry_bush") && age > 1 && (age == grown || item != "bone_meal"):
		l.dropFromBlock(b.Pos.Centre(), g.stack("sweet_berries", g.between(age-1, age)))
		l.Set(b.With("age", strconv.Itoa(1)))
	case b.Is("pumpkin") && item == "shears":
		l.dropFromBlock(b.Pos.Side(cube.Up).Centre(), g.stack("pumpkin_seeds", 4))
		l.Set(b.Become("carved_pumpkin").With("facing", p.Rotation.Facing().Opposite().String()))
		p.wear(gamedata.EquipmentSlot(hand), 1)
	case g.Data.IsFullHive(b.State) && (item == "shears" || item == "glass_bottle"):
		p.emptyHive(b, hand)
	default:
		return false
	}
	return true
}

// emptyHive takes the honey. The sandbox has no bees, so without smoke the hive itself stings.
func (p *Player) emptyHive(hive blocks.Block, hand proto.Hand) {
	if p.item(hand).Name == "shears" {
		p.Level.dropFromBlock(hive.Pos.Centre(), p.game.stack("honeycomb", 3))
		p.wear(gamedata.EquipmentSlot(hand), 1)
	} else {
		p.exchange(hand, "honey_bottle")
	}
	p.Level.Set(hive.With("honey_level", "0"))
	if !hive.Smoked() {
		p.Hurt("generic", 6, nil)
	}
}

func (p *Player) fillBottle(hand proto.Hand) {
	if b, _, found := p.aim(true); found && b.Has(gamedata.Water) {
		bottle := p.game.stack("potion", 1)
		bottle.Extra = &proto.Details{Potion: gamedata.WaterPotion}
		p.exchangeFor(hand, bottle)
	}
}

// fertilise spends bone meal on a crop that is not fully grown.
func (p *Player) fertilise(b blocks.Block, hand proto.Hand) {
	if grown, takes := b.Fertilised(p.game.between(2, 5)); takes {
		p.Level.Set(grown)
		p.spend(hand)
	}
}

// spend uses up one of the held items.
func (p *Player) spend(hand proto.Hand) {
	if !p.Creative() {
		menu.Split(p.hand(hand), 1)
	}
}

// tooDarkFor reports whether the block is a crop that cannot live in the light that it has.
func (l *Level) tooDarkFor(b blocks.Block) bool {
	if !b.IsFieldCrop() {
		return false
	}
	view, meter := l.Around(b.Pos.Box().Grow(cropLight)), l.game.light
	return (l.Ultrawarm || !meter.SkyOver(view, b.Pos, cropLight-1)) && !meter.LampsOver(view, b.Pos, cropLight-1)
}

// trample may turn the farmland on which a large enough body has just landed back into dirt.
func (e *Entity) trample(ground blocks.Block) {
	size := e.Box().Max.Sub(e.Box().Min)
	if ground.Is("farmland") && size.X*size.Y*size.Z > 0.512 && e.game.Random.Float64() < e.fallen-0.5 {
		e.Level.Set(ground.Become("dirt"))
	}
}
