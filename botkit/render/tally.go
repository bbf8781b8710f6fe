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
type tally struct {
	counts map[*look]*count
	// latest spares a map look-up, as neighbouring pixels mostly show the same thing.
	latest *count
}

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
	if t.latest == nil || t.latest.nearest.look != s.look {
		if t.latest = t.counts[s.look]; t.latest == nil {
			if t.counts == nil {
				t.counts = make(map[*look]*count)
			}
			t.latest = &count{nearest: *s}
			t.counts[s.look] = t.latest
		}
	}
	if s.distance < t.latest.nearest.distance {
		t.latest.nearest = *s
	}
	return t.latest
}

func summarise(data *gamedata.Release, tallies []tally, pixels int) []Showing {
	kinds := map[*gamedata.Block]Showing{}
	for _, t := range tallies {
		for l, c := range t.counts {
			block := data.Block(l.state)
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
