package memory

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Kind says how an entry came about.
type Kind string

// The kinds. A caller makes Named entries, and the bot notes the others by itself.
const (
	Named     Kind = "named"
	Bed       Kind = "bed"
	Death     Kind = "death"
	Portal    Kind = "portal"
	Container Kind = "container"
)

// Kinds lists every kind.
var Kinds = []Kind{Named, Bed, Death, Portal, Container}

// mostKept bounds the entries that the bot notes by itself, for each dimension. The oldest goes first.
var mostKept = map[Kind]int{Bed: 1, Death: 10, Portal: 100, Container: 1000}

// portalSize is how near two blocks of a portal are taken to be the same portal.
const portalSize = 8

// Place is a dimension of one world.
type Place struct {
	Dimension string `json:"dimension"`
	// World is the hash of the seed, as the server sends it. It tells a new world from the one before.
	World int64 `json:"world,string"`
}

// Entry is one thing that a bot remembers.
type Entry struct {
	Kind Kind `json:"kind"`
	// Name is a caller's for a Named entry, and the block's for a bed, a portal or a container.
	Name string `json:"name,omitempty"`
	Place
	// Pos is nil for a note or a script that is about no position.
	Pos *cube.Pos `json:"pos,omitempty"`
	// Note is a caller's words, or the cause of a death.
	Note string `json:"note,omitempty"`
	Code string `json:"code,omitempty"`
	// Items is what a container held, or the bot carried as it died, by id. Nobody changes the map.
	Items map[string]int `json:"items,omitempty"`
	// Drops are the entities that those items became at a death, if the bot saw any.
	Drops []uuid.UUID `json:"drops,omitempty"`
	Time  time.Time   `json:"time"`
	// CodeBy is the caller who wrote Code.
	CodeBy string `json:"codeBy,omitempty"`
	// BySight marks a Named entry that only sight-only callers have written, so that it holds nothing hidden.
	BySight bool `json:"bySight,omitempty"`
}

// IsCalled reports whether e is a Named entry with that name, in any case.
func (e Entry) IsCalled(name string) bool { return e.Kind == Named && strings.EqualFold(e.Name, name) }

// replacedBy reports whether newer is a later sight of the same thing. Both are of one kind and place.
func (e Entry) replacedBy(newer Entry) bool {
	switch e.Kind {
	case Portal:
		return e.Pos.Centre().Distance(newer.Pos.Centre()) <= portalSize
	case Container:
		return *e.Pos == *newer.Pos
	}
	return false
}
