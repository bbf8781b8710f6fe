package gamedata

// ItemTrait says how an item behaves when it is used, placed or put into a machine.
type ItemTrait uint32

// The traits.
const (
	Drink          ItemTrait = 1 << iota // is consumed although it is no food
	Missile                              // is thrown or shot, and knocks down frames
	HarmfulMissile                       // is a Missile that can harm a player
	AimedByView                          // acts on what the player looks at, not on a clicked block
	Spreads                              // can change blocks some way off when it is used
	Scalding                             // pours out something that must not touch the player
	Disruptive                           // can change blocks some way off once it is placed
	Explosive
	DrainsAbove       // empties the container above it once it is placed
	NoCreativeDigging // breaks no block in creative mode
	Potion            // goes into the bottle slots of a brewing stand
	BrewingFuel
	ShulkerBox   // does not go into another
	UnsafeFood   // is poisonous, or has side effects
	PoorFood     // may cause hunger
	PreciousFood // is kept for its effects
	GildedFood   // takes gold to make
	SmeltingAid  // is needed to smelt, and may be made of what is to be smelted
	Bow
	Arrow // is the plain kind, which a bot may spend
	Shield
	Paged    // is a book that can be read
	Writable // is a book that is not yet signed
	BoatItem // is set on the water as a boat
	Stabs    // hits by a packet of its own, and a server ignores an ordinary attack with it
)

var itemTraits = newTraitTable(map[ItemTrait]string{
	Drink:             "potion milk_bucket ominous_bottle",
	Missile:           "snowball *egg splash_potion lingering_potion crossbow fishing_rod",
	HarmfulMissile:    "splash_potion lingering_potion crossbow",
	AimedByView:       "*bucket !milk_bucket !powder_snow_bucket *_boat *_raft glass_bottle lily_pad",
	Spreads:           "flint_and_steel *_charge end_crystal tnt_minecart *_spawn_egg bone_meal *_bucket !milk_bucket !powder_snow_bucket",
	Scalding:          "lava_bucket",
	Disruptive:        "tnt piston sticky_piston dispenser sponge",
	Explosive:         "tnt",
	DrainsAbove:       "hopper",
	NoCreativeDigging: "*_sword trident mace debug_stick",
	Potion:            "potion *_potion",
	BrewingFuel:       "blaze_powder",
	ShulkerBox:        "*shulker_box",
	UnsafeFood:        "spider_eye poisonous_potato pufferfish suspicious_stew chorus_fruit",
	PoorFood:          "rotten_flesh chicken",
	PreciousFood:      "golden_apple enchanted_golden_apple",
	GildedFood:        "golden_carrot golden_apple enchanted_golden_apple",
	Paged:             "writable_book written_book",
	Writable:          "writable_book",
	Bow:               "bow",
	Arrow:             "arrow",
	Shield:            "shield",
	BoatItem:          "*_boat *_raft",
	Stabs:             "*_spear",
	SmeltingAid:       "furnace charcoal",
})

// Is reports whether the item has any of traits.
func (i *Item) Is(traits ItemTrait) bool { return i.traits&traits != 0 }

// Fillers names the cheap blocks that a bot may spend on bridges and pillars, the least valuable first.
var Fillers = []string{
	"dirt", "netherrack", "cobblestone", "cobbled_deepslate", "andesite", "diorite", "granite", "tuff", "stone",
	"blackstone", "end_stone", "coarse_dirt",
}

// FilledFrom names the fluid or the animal from which a bucket is filled to get the item, or returns "".
func (i *Item) FilledFrom() (source string, animal bool) {
	switch i.Name {
	case "water_bucket":
		return "water", false
	case "lava_bucket":
		return "lava", false
	case "powder_snow_bucket":
		return "powder_snow", false
	case "milk_bucket":
		return "cow", true
	}
	return "", false
}
