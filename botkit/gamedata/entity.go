package gamedata

import "slices"

// Category sorts entities by how a bot should treat them.
type Category uint8

// The categories.
const (
	Object     Category = iota // dropped items, vehicles, frames and the like
	Projectile                 // arrows and whatever else is thrown
	Passive                    // living things that start no fight
	Hostile                    // monsters, including those that wait to be provoked
	Player
)

func (c Category) String() string {
	return [...]string{"object", "projectile", "passive", "hostile", "player"}[c]
}

// EntityFacts is what an importer knows about a kind of entity.
type EntityFacts struct {
	Name          string
	Width, Height float64 // of a standing adult
	Category      Category
	// Metadata names the entries of set_entity_data, by index, as the game's fields are named.
	Metadata []string
}

// Entity is a kind of entity.
type Entity struct {
	EntityFacts
	ID int

	traits EntityTrait
}

// IsMob reports whether it is a creature other than a player.
func (e *Entity) IsMob() bool { return e.Category == Passive || e.Category == Hostile }

// MetadataIndex returns the index of the metadata entry with that name, such as
// "health", or -1 if this kind has none. A nil kind has none.
func (e *Entity) MetadataIndex(name string) int {
	if e == nil {
		return -1
	}
	return slices.Index(e.Metadata, name)
}

func (r *Release) deriveEntities() {
	entities := make([]Entity, len(r.facts.Entities))
	names := make([]string, len(entities))
	for id, facts := range r.facts.Entities {
		entities[id], names[id] = Entity{facts, id, entityTraits.of(facts.Name)}, facts.Name
	}
	r.Entities = Table[Entity]{newNames("entity", names), entities}
}
