// Package blueprint says which blocks a building consists of. It reads shapes,
// layers of text and schematic files, and knows nothing of bots or worlds.
package blueprint

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Limits on the box around a plan, in blocks.
const (
	MaxSide   = 512
	MaxVolume = 4 << 20
)

// Piece is what a plan wants in one place. It is immutable, and shared by all such places.
type Piece struct {
	Block *gamedata.Block
	// Properties holds only those that were asked for. The others may come out any way.
	Properties map[string]string
}

// State returns the block with its Properties, and the defaults for the rest.
func (p *Piece) State(data *gamedata.Release) gamedata.State {
	state := p.Block.Default
	for name, value := range p.Properties {
		state, _ = data.With(state, name, value)
	}
	return state
}

// String writes the piece as a plan does, with only the properties that count.
func (p *Piece) String() string {
	if len(p.Properties) == 0 {
		return p.Block.Name
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
		pairs = append(pairs, name+"="+p.Properties[name])
	}
	return p.Block.Name + "[" + strings.Join(pairs, ",") + "]"
}

// Plan is a box of places, each of which has a piece or is left as it is. It
// does not change once it has been returned.
type Plan struct {
	// Min and Max are the box's corners, both included.
	Min, Max cube.Pos
	// Unknown counts, by name, the blocks of a schematic that the release lacks.
	Unknown map[string]int

	data *gamedata.Release
	// cells holds indices into pieces, whose first entry is nil.
	cells   []uint16
	pieces  []*Piece
	indices map[string]uint16
}

func newPlan(data *gamedata.Release, low, high cube.Pos) (*Plan, error) {
	for _, corner := range []cube.Vec{low.Vec(), high.Vec()} {
		if max(math.Abs(corner.X), math.Abs(corner.Y), math.Abs(corner.Z)) > cube.WorldEdge {
			return nil, errors.New("the plan lies beyond the edge of the world")
		}
	}
	x, y, z := high.X-low.X+1, high.Y-low.Y+1, high.Z-low.Z+1
	if err := checkSize(x, y, z); err != nil {
		return nil, fmt.Errorf("from %v to %v, %w", low, high, err)
	}
	// A margin leaves room for the other halves of doors and beds.
	p := &Plan{Min: low.Offset(-1, 0, -1), Max: high.Offset(1, 1, 1), data: data, pieces: []*Piece{nil}, indices: map[string]uint16{}}
	p.cells = make([]uint16, (x+2)*(y+1)*(z+2))
	return p, nil
}

func checkSize(x, y, z int) error {
	if max(x, y, z) > MaxSide || x*y*z > MaxVolume {
		return fmt.Errorf("the plan spans %d×%d×%d blocks; the limits are %d to a side and %d in all, so build it in parts", x, y, z, MaxSide, MaxVolume)
	}
	return nil
}

func (p *Plan) index(pos cube.Pos) (int, bool) {
	if pos.X < p.Min.X || pos.X > p.Max.X || pos.Y < p.Min.Y || pos.Y > p.Max.Y || pos.Z < p.Min.Z || pos.Z > p.Max.Z {
		return 0, false
	}
	return ((pos.Y-p.Min.Y)*(p.Max.Z-p.Min.Z+1)+pos.Z-p.Min.Z)*(p.Max.X-p.Min.X+1) + pos.X - p.Min.X, true
}

// At returns the piece for pos, or nil if the plan leaves it as it is.
func (p *Plan) At(pos cube.Pos) *Piece {
	if i, inside := p.index(pos); inside {
		return p.pieces[p.cells[i]]
	}
	return nil
}

// All yields every piece with its place, lowest layer first.
func (p *Plan) All() iter.Seq2[cube.Pos, *Piece] {
	return func(yield func(cube.Pos, *Piece) bool) {
		i := 0
		for pos := range (cube.Box{Min: p.Min.Vec(), Max: p.Max.Vec()}).Blocks() {
			if piece := p.pieces[p.cells[i]]; piece != nil && !yield(pos, piece) {
				return
			}
			i++
		}
	}
}

func (p *Plan) set(pos cube.Pos, piece uint16) {
	if i, inside := p.index(pos); inside {
		p.cells[i] = piece
	}
}

// add returns the index of the piece, which is new unless an equal one is known.
func (p *Plan) add(block *gamedata.Block, properties map[string]string) uint16 {
	key := fmt.Sprint(block.ID, properties) // maps print in order
	index, known := p.indices[key]
	if !known {
		index = uint16(len(p.pieces))
		p.pieces, p.indices[key] = append(p.pieces, &Piece{block, properties}), index
	}
	return index
}

// maxPieces leaves room in 16 bits for the variants that complete adds.
const maxPieces = 1 << 13

// parse adds a piece as a person or a command writes it, such as oak_stairs[facing=east].
func (p *Plan) parse(text string) (uint16, error) {
	state, err := p.data.ParseState(text)
	if err != nil {
		return 0, err
	}
	if len(p.pieces) > maxPieces {
		return 0, fmt.Errorf("the plan has over %d different blocks", maxPieces)
	}
	_, properties := split(text)
	return p.add(p.data.Block(state), properties), nil
}

// split takes a block's text apart without judging it.
func split(text string) (name string, properties map[string]string) {
	name, list, _ := strings.Cut(strings.TrimSpace(text), "[")
	properties = map[string]string{}
	for pair := range strings.SplitSeq(strings.ToLower(strings.TrimSuffix(list, "]")), ",") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			properties[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return gamedata.Normalize(name), properties
}

// with returns the index of the piece that differs from this one in a property.
func (p *Plan) with(piece *Piece, name, value string) uint16 {
	properties := maps.Clone(piece.Properties)
	properties[name] = value
	return p.add(piece.Block, properties)
}

// finish completes the pieces, and shrinks the box to what the plan really holds.
func (p *Plan) finish() (*Plan, error) {
	p.complete()
	var bounds cube.Box
	empty := true
	for pos := range p.All() {
		here := cube.Box{Min: pos.Vec(), Max: pos.Vec()}
		if empty {
			bounds, empty = here, false
		}
		bounds = bounds.Union(here)
	}
	if empty {
		return nil, errors.New("the plan holds no block")
	}
	tight := &Plan{Min: bounds.Min.Pos(), Max: bounds.Max.Pos(), Unknown: p.Unknown, data: p.data, pieces: p.pieces}
	for pos := range bounds.Blocks() {
		i, _ := p.index(pos)
		tight.cells = append(tight.cells, p.cells[i])
	}
	return tight, nil
}
