package anvil

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// maxCachedStates is above the number of states that the game has.
const maxCachedStates = 1 << 16

// Translator turns saved blocks and biomes into those of one release, which may
// be older or newer than the world. One goroutine owns it.
type Translator struct {
	// Lacks, if set, hears once of each "block" or "biome" that the release does
	// not have. Such a block becomes stone, and such a biome plains.
	Lacks func(kind, name string)

	release *gamedata.Release
	states  map[*Block]gamedata.State
	lacking map[[2]string]bool

	palette []gamedata.State
	indices Indices
	blocks  world.Blocks
}

// NewTranslator returns a translator into a release's states and its default order of biomes.
func NewTranslator(release *gamedata.Release) *Translator {
	return &Translator{release: release, states: map[*Block]gamedata.State{}, lacking: map[[2]string]bool{}}
}

// State returns a block's state. As in the game, a property that is missing or
// invalid has its default, and one that the block does not have is ignored.
func (t *Translator) State(b *Block) gamedata.State {
	if state, known := t.states[b]; known {
		return state
	}
	kind, properties := Lookup(&t.release.Blocks, b.Name), b.Properties
	if kind == nil {
		t.report("block", b.Name)
		kind, properties = t.release.Blocks.Named("stone"), nil
	}
	state := kind.Default
	for _, p := range properties {
		state, _ = t.release.With(state, p.Name, p.Value)
	}
	if len(t.states) >= maxCachedStates {
		clear(t.states)
	}
	t.states[b] = state
	return state
}

func (t *Translator) biome(name string) world.Biome {
	id, known := t.release.Biomes.ID(name)
	if !known {
		t.report("biome", name)
		id, _ = t.release.Biomes.ID("plains")
	}
	return world.Biome(id)
}

func (t *Translator) report(kind, name string) {
	if key := [2]string{kind, name}; t.Lacks != nil && !t.lacking[key] {
		t.lacking[key] = true
		t.Lacks(kind, name)
	}
}

// Column returns the part of a chunk that lies in a world of this extent, both
// multiples of 16. Every error is a *ChunkError.
func (t *Translator) Column(c *Chunk, minY, height int) (world.Column, error) {
	column := slices.Repeat(world.Column{world.Uniform(gamedata.Air, t.biome("plains"))}, height/16)
	for level := range column {
		if saved := c.Section(minY + 16*level); saved != nil {
			var err error
			if column[level], err = t.section(saved); err != nil {
				return nil, &ChunkError{c.Pos, err}
			}
		}
	}
	return column, nil
}

func (t *Translator) section(s *Section) (*world.Section, error) {
	if len(s.Palette) == 1 && len(s.Biomes) == 1 {
		return world.Uniform(t.State(s.Palette[0]), t.biome(s.Biomes[0])), nil
	}
	if err := s.Unpack(&t.indices); err != nil {
		return nil, err
	}
	t.palette = t.palette[:0]
	for _, block := range s.Palette {
		t.palette = append(t.palette, t.State(block))
	}
	for i, index := range &t.indices {
		t.blocks[i] = t.palette[index]
	}
	var biomes [world.BiomeVolume]world.Biome
	for cell := range biomes {
		biomes[cell] = t.biome(s.Biomes[s.biomeIndex(cell)])
	}
	return world.NewSection(&t.blocks, biomes[:]...), nil
}
