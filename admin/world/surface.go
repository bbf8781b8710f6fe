package world

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/render"
)

// deepestWater is the depth beyond which water looks the same.
const deepestWater = 24

// look is how a block shows from above.
type look struct {
	// colour is zero for what a map sees through.
	colour render.Colour
	water  bool
}

// surfaces finds what lies on top in a chunk. One goroutine owns it.
type surfaces struct {
	release    *gamedata.Release
	translator *anvil.Translator
	looks      map[*anvil.Block]look
	// palette has the looks of the section at hand.
	palette []look
}

func newSurfaces(release *gamedata.Release) *surfaces {
	return &surfaces{release: release, translator: anvil.NewTranslator(release), looks: map[*anvil.Block]look{}}
}

func (s *surfaces) look(block *anvil.Block) look {
	l, known := s.looks[block]
	if !known {
		flags := s.release.Flags(s.translator.State(block))
		l.water = flags.Has(gamedata.Water) && flags.Has(gamedata.Passable)
		// Grass and ferns would only roughen the shading.
		slight := flags.Has(gamedata.Replaceable) && !flags.Has(gamedata.Liquid) && block.Name != "snow"
		if l.water || !flags.Has(gamedata.IsAir) && !slight && !slices.Contains([]string{"barrier", "light"}, block.Name) {
			l.colour = render.ColourOf(block.Name)
		}
		s.looks[block] = l
	}
	return l
}

// netherRoof is the height of the nether's top layer of bedrock.
const netherRoof = 127

func hasRoof(d *Dimension) bool { return strings.HasSuffix(d.Name, anvil.Nether) }

// viewpoint says from where a chunk is looked down on.
type viewpoint struct {
	// top is the height of the highest block that may show.
	top int
	// underRoof first passes through what is solid at that height.
	underRoof bool
}

// columns is what shows of a chunk, by z*16 + x.
type columns [16 * 16]render.Cell

// roofColour marks a column that is solid from the roof to the floor.
var roofColour = render.Colour{R: 40, G: 20, B: 20, A: 255}

// draw fills into, which must be empty, with the highest block that shows in each column. It unpacks
// sections from the top down, until every column has ended.
func (s *surfaces) draw(chunk *anvil.Chunk, from viewpoint, indices *anvil.Indices, into *columns) error {
	var all [len(into)]uint8
	var inRoof [len(into)]bool
	for i := range all {
		all[i], inRoof[i] = uint8(i), from.underRoof
	}
	open, untouched := all[:], !from.underRoof
	for i := len(chunk.Sections) - 1; i >= 0 && len(open) > 0; i-- {
		section := &chunk.Sections[i]
		if section.Y*16 > from.top {
			continue
		}
		if shows := s.readPalette(section); !shows && untouched {
			continue
		}
		if err := section.Unpack(indices); err != nil {
			return err
		}
		untouched = false
		highest := min(15, from.top-section.Y*16)
		open = slices.DeleteFunc(open, func(column uint8) (ended bool) {
			cell := &into[column]
			for y := highest; y >= 0; y-- {
				l := &s.palette[indices[y&15<<8|int(column)]]
				switch {
				case cell.Depth > 0:
					if !l.water || cell.Depth == deepestWater {
						return true
					}
					cell.Depth++
				case l.colour.A == 0:
					if inRoof[column] {
						inRoof[column], *cell = false, render.Cell{}
					}
				case inRoof[column] && (section.Y*16+y == from.top || cell.Colour.A > 0):
					*cell = render.Cell{Colour: roofColour, Y: int16(from.top)}
				case l.water:
					*cell = render.Cell{Colour: l.colour, Y: int16(section.Y*16 + y), Depth: 1}
				default:
					*cell = render.Cell{Colour: l.colour, Y: int16(section.Y*16 + y)}
					return true
				}
			}
			return false
		})
	}
	return nil
}

// readPalette sets s.palette, and reports whether any of the section's blocks shows.
func (s *surfaces) readPalette(section *anvil.Section) (shows bool) {
	s.palette = s.palette[:0]
	for _, block := range section.Palette {
		l := s.look(block)
		s.palette, shows = append(s.palette, l), shows || l.colour.A > 0
	}
	return shows
}
