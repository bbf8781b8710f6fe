package action

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Sees reports whether the caller may be told of the entity.
func (s Senses) Sees(entity client.Entity) bool {
	return !s.SightOnly || !entity.Invisible && s.World.SeesBox(s.Eye(), entity.Box())
}

// VisibleEntities returns the entities that the caller may be told of. The caller must not change them.
func (s Senses) VisibleEntities() []client.Entity {
	if !s.SightOnly {
		return s.Entities
	}
	return slices.DeleteFunc(slices.Clone(s.Entities), func(e client.Entity) bool { return !s.Sees(e) })
}

// FindEntities returns the living entities within radius that typed describes,
// nearest first. It is an entity's number, a kind such as "cow", a player's
// name, "mob", "hostile", "animal", or "" for anything.
func (s Senses) FindEntities(typed string, radius float64) ([]client.Entity, error) {
	match, err := entityMatcher(s, strings.TrimSpace(typed))
	if err != nil {
		return nil, err
	}
	var found []client.Entity
	for _, entity := range s.Entities {
		if !entity.Dead && match(entity) && entity.Pos.Distance(s.Body.Pos) <= radius && s.Sees(entity) {
			found = append(found, entity)
		}
	}
	sorting.Sort(found, func(a, b client.Entity) int {
		return cmp.Compare(a.Pos.Distance(s.Body.Pos), b.Pos.Distance(s.Body.Pos))
	})
	return found, nil
}

// NearestEntity returns the first of FindEntities, or an error if there is none.
func (s Senses) NearestEntity(typed string, radius float64) (client.Entity, error) {
	if strings.TrimSpace(typed) == "" {
		return client.Entity{}, errors.New("name an entity: its number, its kind, or a player's name")
	}
	found, err := s.FindEntities(typed, radius)
	if err != nil {
		return client.Entity{}, err
	}
	if len(found) == 0 {
		return client.Entity{}, cause.Errorf(cause.EntityNotFound, "no %.40q within %.0f blocks", typed, radius)
	}
	return found[0], nil
}

func entityMatcher(s Senses, typed string) (func(client.Entity) bool, error) {
	if id, err := strconv.ParseInt(strings.TrimPrefix(typed, "#"), 10, 32); err == nil && !isOnline(s, typed) {
		return func(e client.Entity) bool { return e.ID == int32(id) }, nil
	}
	name := gamedata.Normalize(typed)
	switch strings.TrimSuffix(name, "s") {
	case "":
		return func(client.Entity) bool { return true }, nil
	case "mob":
		return func(e client.Entity) bool { return e.Type.IsMob() }, nil
	case "hostile", "monster":
		return func(e client.Entity) bool { return e.Type.Category == gamedata.Hostile }, nil
	case "animal", "passive":
		return func(e client.Entity) bool { return e.Type.Category == gamedata.Passive }, nil
	}
	// A kind wins over a player who has taken its name.
	if s.Data.Entities.Named(name) == nil && isOnline(s, typed) {
		return func(e client.Entity) bool { return strings.EqualFold(e.Name, typed) }, nil
	}
	kinds, err := s.Data.Entities.Match(typed)
	if err != nil {
		return nil, fmt.Errorf(`no player of that name is online ("player" is the nearest one), and: %w`, err)
	}
	return func(e client.Entity) bool { return slices.Contains(kinds, e.Type) }, nil
}

func isOnline(s Senses, name string) bool {
	return slices.ContainsFunc(s.Players, func(p client.Player) bool { return strings.EqualFold(p.Name, name) })
}

// Sighting describes an entity to a caller.
type Sighting struct {
	ID   int32  `json:"id"`
	Type string `json:"type"`
	// Name is a player's.
	Name string `json:"name,omitempty"`
	cube.Vec
	Distance float64 `json:"distance"`
	Hostile  bool    `json:"hostile"`
	// Health is zero if the server has not told it.
	Health float32 `json:"health,omitempty"`
	// Item and Count describe a dropped item, or what a frame holds.
	Item  string `json:"item,omitempty"`
	Count int    `json:"count,omitempty"`

	dropped, framed bool
}

// Sight describes the entity from where the bot stands.
func (s Senses) Sight(e client.Entity) Sighting {
	sighting := Sighting{
		ID: e.ID, Type: e.Type.Name, Name: e.Name, Vec: e.Pos, Distance: e.Pos.Distance(s.Body.Pos),
		Hostile: e.Type.Category == gamedata.Hostile, Health: e.Health,
		dropped: e.Type.Is(gamedata.DroppedItem), framed: e.Type.Is(gamedata.ItemFrame),
	}
	if e.Item.Count > 0 {
		sighting.Item, sighting.Count = s.Data.Item(e.Item.Item).Name, e.Item.Count
	}
	return sighting
}

// Label names the entity and gives its number.
func (s Sighting) Label() string {
	switch {
	case s.Name != "":
		return fmt.Sprintf("player %q #%d", s.Name, s.ID)
	case s.Item != "" && s.dropped:
		return fmt.Sprintf("dropped %d %s #%d", s.Count, s.Item, s.ID)
	case s.Item != "" && s.framed:
		return fmt.Sprintf("%s with %s #%d", s.Type, s.Item, s.ID)
	}
	return fmt.Sprintf("%s #%d", s.Type, s.ID)
}

func (s Sighting) String() string {
	return fmt.Sprintf("%s at %v, %.1f away", s.Label(), s.Vec, s.Distance)
}
