// Package blocks says how blocks behave: the state that a click places, how a
// block follows its neighbours, and how fluids flow. It reads a view of the
// world and returns changes; it keeps nothing.
package blocks

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// Block is a state at a position. Its neighbours come from the view that it was read from.
type Block struct {
	Pos   cube.Pos
	State gamedata.State
	view  *world.View
}

// At reads a block.
func At(view *world.View, pos cube.Pos) Block { return Block{pos, view.Block(pos), view} }

// Side returns the neighbour that touches face.
func (b Block) Side(face cube.Face) Block { return At(b.view, b.Pos.Side(face)) }

// Name returns the kind of block.
func (b Block) Name() string { return b.view.Release().Block(b.State).Name }

// Is reports whether the name is one of names. A name that starts with * matches by its ending.
func (b Block) Is(names ...string) bool {
	own := b.Name()
	return slices.ContainsFunc(names, func(name string) bool {
		return name == own || name[0] == '*' && strings.HasSuffix(own, name[1:])
	})
}

// Has reports whether the state has any of the traits.
func (b Block) Has(traits gamedata.Flags) bool { return b.view.Release().Flags(b.State).Has(traits) }

// Get returns a property, or "" if the block lacks it.
func (b Block) Get(property string) string { return b.view.Release().Property(b.State, property) }

// On reports whether a property is true.
func (b Block) On(property string) bool { return b.Get(property) == "true" }

// With returns the block with a property changed, if it has that property and value.
func (b Block) With(property, value string) Block {
	b.State, _ = b.view.Release().With(b.State, property, value)
	return b
}

// Set is With for a property that is true or false.
func (b Block) Set(property string, on bool) Block { return b.With(property, strconv.FormatBool(on)) }

// Become returns another kind of block, in its default state, at the same place.
func (b Block) Become(name string) Block {
	b.State = b.view.Release().Blocks.Named(name).Default
	return b
}

// Removed returns what is left when the block is broken: its water, or air.
func (b Block) Removed() Block {
	if b.Has(gamedata.Water) && !b.Has(gamedata.Liquid) {
		return b.Become("water")
	}
	b.State = gamedata.Air
	return b
}

// Facing returns the facing property.
func (b Block) Facing() cube.Face {
	face, _ := cube.ParseFace(b.Get("facing"))
	return face
}

// Shape returns the collision boxes, relative to the block's lowest corner.
func (b Block) Shape() []cube.Box { return b.view.Release().Shape(b.State) }

func (b Block) face(direction cube.Face) Block { return b.With("facing", direction.String()) }

func (b Block) movedTo(pos cube.Pos) Block {
	b.Pos = pos
	return b
}

// sturdy reports whether the block fills the whole of one of its faces.
func (b Block) sturdy(face cube.Face) bool {
	if b.Has(gamedata.Solid) {
		return !b.Has(gamedata.Leaves)
	}
	normal, area := face.Normal(), 0.0
	for _, box := range b.Shape() {
		if box.Distance(box.Centre().Add(normal.Scale(0.5-box.Centre().Sub(middle).Dot(normal)))) < 1e-6 {
			size := box.Max.Sub(box.Min)
			area += size.X * size.Y * size.Z / size.Dot(normal.Times(normal))
		}
	}
	return area > 0.999 || b.Is("soul_sand", "mud")
}

// supportsCentre reports whether the middle of a face can hold something thin, such as a torch.
func (b Block) supportsCentre(face cube.Face) bool {
	point := middle.Add(face.Normal().Scale(0.5))
	touches := func(box cube.Box) bool { return box.Distance(point) < 1e-6 }
	return b.sturdy(face) || !b.Has(gamedata.Leaves) && slices.ContainsFunc(b.Shape(), touches)
}

var middle = cube.Vec{X: 0.5, Y: 0.5, Z: 0.5}

func clockwise(f cube.Face) cube.Face {
	return [...]cube.Face{cube.North: cube.East, cube.East: cube.South, cube.South: cube.West, cube.West: cube.North}[f]
}

func anticlockwise(f cube.Face) cube.Face { return clockwise(f).Opposite() }

func axis(f cube.Face) string { return [...]string{"y", "z", "x"}[f/2] }

func level(f cube.Face) bool { return f > cube.Up }

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
