package supply

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// whereFrom says how to get an everyday item that no plan yields, or returns "".
// Fields are always someone's and monsters are a risk, so those choices are left to the caller.
func (p *planner) whereFrom(item gamedata.ItemID) string {
	name := p.data.Item(item).Name
	switch name {
	case "wheat", "carrot", "potato", "beetroot":
		return "harvest it from a field with dig_block"
	case "water_bucket", "lava_bucket":
		return "obtain a bucket, and use it on " + strings.TrimSuffix(name, "_bucket")
	case "milk_bucket":
		return "obtain a bucket, and use it on a cow"
	}
	if prey, hunted := preyFor(name); hunted && p.Track == nil {
		return "it is dropped by the " + prey.kind + ", and this profile may not attack"
	} else if hunted {
		return "it is dropped by the " + prey.kind + ", which lives in the overworld"
	}
	if creature, drops := map[string]string{
		"rabbit": "rabbit", "cod": "cod", "salmon": "salmon", "ink_sac": "squid", "string": "spider", "bone": "skeleton",
		"gunpowder": "creeper", "ender_pearl": "enderman", "blaze_rod": "blaze", "slime_ball": "slime",
	}[name]; drops {
		return "it is dropped by the " + creature + "; attack kills one and picks that up"
	}
	return ""
}

// oreDrop names what an ore leaves when it is dug, or returns "" for any other item.
func (p *planner) oreDrop(item gamedata.ItemID) string {
	if block := p.data.Item(item).Places; block != nil && IsOre(block) && len(p.making) == 0 {
		for _, drop := range p.data.Drops(block.Default) {
			return drop.Item.Name
		}
	}
	return ""
}
