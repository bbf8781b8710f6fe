package gamedata

// EntityTrait says how a kind of entity behaves, beyond its Category.
type EntityTrait uint32

// The traits.
const (
	Neutral   EntityTrait = 1 << iota // a monster that attacks only when provoked, at least by day
	Dangerous                         // too strong to fight by choice
	Explodes                          // blows up when it comes near
	Fast                              // too quick to run from
	Breakable                         // an object that may be hit; hitting any other gets a client kicked
	Swept                             // an object that a sword's sweep hits
	DroppedItem
	ItemFrame
	SaddleInMetadata // told of its saddle in its metadata before 1.21.5
	Shoots           // attacks from afar
	HatesStares      // is provoked by a look at its eyes, and dodges arrows
	Pet              // can be tamed, as a wolf can
	Mount            // can be tamed, as a horse can
	Steed            // is a Mount that is steered as a horse is
	Boat             // is rowed
	Friend           // trades with players or serves them
	SolidEntity      // stops a body as a block does
	Milked           // fills a bucket
	Woolly           // can be shorn
	FishingHook
	Widespread // turns up in most of the overworld
)

var entityTraits = newTraitTable(map[EntityTrait]string{
	Neutral:          "enderman zombified_piglin piglin spider",
	Dangerous:        "warden wither ender_dragon iron_golem ravager creaking polar_bear",
	Explodes:         "creeper",
	Fast:             "*spider",
	Breakable:        "*boat *_raft *item_frame painting armor_stand leash_knot *minecart !tnt_minecart",
	Swept:            "armor_stand",
	DroppedItem:      "item",
	ItemFrame:        "*item_frame",
	SaddleInMetadata: "pig",
	Shoots:           "skeleton stray bogged parched pillager witch blaze",
	HatesStares:      "enderman",
	SolidEntity:      "*boat *_raft shulker",
	Widespread:       "cow pig sheep chicken zombie skeleton spider creeper",
	Milked:           "cow mooshroom goat",
	Woolly:           "sheep",
	FishingHook:      "fishing_bobber",
	Pet:              "wolf cat parrot *nautilus",
	Mount:            "*horse donkey mule *llama camel camel_husk",
	Steed:            "*horse donkey mule",
	Boat:             "*boat *_raft",
	Friend:           "villager wandering_trader *_golem allay happy_ghast sniffer mannequin",
})

// Is reports whether the entity has any of traits.
func (e *Entity) Is(traits EntityTrait) bool { return e.traits&traits != 0 }
