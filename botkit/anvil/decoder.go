package anvil

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// maxSections follows from a section's Y being one byte.
	maxSections = 256
	// maxCachedBytes bounds the palette entries that a Decoder remembers. All of the game's states take about half.
	maxCachedBytes = 8 << 20
	// minBlockWidth is the fewest bits that the game gives a block.
	minBlockWidth = 4
)

var (
	onlyAir    = []*Block{Air}
	onlyPlains = []string{"plains"}
)

// Decoder reads chunks. Once it has met a world's kinds of block, it allocates
// nothing. The zero value is ready. One goroutine owns it; to read in parallel,
// give each goroutine its own.
type Decoder struct {
	reader   region.Reader
	scanner  nbt.Scanner
	chunk    Chunk
	palettes containers[*Block]
	biomes   containers[string]

	// blocks and names are keyed by the bytes that they were decoded from.
	blocks      map[string]*Block
	names       map[string]string
	cachedBytes int
}

// Read returns the chunk at an index. Every error is a *ChunkError, which wraps
// region.ErrAbsent for a chunk that was never saved.
func (d *Decoder) Read(f *region.File, index int) (*Chunk, error) {
	pos := f.Pos.Chunk(index)
	stored, plain, err := d.reader.Read(f, index)
	if err != nil {
		return nil, &ChunkError{pos, err}
	}
	chunk, err := d.Decode(pos, plain)
	if err == nil {
		chunk.Stored = stored
	}
	return chunk, err
}

// Chunks yields each chunk of a region, or a *ChunkError in its place, and goes on.
func (d *Decoder) Chunks(f *region.File) iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		for index := range f.Header {
			if !f.Header[index].Exists() {
				continue
			}
			if chunk, err := d.Read(f, index); !errors.Is(err, region.ErrAbsent) && !yield(chunk, err) {
				return
			}
		}
	}
}

// Decode reads a chunk's uncompressed NBT. Every error is a *ChunkError.
func (d *Decoder) Decode(pos cube.ColumnPos, plain []byte) (*Chunk, error) {
	if d.blocks == nil || d.cachedBytes > maxCachedBytes {
		d.blocks, d.names, d.cachedBytes = map[string]*Block{}, map[string]string{}, 0
	}
	d.chunk = Chunk{Pos: pos, NBT: plain, Sections: d.chunk.Sections[:0]}
	d.palettes.all, d.palettes.last, d.biomes.all, d.biomes.last = d.palettes.all[:0], nil, d.biomes.all[:0], nil
	err := d.decodeChunk(d.scanner.Reset(plain))
	if err = cmp.Or(d.scanner.Err(), err); err != nil {
		return nil, &ChunkError{pos, err}
	}
	return &d.chunk, nil
}

func (d *Decoder) decodeChunk(root nbt.Kind) error {
	if root != nbt.KindCompound {
		return errors.New("the chunk's NBT is not a compound")
	}
	s, c, old := &d.scanner, &d.chunk, false
	for name, kind := range s.Fields(root) {
		if string(name) == "sections" {
			if err := d.decodeSections(kind); err != nil {
				return err
			}
			continue
		}
		switch value := s.Value(kind); string(name) {
		case "DataVersion":
			c.DataVersion = int(value.Int())
		case "Status":
			c.Status = d.name(value)
			c.Full = c.Full || c.Status == "full"
		case "below_zero_retrogen":
			// The game gives a chunk that was full the step before that, which was "heightmaps" until 1.20.
			target := d.name(value.Get("target_status"))
			c.Full = c.Full || target == "spawn" || target == "heightmaps"
		case "xPos":
			c.Misplaced = c.Misplaced || value.Int() != int64(c.Pos.X)
		case "zPos":
			c.Misplaced = c.Misplaced || value.Int() != int64(c.Pos.Z)
		case "yPos":
			c.minY = int(int8(value.Int())) * 16
		case "InhabitedTime":
			c.InhabitedTime = value.Int()
		case "LastUpdate":
			c.LastUpdate = value.Int()
		case "Heightmaps":
			c.heightmaps = value
		case "block_entities":
			c.BlockEntityList = value
		case "Entities", "entities":
			c.EntityList = value
		case "Level":
			old = true
		}
	}
	if old && c.Status == "" {
		return fmt.Errorf("%w (DataVersion %d)", ErrTooOld, c.DataVersion)
	}
	return nil
}

func (d *Decoder) decodeSections(list nbt.Kind) error {
	c := &d.chunk
	for kind := range d.scanner.Items(list) {
		section, err := d.decodeSection(kind)
		switch {
		case err != nil:
			return err
		case section.Palette == nil:
		case len(c.Sections) == maxSections:
			return fmt.Errorf("the chunk has more than %d sections", maxSections)
		default:
			c.Sections = append(c.Sections, section)
		}
	}
	slices.SortStableFunc(c.Sections, func(a, b Section) int { return cmp.Compare(a.Y, b.Y) })
	for i := 1; i < len(c.Sections); i++ {
		if c.Sections[i].Y == c.Sections[i-1].Y {
			return fmt.Errorf("the chunk has section %d twice", c.Sections[i].Y)
		}
	}
	return nil
}

// decodeSection returns no Palette for a section that holds only light, as those just outside the world do.
func (d *Decoder) decodeSection(compound nbt.Kind) (section Section, err error) {
	s := &d.scanner
	for name, kind := range s.Fields(compound) {
		switch string(name) {
		case "Y":
			section.Y = int(int8(s.Value(kind).Int()))
		case "block_states":
			section.Palette, section.blocks, err = d.palettes.decode(s, kind, d.block, minBlockWidth, world.SectionVolume)
		case "biomes":
			section.Biomes, section.biomes, err = d.biomes.decode(s, kind, d.name, 1, world.BiomeVolume)
		default:
			s.Value(kind)
		}
		if err != nil {
			return section, fmt.Errorf("a section's %s: %w", name, err)
		}
	}
	if section.Palette == nil && section.Biomes != nil {
		section.Palette = onlyAir
	} else if section.Biomes == nil {
		section.Biomes = onlyPlains
	}
	return section, nil
}

func (d *Decoder) block(entry nbt.Raw) *Block {
	if kind := entry.Kind(); kind != nbt.KindCompound && kind != nbt.KindString {
		return nil
	}
	block := d.blocks[string(entry.Encoded())]
	if block == nil {
		block = parseBlock(entry)
		d.blocks[string(entry.Encoded())] = block
		d.cachedBytes += len(entry.Encoded())
	}
	return block
}

// name returns a string's text without "minecraft:".
func (d *Decoder) name(value nbt.Raw) string {
	if value.Kind() != nbt.KindString {
		return ""
	}
	name, known := d.names[string(value.Encoded())]
	if !known {
		name = gamedata.Bare(value.Text())
		d.names[string(value.Encoded())] = name
		d.cachedBytes += len(value.Encoded())
	}
	return name
}
