// Package gamedata describes each release of the game: its blocks, items,
// entities, recipes and wire ids. A Release is immutable, so all bots share
// one. Names carry no "minecraft:" prefix.
//
// Two importers fill the same Facts. The one in internal/generate turns npm
// minecraft-data into the tables embedded here; package reports reads the
// output of a server jar's data generator, for later releases.
package gamedata

//go:generate go run ./internal/generate -data ../../test/peers/node_modules/minecraft-data/minecraft-data/data -out tables

import (
	"errors"
	"fmt"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Phase is a stage of a connection; each has its own packet ids.
type Phase uint8

// The phases, in the order that a connection passes through them.
const (
	Handshake Phase = iota
	Status
	Login
	Configuration
	Play
	phases
)

// Direction says who receives a packet.
type Direction uint8

// The two directions.
const (
	Clientbound Direction = iota
	Serverbound
)

// Facts is what an importer learns about a release. A slice's index is the id
// on the wire. Everything else in a Release follows from these by rule.
type Facts struct {
	Protocol    int
	Version     string
	DataVersion int // of saved worlds; 0 if the importer cannot tell

	Blocks   []BlockFacts
	Shapes   [][]cube.Box // collision shapes, which BlockFacts refer to
	Items    []ItemFacts
	Entities []EntityFacts
	Recipes  []RecipeFacts
	Tags     []TagFacts

	Effects, Attributes, Enchantments, Biomes []string
	Menus, Components, Particles, Fluids      []string
	Packets                                   [phases][2][]string
}

// Release is everything known about one protocol version.
type Release struct {
	Protocol    int
	Version     string // the newest game version that speaks Protocol
	DataVersion int    // of saved worlds; 0 if unknown

	Blocks   Table[Block]
	Items    Table[Item]
	Entities Table[Entity]

	// Attributes lack the "generic." and "player." prefixes of protocol 767.
	Effects, Attributes, Menus, Components, Particles Names
	// Enchantments and Biomes are in vanilla's order. Data packs change it, so
	// a client goes by the registries that its server sent.
	Enchantments, Biomes Names

	facts   Facts
	packets [phases][2]Names
	states  []stateInfo

	mu    sync.Mutex
	rules map[uint64]*Rules // by the digest of their tags
}

// New derives a Release from facts, which the caller must not change afterwards.
func New(facts Facts) (*Release, error) {
	if len(facts.Blocks) == 0 || len(facts.Items) == 0 {
		return nil, errors.New("the game data has no blocks or no items")
	}
	r := &Release{
		Protocol: facts.Protocol, Version: facts.Version, DataVersion: facts.DataVersion,
		Effects:      newNames("effect", facts.Effects),
		Attributes:   newNames("attribute", facts.Attributes),
		Menus:        newNames("menu", facts.Menus),
		Components:   newNames("item component", facts.Components),
		Particles:    newNames("particle", facts.Particles),
		Enchantments: newNames("enchantment", facts.Enchantments),
		Biomes:       newNames("biome", facts.Biomes),
		facts:        facts,
	}
	for phase, directions := range facts.Packets {
		for direction, names := range directions {
			r.packets[phase][direction] = newNames("packet", names)
		}
	}
	if err := r.deriveBlocks(); err != nil {
		return nil, fmt.Errorf("game data for %s: %w", facts.Version, err)
	}
	r.deriveItems()
	r.deriveEntities()
	return r, nil
}

// Facts returns what the release was derived from. The slices are shared.
func (r *Release) Facts() Facts { return r.facts }

// Packets returns packet names by id, as Mojang's packets.json spells them in this release.
func (r *Release) Packets(phase Phase, direction Direction) *Names {
	return &r.packets[phase][direction]
}
