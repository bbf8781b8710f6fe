package render

import (
	"cmp"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Showing is a kind of block in a picture.
type Showing struct {
	Block *gamedata.Block
	// Share is the part of the picture that it takes up.
	Share float64
	// Nearest is the closest such block that shows, Distance away.
	Nearest  cube.Pos
	Distance float64
}

// tally counts what one worker has drawn.
type tally struct{ counts []*count }

type count struct {
	pixels  int
	nearest sight
}

// add counts a pixel that shows s.
func (t *tally) add(s *sight) {
	if c := t.note(s); c != nil {
		c.pixels++
	}
}

// note returns the count to which a pixel that shows s belongs, or nil if s is nothing.
func (t *tally) note(s *sight) *count {
	if s.look == nil {
		return nil
	}
	c := s.look.count
	if c == nil {
		c = &count{nearest: *s}
		s.look.count, t.counts = c, append(t.counts, c)
	} else if s.distance < c.nearest.distance {
		c.nearest = *s
	}
	return c
}

func summarise(data *gamedata.Release, tallies []tally, pixels int) []Showing {
	kinds := map[*gamedata.Block]Showing{}
	for _, t := range tallies {
		for _, c := range t.counts {
			block := data.Block(c.nearest.look.state)
			kind, known := kinds[block]
			if !known || c.nearest.distance < kind.Distance {
				kind.Block, kind.Nearest, kind.Distance = block, c.nearest.pos, c.nearest.distance
			}
			kind.Share += float64(c.pixels) / float64(pixels)
			kinds[block] = kind
		}
	}
	return sorting.Sorted(maps.Values(kinds), func(a, b Showing) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Block.ID, b.Block.ID))
	})
}
