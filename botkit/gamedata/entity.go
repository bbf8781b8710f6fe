package gamedata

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
}

// Entity is a kind of entity.
type Entity struct {
	EntityFacts
	ID int
}

// IsMob reports whether it is a creature other than a player.
func (e *Entity) IsMob() bool { return e.Category == Passive || e.Category == Hostile }

func (r *Release) deriveEntities() {
	entities := make([]Entity, len(r.facts.Entities))
	names := make([]string, len(entities))
	for id, facts := range r.facts.Entities {
		entities[id], names[id] = Entity{facts, id}, facts.Name
	}
	r.Entities = Table[Entity]{newNames("entity", names), entities}
}
