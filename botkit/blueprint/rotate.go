package blueprint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Rotated returns the plan turned clockwise, as seen from above, by a multiple of 90 degrees.
// Its blocks turn with it, and its box keeps its lowest north-west corner.
func (p *Plan) Rotated(degrees int) (*Plan, error) {
	if degrees%90 != 0 {
		return nil, fmt.Errorf("a plan turns by 90, 180 or 270 degrees, not by %d", degrees)
	}
	for range degrees / 90 & 3 {
		p = p.quarterTurn()
	}
	return p, nil
}

func (p *Plan) quarterTurn() *Plan {
	turned := &Plan{Min: p.Min, Unknown: p.Unknown, data: p.data, cells: make([]uint16, len(p.cells)), pieces: []*Piece{nil}}
	turned.Max = cube.Pos{X: p.Min.X + p.Max.Z - p.Min.Z, Y: p.Max.Y, Z: p.Min.Z + p.Max.X - p.Min.X}
	for _, piece := range p.pieces[1:] {
		turned.pieces = append(turned.pieces, p.turnPiece(piece))
	}
	for pos := range p.All() {
		i, _ := p.index(pos)
		turned.set(cube.Pos{X: p.Min.X + p.Max.Z - pos.Z, Y: pos.Y, Z: p.Min.Z + pos.X - p.Min.X}, p.cells[i])
	}
	return turned
}

func (p *Plan) turnPiece(piece *Piece) *Piece {
	turned := &Piece{Block: piece.Block, Properties: make(map[string]string, len(piece.Properties))}
	for name, value := range piece.Properties {
		switch name {
		case "axis":
			value = map[string]string{"x": "z", "y": "y", "z": "x"}[value]
		case "rotation":
			sixteenths, _ := strconv.Atoi(value) // The game's data makes it a number.
			value = strconv.Itoa((sixteenths + 4) % 16)
		default:
			// Directions also stand within values: a rail's south_east or ascending_west, a crafter's up_north.
			words := strings.Split(value, "_")
			for i, word := range words {
				words[i] = turnWord(word)
			}
			if _, valid := p.data.With(piece.Block.Default, name, strings.Join(words, "_")); !valid {
				slices.Reverse(words)
			}
			value = strings.Join(words, "_")
		}
		turned.Properties[turnWord(name)] = value // A fence has a property for each side.
	}
	return turned
}

// turnWord turns the name of a compass direction, and returns any other word as it is.
func turnWord(word string) string {
	for _, side := range cube.Sides {
		if word == side.String() {
			return side.Clockwise().String()
		}
	}
	return word
}
