package world

import (
	"cmp"
	"iter"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Change is what happened within a box, apart from nature's doing.
type Change struct {
	// Box is the smallest that holds all of it.
	Box Area
	// Lost are built blocks that were removed or replaced, Dug is ground and trees, and Placed includes fire and lava.
	Lost, Dug, Placed Tally
	// Taken are the items that left containers, frames and stands. In a Place, those that only moved within it are left out.
	Taken Tally
	// Emptied counts the containers that lost nine tenths of their items, or are gone with them.
	Emptied        int
	SignsRewritten int
	// EntitiesGone are pets, villagers, frames and whatever had a name.
	EntitiesGone Tally
	// ChunksGone counts the chunks that players had stayed in, and that are no longer saved.
	ChunksGone int

	// added are the items that came into containers.
	added Tally
}

func (c *Change) addBlock(pos cube.Pos, kind changeKind, was, is blockTraits) {
	c.Box = c.Box.Union(Area{pos, pos})
	switch kind {
	case builtLost:
		c.Lost.add(was.name, 1)
	case groundDug:
		c.Dug.add(was.name, 1)
	case noChange, naturalChange, blockPlaced:
	}
	if is.material != passingMaterial {
		c.Placed.add(is.name, 1)
	}
}

func (c *Change) add(other *Change) {
	c.Box = c.Box.Union(other.Box)
	c.Lost.addAll(other.Lost)
	c.Dug.addAll(other.Dug)
	c.Placed.addAll(other.Placed)
	c.Taken.addAll(other.Taken)
	c.added.addAll(other.added)
	c.EntitiesGone.addAll(other.EntitiesGone)
	c.Emptied += other.Emptied
	c.SignsRewritten += other.SignsRewritten
	c.ChunksGone += other.ChunksGone
}

// loss weighs what is gone, in built blocks. Blocks and items that only moved within the box weigh nothing.
func (c *Change) loss() int {
	const perHolder, perSign, perChunk, itemsPerBlock = 20, 5, 200, 16
	weight := c.Lost.beyond(c.Placed).Total() + perHolder*c.EntitiesGone.Total() + perSign*c.SignsRewritten + perChunk*c.ChunksGone
	// Each kind counts by itself, since one sword may be worth more than a chest of stone.
	taken := c.Taken.beyond(c.added)
	for _, count := range taken {
		weight += 1 + count/itemsPerBlock
	}
	if len(taken) > 0 {
		weight += perHolder * c.Emptied
	}
	return weight
}

func (c *Change) hasRemoval() bool {
	return len(c.Lost)+len(c.Taken)+len(c.added)+len(c.EntitiesGone)+c.SignsRewritten+c.ChunksGone > 0
}

// Place is changes that lie together.
type Place struct {
	Change
	Dimension string
	// Loss ranks the places. It is about the number of built blocks that what is gone is worth.
	Loss int
	// When is nil unless Narrow has looked.
	When *Interval
}

// UndoBox returns what to restore. When a block goes, the fences, panes, wires and halves of chests beside it change shape,
// and the game does not join them again when it loads the restored block.
func (p *Place) UndoBox() Area {
	if len(p.Lost) > 0 {
		return p.Box.grown(1)
	}
	return p.Box
}

// neighbours yields the cubes around one, and itself.
func (key cellKey) neighbours() iter.Seq[cellKey] {
	return func(yield func(cellKey) bool) {
		for i := range 27 {
			if !yield(cellKey{key.dimension, key.pos.Offset(i%3-1, i/3%3-1, i/9-1)}) {
				return
			}
		}
	}
}

func (a Area) grown(by int) Area { return Area{a.Min.Offset(-by, -by, -by), a.Max.Offset(by, by, by)} }

// groupPlaces joins changes that lie close, and returns the gravest first. It uses cells up. Losses are joined
// first, and take in only the other changes that touch them, such as a crater. Otherwise a road or
// a tunnel would tie a grief to everything else, and the box that undoes it would be huge.
func groupPlaces(cells map[cellKey]*Change) (places []Place) {
	// closeBlocks is the widest gap within a place, and touchingBlocks that between a loss and what belongs to it.
	const closeBlocks, touchingBlocks = 16, 2
	keys := sorting.Sorted(maps.Keys(cells), func(a, b cellKey) int {
		return cmp.Or(cmp.Compare(a.dimension, b.dimension), comparePos(a.pos, b.pos))
	})
	for _, removals := range []bool{true, false} {
		for _, first := range keys {
			if cells[first] == nil || cells[first].hasRemoval() != removals {
				continue
			}
			place := Place{Change: Change{Box: nowhere}, Dimension: first.dimension}
			type member struct {
				key cellKey
				box Area
			}
			var open []member
			take := func(key cellKey, spreads bool) {
				if place.add(cells[key]); spreads {
					open = append(open, member{key, cells[key].Box})
				}
				delete(cells, key)
			}
			for take(first, true); len(open) > 0; open = open[1:] {
				for key := range open[0].key.neighbours() {
					switch other := cells[key]; {
					case other == nil:
					case other.hasRemoval() == removals && open[0].box.grown(closeBlocks).overlaps(other.Box):
						take(key, true)
					case open[0].box.grown(touchingBlocks).overlaps(other.Box):
						take(key, false)
					}
				}
			}
			if place.settle(); place.size() > 0 {
				places = append(places, place)
			}
		}
	}
	sorting.Stable(places, func(a, b Place) int { return cmp.Or(b.Loss-a.Loss, b.size()-a.size()) })
	return places
}

// settle leaves out the items that only moved.
func (p *Place) settle() {
	if p.Loss, p.Taken, p.added = p.loss(), p.Taken.beyond(p.added), nil; len(p.Taken) == 0 {
		p.Emptied = 0
	}
}

func (p *Place) size() int { return p.Loss + p.Lost.Total() + p.Dug.Total() + p.Placed.Total() }
