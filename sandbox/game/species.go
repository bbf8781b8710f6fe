package game

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// tactic is how a monster attacks.
type tactic uint8

const (
	// bites walks up and strikes.
	bites tactic = iota
	// pounces also leaps and climbs walls, and starts no fight in bright light.
	pounces
	shoots
	explodes
	// teleports fights only who has hurt it or looked it in the eyes.
	teleports
)

// defaultFollowRange is that of a mob whose kind sets none.
const defaultFollowRange = 16

// species is what sets one kind of mob apart. The figures are the game's attributes, at normal difficulty.
type species struct {
	health, damage, armour float32
	// speed is the attribute movement_speed. On the ground a mob covers 2.16 times its square in a tick.
	speed float64
	// followRange is how far off a monster notices a player, and keeps after one.
	followRange float64
	// eyeHeight is zero where it is the usual share of the height.
	eyeHeight float64
	tactic    tactic
	// inflicts comes with each blow or arrow, if it has a name.
	inflicts Effect
	// A zombie may be a baby, and calls others of its kind when it is hurt.
	zombie, burnsByDay, swims bool
	drops                     []mobDrop
}

// mobDrop is an even roll between two counts, where any below 1 gives nothing.
type mobDrop struct {
	item     string
	min, max int
}

func speciesOf(name string) species {
	switch name {
	case "cow":
		return species{health: 10, speed: 0.2, drops: []mobDrop{{"beef", 1, 3}, {"leather", 0, 2}}}
	case "pig":
		return species{health: 10, speed: 0.25, drops: []mobDrop{{"porkchop", 1, 3}}}
	case "sheep":
		return species{health: 8, speed: 0.23, drops: []mobDrop{{"mutton", 1, 2}}}
	case "chicken":
		return species{health: 4, speed: 0.25, drops: []mobDrop{{"chicken", 1, 1}, {"feather", 0, 2}}}
	case "rabbit":
		return species{health: 3, speed: 0.3, drops: []mobDrop{{"rabbit", 1, 1}, {"rabbit_hide", 0, 1}, {"rabbit_foot", -8, 1}}}
	case "armadillo":
		return species{health: 12, speed: 0.14}
	case "squid", "glow_squid":
		return species{health: 10, speed: 0.2, swims: true, drops: []mobDrop{{strings.Replace(name, "squid", "ink_sac", 1), 1, 3}}}
	case "cod", "salmon", "pufferfish", "tropical_fish", "axolotl", "tadpole":
		return species{health: 3, speed: 0.23, swims: true}
	case "slime": // the smallest
		return species{health: 1, speed: 0.3, followRange: defaultFollowRange, drops: []mobDrop{{"slime_ball", 0, 2}}}
	case "blaze":
		return species{health: 20, damage: 6, speed: 0.23, followRange: 48, drops: []mobDrop{{"blaze_rod", 0, 1}}}
	case "zombie", "zombie_villager", "husk", "drowned":
		return zombieSpecies(name)
	case "skeleton", "stray":
		s := species{
			health: 20, speed: 0.25, followRange: defaultFollowRange, eyeHeight: 1.74, tactic: shoots, burnsByDay: true,
			drops: []mobDrop{{"bone", 0, 2}, {"arrow", 0, 2}},
		}
		if name == "stray" {
			s.inflicts = Effect{"slowness", 0, 600}
		}
		return s
	case "spider":
		return species{health: 16, damage: 2, speed: 0.3, followRange: defaultFollowRange, eyeHeight: 0.65, tactic: pounces, drops: []mobDrop{{"string", 0, 2}, {"spider_eye", -1, 1}}}
	case "creeper":
		return species{health: 20, speed: 0.25, followRange: defaultFollowRange, tactic: explodes, drops: []mobDrop{{"gunpowder", 0, 2}}}
	case "enderman":
		return species{health: 40, damage: 7, speed: 0.3, followRange: 64, eyeHeight: 2.55, tactic: teleports, drops: []mobDrop{{"ender_pearl", 0, 1}}}
	}
	return species{health: 20, damage: 3, speed: 0.23, followRange: defaultFollowRange, tactic: bites}
}

func zombieSpecies(name string) species {
	s := species{
		health: 20, damage: 3, armour: 2, speed: 0.23, followRange: 35, eyeHeight: 1.74,
		zombie: true, burnsByDay: name != "husk", swims: name == "drowned", drops: []mobDrop{{"rotten_flesh", 0, 2}},
	}
	if name == "husk" {
		s.inflicts = Effect{"hunger", 0, 280}
	}
	return s
}

func (e *Entity) dropMobLoot() {
	m, g := &e.mobState, e.game
	if m.growth < 0 {
		return
	}
	for _, r := range m.drops {
		e.Level.dropFromBlock(e.Box().Centre(), g.stack(r.item, max(g.between(r.min, r.max), 0)))
	}
	if e.Kind.Is(gamedata.Woolly) && !m.shorn {
		e.Level.dropFromBlock(e.Box().Centre(), proto.Stack{Item: g.Data.Wool(m.colour).ID, Count: 1})
	}
}
