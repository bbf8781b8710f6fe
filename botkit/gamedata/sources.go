package gamedata

import (
	"slices"
	"strings"
)

// Livestock names the animals that are hunted for food and wool. None of them can be tamed.
var Livestock = []string{"cow", "pig", "sheep", "chicken"}

// Loot says which mob leaves an item when it is killed.
type Loot struct {
	Mob string
	// Yield is how many one kill leaves on average.
	Yield float64
	// Weapon names the least that a bot should fight it with, if anything.
	Weapon string
}

// Loot returns the usual mob that leaves the item, of those that a bot can take on alone. Wool is left out, as it goes by the sheep's colour.
func (i *Item) Loot() (Loot, bool) {
	const light, heavy = "stone_sword", "iron_sword"
	switch i.Name {
	case "beef":
		return Loot{"cow", 2, ""}, true
	case "leather":
		return Loot{"cow", 1, ""}, true
	case "porkchop":
		return Loot{"pig", 2, ""}, true
	case "mutton":
		return Loot{"sheep", 1.5, ""}, true
	case "chicken", "feather":
		return Loot{"chicken", 1, ""}, true
	case "rabbit":
		return Loot{"rabbit", 1, ""}, true
	case "rabbit_hide":
		return Loot{"rabbit", 0.5, ""}, true
	case "rabbit_foot":
		return Loot{"rabbit", 0.1, ""}, true
	case "ink_sac":
		return Loot{"squid", 2, ""}, true
	case "glow_ink_sac":
		return Loot{"glow_squid", 2, ""}, true
	case "rotten_flesh":
		return Loot{"zombie", 1, light}, true
	case "bone":
		return Loot{"skeleton", 1, light}, true
	case "string":
		return Loot{"spider", 1, light}, true
	case "spider_eye":
		return Loot{"spider", 1.0 / 3, light}, true
	case "gunpowder":
		return Loot{"creeper", 1, light}, true
	case "slime_ball":
		return Loot{"slime", 1, light}, true
	case "ender_pearl":
		return Loot{"enderman", 0.5, heavy}, true
	case "blaze_rod":
		return Loot{"blaze", 0.5, heavy}, true
	}
	return Loot{}, false
}

// Scooped names the creature that a bucket of water is used on to get the item, or returns "".
func (r *Release) Scooped(item *Item) string {
	if creature, isBucket := strings.CutSuffix(item.Name, "_bucket"); isBucket && oneOf(creature, "cod", "salmon", "pufferfish", "tropical_fish", "axolotl", "tadpole") {
		return creature
	}
	return ""
}

// Brushed names the animal from which a brush takes the item, or returns "".
func (i *Item) Brushed() string {
	if i.Name == "armadillo_scute" {
		return "armadillo"
	}
	return ""
}

// Laid names the bird that lays the item, or returns "".
func (i *Item) Laid() string {
	if i.Name == "egg" {
		return "chicken"
	}
	return ""
}

// FishedUp returns the share of catches that are this fish, or 0.
func (i *Item) FishedUp() float64 {
	const fishShare = 0.85
	return fishShare * map[string]float64{"cod": 0.60, "salmon": 0.25, "pufferfish": 0.13, "tropical_fish": 0.02}[i.Name]
}

// TakenFromHive returns what takes the item from a full hive, and how many it takes.
func (i *Item) TakenFromHive() (with Gear, count int) {
	switch i.Name {
	case "honeycomb":
		return ShearsItem, 3
	case "honey_bottle":
		return GlassBottle, 1
	}
	return "", 0
}

// IsFullHive reports whether a state is a hive or a bees' nest that drips with honey.
func (r *Release) IsFullHive(s State) bool { return r.Property(s, "honey_level") == "5" }

// Treatment is a way to change a block that has been set down.
type Treatment uint8

// The treatments.
const (
	Stripping  Treatment = iota // with an axe
	Carving                     // with shears
	Soaking                     // in water
	Weathering                  // by waiting
)

// Treated says that an item comes of setting another down, treating it and digging it up.
type Treated struct {
	From *Item
	By   Treatment
	// Ticks is how long Weathering takes on average, for a block with no other copper near.
	Ticks int
}

// copperStages are the beginnings of the names of copper, as it weathers.
var copperStages = []string{"", "exposed_", "weathered_", "oxidized_"}

// Treatments returns the ways to get an item by treating another.
func (r *Release) Treatments(item *Item) (ways []Treated) {
	add := func(from string, by Treatment, ticks int) {
		if raw := r.Items.Named(from); raw != nil && raw.Places != nil && item.Places != nil {
			ways = append(ways, Treated{raw, by, ticks})
		}
	}
	switch name := item.Name; {
	case strings.HasPrefix(name, "stripped_"):
		add(strings.TrimPrefix(name, "stripped_"), Stripping, 0)
	case strings.HasSuffix(name, "_concrete"):
		add(name+"_powder", Soaking, 0)
	case name == "carved_pumpkin":
		add("pumpkin", Carving, 0)
	}
	// A block ages once in 24,000 ticks on average, and bright copper a quarter less often.
	const stageTicks, brightTicks = 24_000, 8_000
	kind, stage := copperStage(item.Name)
	for earlier := range stage {
		ticks := (stage-earlier)*stageTicks + max(1-earlier, 0)*brightTicks
		if item.Places != nil && item.Places.Is(Door) {
			ticks *= 4 // Its upper half counts as other copper of the same age.
		}
		add(copperName(kind, earlier), Weathering, ticks)
	}
	return ways
}

func copperStage(name string) (kind string, stage int) {
	stage = 1 + slices.IndexFunc(copperStages[1:], func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	if name == "copper_block" {
		return "copper", 0
	}
	return strings.TrimPrefix(name, copperStages[stage]), stage
}

func copperName(kind string, stage int) string {
	if kind == "copper" && stage == 0 {
		return "copper_block"
	}
	return copperStages[stage] + kind
}

// Weathers returns how far a block of unwaxed copper has weathered, from 0 to 3, and
// what it becomes next, which is nil at the end. The stage of any other block is -1.
func (r *Release) Weathers(block *Block) (stage int, next *Block) {
	if !strings.Contains(block.Name, "copper") && !strings.HasSuffix(block.Name, "lightning_rod") {
		return -1, nil
	}
	kind, stage := copperStage(block.Name)
	switch last := len(copperStages) - 1; {
	case r.Blocks.Named(copperName(kind, last)) == nil:
		return -1, nil
	case stage == last:
		return stage, nil
	}
	return stage, r.Blocks.Named(copperName(kind, stage+1))
}
