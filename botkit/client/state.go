package client

import (
	"slices"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// GameMode is how the server lets the bot play.
type GameMode = proto.GameMode

// The game modes.
const (
	Survival  = proto.Survival
	Creative  = proto.Creative
	Adventure = proto.Adventure
	Spectator = proto.Spectator
)

// A player's full health, food, and ticks of breath.
const (
	FullHealth = 20
	FullFood   = 20
	FullAir    = 300
)

// State is all that a bot knows. The one inside a Client belongs to its loop; a
// snapshot never changes and may be read anywhere.
type State struct {
	proto.Profile
	Data *gamedata.Release
	// Rules follow the tags and recipes that the server sent.
	Rules      *gamedata.Rules
	Registries *join.Registries
	// SignedChatOnly says that the server refuses a bot's own chat.
	SignedChatOnly bool

	// Now counts the bot's ticks, and LateTicks those that it had to skip or began over half a tick late.
	Now, LateTicks int64
	// ServerTicks counts the server's, in steps of 20.
	ServerTicks int64
	// Playing is false while the bot is dead or between worlds.
	Playing bool
	// Loading is true just after the bot has arrived somewhere, while the land around it comes in.
	Loading bool
	// Corrections counts the teleports that the server has sent.
	Corrections int
	// Acknowledged is the last sequence number of a dig or click that the server has handled.
	Acknowledged int

	EntityID int32
	Body     physics.Body
	GameMode GameMode
	MayFly   bool
	Health   float32
	// Air is the breath left, in ticks, and Level the experience level.
	Food, Air, Level int
	OnFire, Sleeping bool
	// UsingItem is the server's word that the bot is eating, drinking or the like.
	UsingItem bool
	// Vehicle is the entity that the bot rides, or proto.NoEntity.
	Vehicle int32
	// Driving counts only while there is a Vehicle.
	Driving Driving
	// LastHurt is the latest damage that the bot took.
	LastHurt   Hurt
	Effects    []Effect
	Attributes Attributes
	Inventory  inventory.Inventory
	Screens    Screens

	// Dimension is an id such as "overworld".
	Dimension string
	// SeedHash tells this world from others. It helps to find the seed, so callers must not see it.
	SeedHash int64
	// Skylit is false where there is no sky.
	Skylit bool
	// World is nil until the bot first has one.
	World *world.View
	// Border is the world border, even if the bot is outside it.
	Border world.Border
	signs  signIndex
	// Spawn is the centre of spawn protection.
	Spawn cube.Pos
	// DayTime runs from 0 at sunrise to 23,999.
	DayTime             int64
	Raining, Thundering bool
	// SleepersLacking is how many more players have to sleep for the night to pass. It is 0 while nobody is in bed.
	SleepersLacking int
	// Entities are in no order, and do not include the bot. Outside a snapshot
	// they change in place, so an action must copy those that it keeps over a tick.
	Entities []Entity
	// playersInView is how many of them are players. Those come last.
	playersInView int
	// Pickups are the latest, oldest first.
	Pickups []Pickup
	// Fallen is the latest few entities that died and then left the view, as they last were.
	Fallen []Entity
	// Players is the player list, which includes the bot.
	Players []Player
}

// Hurt is one instance of damage.
type Hurt struct {
	// At is the tick; zero means never.
	At int64
	// By is the entity to blame, or proto.NoEntity.
	By int32
}

// Effect is a status effect.
type Effect struct {
	Name string
	// Level is 1 for level I.
	Level int
	// Until is the tick at which it ends, or -1.
	Until int64
}

// Player is an entry of the player list.
type Player struct {
	UUID uuid.UUID
	Name string
}

// Entity is another creature or object.
type Entity struct {
	ID   int32
	UUID uuid.UUID
	Type *gamedata.Entity
	// Name is a player's.
	Name     string
	Pos      cube.Vec
	Rotation cube.Rotation
	// Item is what a dropped item consists of; its Count is zero if the server has not said.
	Item Pile
	// Health is zero if the server has not said.
	Health float32
	// Blows counts the times that the bot has hurt it.
	Blows int32
	// OtherBlows counts the times that anything else has.
	OtherBlows int32
	// JustStruck says that nothing has been heard of its health since the bot's blow. If it is dead, that blow killed it.
	JustStruck      bool
	Dead, Invisible bool
	// Aggressive says that a mob is attacking someone, Drawing that it has its bow drawn, and Swelling that a creeper's fuse burns.
	Aggressive, Drawing, Swelling bool
	// Since is the tick at which Drawing or Swelling last changed, or at which a dropped item came into view.
	Since int64
	// Named says that someone has given it a name tag.
	Named bool
	// Carted says that it sits in a boat or a minecart.
	Carted bool
	// Baby is set only for farm animals, and Saddled only for pigs and mounts.
	Leashed, Saddled, Baby, Tame bool
	// Speed is a horse's attribute, if HasSpeed.
	Speed    float64
	HasSpeed bool
	// Shorn and Colour describe a sheep's wool; see gamedata.Colours.
	Shorn  bool
	Colour uint8
	// Hearts counts the times that an animal has shown that it is ready to breed, or has bred.
	Hearts uint8
	// OwnHook marks the bot's own fishing hook, and Biting a hook at which a fish bites.
	OwnHook, Biting bool
}

// Pile is so many of an item.
type Pile struct {
	Item  gamedata.ItemID
	Count int
}

// Box returns the space that a standing adult of its kind takes up.
func (e Entity) Box() cube.Box { return cube.Standing(e.Pos, e.Type.Width, e.Type.Height) }

// Entity returns the entity with that id, if it is in view.
func (s *State) Entity(id int32) (Entity, bool) {
	for i := range s.Entities {
		if s.Entities[i].ID == id {
			return s.Entities[i], true
		}
	}
	return Entity{}, false
}

// NonPlayers returns the Entities that are not players. It spares what runs in every tick from going through a crowd.
func (s *State) NonPlayers() []Entity { return s.Entities[:len(s.Entities)-s.playersInView] }

// Eye returns the point that the bot sees and reaches from.
func (s *State) Eye() cube.Vec { return s.Body.Eye() }

// BlockReach returns how far from its eye the bot can dig and click.
func (s *State) BlockReach() float64 { return s.Attributes.BlockReach }

// EffectLevel returns the level of an effect, or 0 if the bot does not have it.
func (s *State) EffectLevel(name string) int {
	if i := slices.IndexFunc(s.Effects, func(e Effect) bool { return e.Name == name }); i >= 0 {
		return s.Effects[i].Level
	}
	return 0
}

// Digger returns what affects the bot's digging now, apart from the held item.
func (s *State) Digger() gamedata.Digger {
	return gamedata.Digger{
		Efficiency: s.Attributes.MiningEfficiency, BreakSpeed: s.Attributes.BreakSpeed, SubmergedSpeed: s.Attributes.SubmergedSpeed,
		Haste: max(s.EffectLevel("haste"), s.EffectLevel("conduit_power")), Fatigue: s.EffectLevel("mining_fatigue"),
		EyesInWater: s.Body.EyesInWater, Airborne: !s.Body.OnGround,
	}
}

// Biome returns the name of the biome at pos, or "" if it is not loaded.
func (s *State) Biome(pos cube.Pos) string {
	biome, loaded := s.World.Biome(pos)
	if !loaded {
		return ""
	}
	return s.Registries.Name("worldgen/biome", int(biome))
}

// LoadedAround reports whether every column whose middle is within radius blocks of the bot is loaded.
func (s *State) LoadedAround(radius float64) bool {
	centre, columns := s.Body.Pos.Pos(), int(radius)/16
	for dx := -columns; dx <= columns; dx++ {
		for dz := -columns; dz <= columns; dz++ {
			if dx*dx+dz*dz <= columns*columns+1 && !s.World.Loaded(centre.Offset(dx*16, 0, dz*16)) {
				return false
			}
		}
	}
	return true
}

// Night reports whether it is the time of day at which monsters are about.
func (s *State) Night() bool { return s.DayTime >= 13_000 && s.DayTime < 23_000 }
