package proto

import "github.com/mcsteward/mcsteward/botkit/gamedata"

// EntityFlags is the state that every entity has.
type EntityFlags byte

// The flags.
const (
	OnFire    EntityFlags = 0x01
	Sneaking  EntityFlags = 0x02
	Sprinting EntityFlags = 0x08
	Swimming  EntityFlags = 0x10
	Invisible EntityFlags = 0x20
	Glowing   EntityFlags = 0x40
	Gliding   EntityFlags = 0x80
)

// Pose is numbered as on the wire.
type Pose int

// The poses of a player; other creatures have more.
const (
	PoseStanding Pose = iota
	PoseGliding
	PoseSleeping
	PoseSwimming
	PoseSpinAttack
	PoseCrouching
	PoseDying Pose = 7
)

// SetEntityData changes an entity's metadata. It keeps the entries that mean
// the same in every release; a nil field is one that did not change.
type SetEntityData struct {
	Entity int32
	Flags  *EntityFlags
	// Air is the breath left, in ticks.
	Air *int
	// CustomName points to the zero Text when the name was removed.
	CustomName *Text
	Pose       *Pose
	// Item is what a dropped item or an item frame holds.
	Item *Stack
	// Using and Health mean this only for living entities. Using has bit 0 set
	// while eating or drawing a bow, and bit 1 if that is with the off hand.
	Using  *byte
	Health *float32
	// Baby means this only for animals that grow, and Saddled only for pigs. From 1.21.5 a saddle comes in SetEquipment.
	Baby, Saddled *bool
	// MobFlags means this only for mobs, and AnimalFlags only for sheep and animals that can be tamed.
	MobFlags, AnimalFlags *byte
	// Swell means this only for creepers: 1 while the fuse burns, or else -1.
	Swell *int
	// Biting means this only for fishing hooks.
	Biting *bool
}

// Aggressive is set in MobFlags while a mob attacks someone. A tame animal has one
// of the others in AnimalFlags: TameMount if it is of the horse family, or else TamePet.
const (
	Aggressive byte = 0x04
	TamePet    byte = 0x04
	TameMount  byte = 0x02
)

// Shorn is set in a sheep's AnimalFlags while it has no wool. The bits below it are its colour.
const Shorn byte = 0x10

// The types of metadata whose numbers have never changed.
const (
	metaByte = iota
	metaVarInt
	metaVarLong
	metaFloat
	metaString
	metaText
	metaOptionalText
	metaStack
	metaBool
)

const metaEnd = 0xFF

// metaKey is an entry's index and type; an index alone depends on the entity.
type metaKey struct {
	index byte
	kind  int
}

// metaIndices holds a release's indices of the entries that SetEntityData keeps.
// One that the release lacks is metaEnd, which no entry has.
type metaIndices struct {
	flags, air, customName, pose, item, framedItem, using, health, baby, saddle byte
	mobFlags, animalFlags, swell, biting                                        byte
}

func newMetaIndices(release *gamedata.Release) metaIndices {
	index := func(entity, entry string) byte { return byte(release.Entities.Named(entity).MetadataIndex(entry)) }
	return metaIndices{
		flags: index("player", "shared_flags"), air: index("player", "air_supply"), customName: index("player", "custom_name"),
		pose: index("player", "pose"), using: index("player", "living_entity_flags"), health: index("player", "health"),
		item: index("item", "item"), framedItem: index("item_frame", "item"), baby: index("pig", "baby"), saddle: index("pig", "saddle"),
		mobFlags: index("zombie", "mob_flags"), animalFlags: index("wolf", "flags"), swell: index("creeper", "swell_dir"),
		biting: index("fishing_bobber", "biting"),
	}
}

func (p *SetEntityData) layout(w *wire) {
	w.entity(&p.Entity)
	if w.writing {
		m := &w.meta
		for _, key := range [...]metaKey{
			{m.flags, metaByte}, {m.air, metaVarInt}, {m.customName, metaOptionalText}, {m.pose, w.metaPose()}, {m.item, metaStack},
			{m.using, metaByte}, {m.health, metaFloat}, {m.mobFlags, metaByte}, {m.baby, metaBool}, {m.swell, metaVarInt},
			{m.saddle, metaBool}, {m.animalFlags, metaByte}, {m.biting, metaBool},
		} {
			if key.index != metaEnd {
				p.entry(w, key)
			}
		}
		w.fixed(metaEnd, 1)
		return
	}
	for w.err == nil && !w.lost {
		index := byte(w.fixed(0, 1))
		if index == metaEnd {
			return
		}
		if key := (metaKey{index, w.number(0)}); !p.entry(w, key) && !w.skipMetadata(key.kind) {
			w.ignoreRest() // Values carry no length, and those that we keep come first.
			return
		}
	}
}

func (w *wire) metaPose() int {
	if w.protocol >= v1_21_9 {
		return 20
	}
	return 21
}

// entry handles the field for key, and reports whether there is one.
func (p *SetEntityData) entry(w *wire, key metaKey) bool {
	switch m := &w.meta; key {
	case metaKey{m.flags, metaByte}:
		metaValue(w, key, &p.Flags, func(w *wire, f *EntityFlags) { w.byte((*byte)(f)) })
	case metaKey{m.air, metaVarInt}:
		metaValue(w, key, &p.Air, (*wire).varInt)
	case metaKey{m.customName, metaOptionalText}:
		metaValue(w, key, &p.CustomName, (*wire).optionalText)
	case metaKey{m.pose, w.metaPose()}:
		metaValue(w, key, &p.Pose, varInt[Pose])
	case metaKey{m.item, metaStack}, metaKey{m.framedItem, metaStack}:
		metaValue(w, key, &p.Item, (*wire).stack)
	case metaKey{m.using, metaByte}:
		metaValue(w, key, &p.Using, (*wire).byte)
	case metaKey{m.health, metaFloat}:
		metaValue(w, key, &p.Health, (*wire).float32)
	case metaKey{m.baby, metaBool}:
		metaValue(w, key, &p.Baby, (*wire).bool)
	case metaKey{m.saddle, metaBool}:
		metaValue(w, key, &p.Saddled, (*wire).bool)
	case metaKey{m.mobFlags, metaByte}:
		metaValue(w, key, &p.MobFlags, (*wire).byte)
	case metaKey{m.animalFlags, metaByte}:
		metaValue(w, key, &p.AnimalFlags, (*wire).byte)
	case metaKey{m.swell, metaVarInt}:
		metaValue(w, key, &p.Swell, (*wire).varInt)
	case metaKey{m.biting, metaBool}:
		metaValue(w, key, &p.Biting, (*wire).bool)
	default:
		return false
	}
	return true
}

func metaValue[T any](w *wire, key metaKey, field **T, layout func(*wire, *T)) {
	switch {
	case !w.writing:
		*field = new(T)
	case *field == nil:
		return
	default:
		w.byte(&key.index)
		w.number(key.kind)
	}
	layout(w, *field)
}

func (w *wire) skipMetadata(kind int) bool {
	switch kind {
	case metaByte, metaBool:
		w.take(1)
	case metaVarInt, metaVarLong:
		w.varLong(new(int64))
	case metaFloat:
		w.take(4)
	case metaString:
		skipBytes(w)
	case metaText:
		w.skipNBT()
	default:
		return false
	}
	return true
}
