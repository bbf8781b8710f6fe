package blueprint

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// maxFilled bounds the blocks that all shapes together cover, overlaps included.
const maxFilled = 4 * MaxVolume

// Shape is a box of one block, between two opposite corners that are both included.
type Shape struct {
	Block    string
	From, To cube.Pos
	// Hollow keeps only the box's six sides, and clears what is inside.
	Hollow bool
}

func (s Shape) box() cube.Box {
	return cube.Box{Min: s.From.Vec(), Max: s.From.Vec()}.Union(cube.Box{Min: s.To.Vec(), Max: s.To.Vec()})
}

// FromShapes draws the shapes in order, so that later ones override earlier ones.
func FromShapes(data *gamedata.Release, shapes []Shape) (*Plan, error) {
	if len(shapes) == 0 {
		return nil, errors.New("there are no shapes")
	}
	bounds, filled := shapes[0].box(), 0.0
	for _, shape := range shapes {
		size := shape.box().Grow(0.5)
		size.Max = size.Max.Sub(size.Min)
		bounds, filled = bounds.Union(shape.box()), filled+size.Max.X*size.Max.Y*size.Max.Z
	}
	p, err := newPlan(data, bounds.Min.Pos(), bounds.Max.Pos())
	if err != nil {
		return nil, err
	}
	if filled > maxFilled {
		return nil, fmt.Errorf("the shapes together cover over %d blocks; build them in parts", maxFilled)
	}
	air := p.add(data.Block(gamedata.Air), map[string]string{})
	for i, shape := range shapes {
		piece, err := p.parse(shape.Block)
		if err != nil {
			return nil, fmt.Errorf("shape %d: %w", i+1, err)
		}
		p.fill(shape.box(), piece)
		if shape.Hollow {
			p.fill(shape.box().Grow(-1), air)
		}
	}
	return p.finish()
}

func (p *Plan) fill(box cube.Box, piece uint16) {
	for pos := range box.Blocks() {
		p.set(pos, piece)
	}
}
