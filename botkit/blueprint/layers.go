package blueprint

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// FromLayers reads a plan that is drawn in text, with its lowest north-west
// corner at origin. The layers run upward, their lines southward and their
// characters eastward. Unless the palette says otherwise, a dot is air and a
// space leaves its place as it is.
func FromLayers(data *gamedata.Release, origin cube.Pos, palette map[string]string, layers []string) (*Plan, error) {
	if len(layers) == 0 {
		return nil, errors.New("there are no layers")
	}
	rows, width, depth := make([][]string, len(layers)), 1, 1
	for y, layer := range layers {
		// A quoted block of text usually begins and ends with a line break that is not meant as a row.
		layer = strings.ReplaceAll(layer, "\r\n", "\n")
		rows[y] = strings.Split(strings.TrimSuffix(strings.TrimPrefix(layer, "\n"), "\n"), "\n")
		depth = max(depth, len(rows[y]))
		for _, row := range rows[y] {
			width = max(width, utf8.RuneCountInString(row))
		}
	}
	p, err := newPlan(data, origin, origin.Offset(width-1, len(layers)-1, depth-1))
	if err != nil {
		return nil, err
	}
	pieces, err := p.parsePalette(palette)
	if err != nil {
		return nil, err
	}
	for y := range rows {
		for z, row := range rows[y] {
			for x, symbol := range []rune(row) {
				piece, known := pieces[symbol]
				if !known {
					return nil, fmt.Errorf("layer %d, line %d has %q, which is not in the palette", y+1, z+1, symbol)
				}
				p.set(origin.Offset(x, y, z), piece)
			}
		}
	}
	return p.finish()
}

func (p *Plan) parsePalette(palette map[string]string) (map[rune]uint16, error) {
	pieces := map[rune]uint16{' ': 0, '.': p.add(p.data.Block(gamedata.Air), map[string]string{})}
	for _, key := range slices.Sorted(maps.Keys(palette)) {
		if utf8.RuneCountInString(key) != 1 {
			return nil, fmt.Errorf("the palette's key %.40q is not one character", key)
		}
		piece, err := p.parse(palette[key])
		if err != nil {
			return nil, fmt.Errorf("palette %q: %w", key, err)
		}
		pieces[[]rune(key)[0]] = piece
	}
	return pieces, nil
}
