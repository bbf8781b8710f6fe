package world

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/render"
	blocks "github.com/mcsteward/mcsteward/botkit/world"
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
	// last spares the look-up within a run of one block.
	last     *anvil.Block
	lastLook look
}

func newSurfaces(release *gamedata.Release) *surfaces {
	return &surfaces{release: release, translator: anvil.NewTranslator(release), looks: map[*anvil.Block]look{}}
}

func (s *surfaces) look(block *anvil.Block) look {
	if block == s.last {
		return s.lastLook
	}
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
	s.last, s.lastLook = block, l
	return l
}

// netherRoof is the height of the nether's top layer of bedrock.
const netherRoof = 127

func hasRoof(d *Dimension) bool { return strings.HasSuffix(d.Name, anvil.Nether) }

// shown returns the sections up to a height, without the empty ones on top.
func (s *surfaces) shown(chunk *anvil.Chunk, top int) []anvil.Section {
	sections := chunk.Sections
	for len(sections) > 0 {
		if last := &sections[len(sections)-1]; last.Y*16 <= top && (len(last.Palette) > 1 || s.look(last.Palette[0]).colour.A > 0) {
			break
		}
		sections = sections[:len(sections)-1]
	}
	return sections
}

// at returns the highest block that shows at x, z, from top down. With underRoof it first passes through what is solid there.
func (s *surfaces) at(sections []anvil.Section, x, z, top int, underRoof bool) (cell render.Cell) {
	var roof render.Cell
	for i := len(sections) - 1; i >= 0; i-- {
		section := &sections[i]
		for y := min(section.Y*16+15, top); y >= section.Y*16; y-- {
			l := s.look(section.At(blocks.Index(x, y, z)))
			switch solid := l.colour.A > 0; {
			case cell.Depth > 0 && (!l.water || cell.Depth == deepestWater):
				return cell
			case cell.Depth > 0:
				cell.Depth++
			case underRoof && solid && (y == top || roof.Colour.A > 0):
				roof = render.Cell{Colour: render.Colour{R: 40, G: 20, B: 20, A: 255}, Y: int16(top)}
			case !solid:
				underRoof, roof = false, render.Cell{}
			case l.water:
				cell = render.Cell{Colour: l.colour, Y: int16(y), Depth: 1}
			default:
				return render.Cell{Colour: l.colour, Y: int16(y)}
			}
		}
	}
	if cell.Depth > 0 {
		return cell
	}
	return roof
}
