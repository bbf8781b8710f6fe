// Package cube holds the game's geometry as small comparable values. X grows
// to the east, Y upward and Z to the south; the unit is one block.
package cube

import (
	"fmt"
	"slices"
)

const (
	// WorldEdge is the farthest from the origin that the game has blocks.
	WorldEdge = 30_000_000
	// WidestBorder is the farthest from the origin that a world border can lie.
	WidestBorder = WorldEdge - 16
)

// Pos is the position of a block.
type Pos struct {
	X int `json:"x"`
	Y int `json:"y"`
	Z int `json:"z"`
}

// Offset returns the position so many blocks away.
func (p Pos) Offset(dx, dy, dz int) Pos { return Pos{p.X + dx, p.Y + dy, p.Z + dz} }

// Side returns the neighbour that touches face.
func (p Pos) Side(face Face) Pos {
	step := faceSteps[face]
	return p.Offset(step.X, step.Y, step.Z)
}

// Vec returns the block's lowest corner.
func (p Pos) Vec() Vec { return Vec{float64(p.X), float64(p.Y), float64(p.Z)} }

// Centre returns the middle of the block.
func (p Pos) Centre() Vec { return p.Vec().Add(Vec{0.5, 0.5, 0.5}) }

// Floor returns the middle of the block's bottom face, where feet stand.
func (p Pos) Floor() Vec { return p.Vec().Add(Vec{X: 0.5, Z: 0.5}) }

// Box returns the whole space of the block.
func (p Pos) Box() Box { return Box{p.Vec(), p.Offset(1, 1, 1).Vec()} }

// Column returns the chunk column that holds the block.
func (p Pos) Column() ColumnPos { return ColumnPos{int32(p.X >> 4), int32(p.Z >> 4)} }

func (p Pos) String() string { return fmt.Sprintf("(%d, %d, %d)", p.X, p.Y, p.Z) }

// ColumnPos is the position of a chunk column, in units of 16 blocks.
type ColumnPos struct{ X, Z int32 }

// Face is a side of a block, numbered as on the wire.
type Face uint8

// The six faces.
const (
	Down Face = iota
	Up
	North
	South
	West
	East
)

// Faces lists all six faces.
var Faces = [6]Face{Down, Up, North, South, West, East}

// Sides lists the four upright faces.
var Sides = [4]Face{North, South, West, East}

var (
	faceSteps = [6]Pos{{Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}, {X: -1}, {X: 1}}
	faceNames = [6]string{"down", "up", "north", "south", "west", "east"}
)

// Opposite returns the face on the other side.
func (f Face) Opposite() Face { return f ^ 1 }

// Normal returns the unit vector that points out of the face.
func (f Face) Normal() Vec { return faceSteps[f].Vec() }

// String returns the name that block states use.
func (f Face) String() string { return faceNames[f] }

// ParseFace is the inverse of String.
func ParseFace(name string) (Face, bool) {
	i := slices.Index(faceNames[:], name)
	return Face(max(i, 0)), i >= 0
}

// Clockwise turns a compass direction to the right.
func (f Face) Clockwise() Face {
	return [...]Face{North: East, East: South, South: West, West: North}[f]
}
