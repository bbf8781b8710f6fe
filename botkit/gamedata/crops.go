package gamedata

import (
	"slices"
	"strconv"
	"strings"
)

// Habit is how a crop grows, and so how it is harvested.
type Habit uint8

// The habits.
const (
	Annual   Habit = iota // is dug when it is ripe, and sown again
	Pod                   // is an Annual that hangs on the side of a log
	Bush                  // is picked with a click, and stays
	Stalk                 // grows upward beside water, and is cut above its foot
	Fruiting              // is a stem that stays, and puts a fruit on the ground beside it
)

// FarmCrop is a plant that is grown for its produce.
type FarmCrop struct {
	// Plant grows from Seed. Fruit and Bearing are set for a Fruiting crop: the fruit, and the stem that holds one.
	Plant, Fruit, Bearing *Block
	Seed, Produce         *Item
	Habit                 Habit
	// Yield is the produce of one harvest on average, less what is sown again. SeedYield is the same for a Seed that is no produce.
	Yield, SeedYield float64
	// Tilled says that it needs farmland, and TakesBoneMeal that bone meal makes it grow.
	Tilled, TakesBoneMeal bool

	soil string
}

// Name is that of the fruit or the produce.
func (c FarmCrop) Name() string {
	if c.Fruit != nil {
		return c.Fruit.Name
	}
	return c.Produce.Name
}

// GrowsOn reports whether the crop can be sown on that block or, for a Pod, against it.
func (c FarmCrop) GrowsOn(block *Block) bool {
	return slices.Contains(strings.Fields(c.soil), block.Name)
}

// Crops lists the crops that a bot can farm.
func (r *Release) Crops() []FarmCrop {
	const (
		earth  = "dirt grass_block coarse_dirt rooted_dirt podzol mycelium moss_block pale_moss_block mud muddy_mangrove_roots"
		jungle = "jungle_log jungle_wood stripped_jungle_log stripped_jungle_wood"
	)
	crop := func(plant, produce string, habit Habit, soil string, yield, seedYield float64) FarmCrop {
		c := FarmCrop{
			Plant: r.Blocks.Named(plant), Produce: r.Items.Named(produce), Habit: habit, Yield: yield, SeedYield: seedYield,
			Tilled: soil == "farmland", TakesBoneMeal: plant != "nether_wart" && habit != Stalk, soil: soil,
		}
		if c.Seed = c.Plant.Item; habit == Fruiting {
			c.Fruit, c.Bearing = r.Blocks.Named(strings.TrimSuffix(plant, "_stem")), r.Blocks.Named("attached_"+plant)
		}
		return c
	}
	return []FarmCrop{
		crop("wheat", "wheat", Annual, "farmland", 1, 1.5),
		crop("carrots", "carrot", Annual, "farmland", 2.5, 0),
		crop("potatoes", "potato", Annual, "farmland", 2.5, 0),
		crop("beetroots", "beetroot", Annual, "farmland", 1, 1.5),
		crop("nether_wart", "nether_wart", Annual, "soul_sand", 2, 0),
		crop("melon_stem", "melon_slice", Fruiting, "farmland", 5, 0),
		crop("pumpkin_stem", "pumpkin", Fruiting, "farmland", 1, 0),
		crop("sugar_cane", "sugar_cane", Stalk, earth+" sand red_sand", 1.5, 0),
		crop("cocoa", "cocoa_beans", Pod, jungle, 2, 0),
		crop("sweet_berry_bush", "sweet_berries", Bush, earth+" farmland", 2.5, 0),
	}
}

// Age returns how far a plant has grown, and the age at which it is fully grown. Both are 0 for a block that has no age.
func (r *Release) Age(s State) (age, grown int) {
	age, _ = strconv.Atoi(r.Property(s, "age"))
	return age, max(len(r.Block(s).axis("age").values)-1, 0)
}

// IsFarmland reports whether the block is tilled soil.
func (b *Block) IsFarmland() bool { return b.Name == "farmland" }

// IsTillable reports whether one stroke of a hoe makes farmland of the block. Paths are left out, since someone has laid them.
func (b *Block) IsTillable() bool { return b.Name == "dirt" || b.Name == "grass_block" }

// FullBucket returns what an empty bucket becomes when it is dipped into a block, or nil.
func (r *Release) FullBucket(s State) *Item {
	switch name := r.Block(s).Name; {
	case r.Property(s, "waterlogged") == "true":
		return r.Items.Named("water_bucket")
	case oneOf(name, "water", "lava", "powder_snow") && r.FluidLevel(s) == 0:
		return r.Items.Named(name + "_bucket")
	}
	return nil
}

// breedingFoods names, for each farm animal, the tag of the items that it breeds on.
var breedingFoods = map[string]string{
	"cow": "cow_food", "mooshroom": "cow_food", "sheep": "sheep_food", "pig": "pig_food", "chicken": "chicken_food",
	"rabbit": "rabbit_food", "goat": "goat_food",
}

// BreedingFood returns the items that make a farm animal breed, or none for any other kind.
func (r *Rules) BreedingFood(animal *Entity) []ItemID {
	tag, bred := breedingFoods[animal.Name]
	if !bred {
		return nil
	}
	if food := r.ItemTag(tag); len(food) > 0 {
		return food
	}
	var food []ItemID
	for name := range strings.FieldsSeq(usualFoods[tag]) {
		food = append(food, r.Release().Items.Named(name).ID)
	}
	return food
}

// usualFoods stands in for the tags of a server that sends none.
var usualFoods = map[string]string{
	"cow_food": "wheat", "sheep_food": "wheat", "goat_food": "wheat", "pig_food": "carrot potato beetroot",
	"chicken_food": "wheat_seeds melon_seeds pumpkin_seeds beetroot_seeds", "rabbit_food": "carrot dandelion golden_carrot",
}

// Colours names the dyes, by the number that a sheep's wool has.
var Colours = [16]string{
	"white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray", "light_gray", "cyan", "purple", "blue", "brown",
	"green", "red", "black",
}

// Wool returns the wool of a sheep whose colour has that number.
func (r *Release) Wool(colour uint8) *Item { return r.Items.Named(Colours[colour%16] + "_wool") }

// Gear names the items that skills work with.
type Gear string

// The gear.
const (
	Bucket      Gear = "bucket"
	WaterBucket Gear = "water_bucket"
	PlainBoat   Gear = "oak_boat"
	LavaBucket  Gear = "lava_bucket"
	MilkBucket  Gear = "milk_bucket"
	BoneMeal    Gear = "bone_meal"
	ShearsItem  Gear = "shears"
	FishingRod  Gear = "fishing_rod"
	GlassBottle Gear = "glass_bottle"
	WaterBottle Gear = "potion"
	Brush       Gear = "brush"
	Campfire    Gear = "campfire"
)

// Gear returns the item of that name.
func (r *Release) Gear(name Gear) *Item { return r.Items.Named(string(name)) }
