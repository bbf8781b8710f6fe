package blueprint

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// FuzzLayers draws any text with any block. Each "#" is that block at its own place, also after four quarter turns.
func FuzzLayers(f *testing.F) {
	data := release(f)
	f.Add("#.#\r\n é#\n|\n###", "oak_stairs[facing=east]", "glass")
	f.Add("#|é", "oak_door[half=lower]", "oak_door[half=upper]")
	f.Add("#  \n\n\n", "red_bed", "air[")
	f.Fuzz(func(t *testing.T, text, first, second string) {
		origin, layers := cube.Pos{X: -3, Y: 60, Z: 7}, strings.Split(text[:min(len(text), 200)], "|")
		plan, err := FromLayers(data, origin, map[string]string{"#": first, "é": second}, layers)
		if err != nil {
			return
		}
		turned := plan
		for range 4 {
			if turned, err = turned.Rotated(90); err != nil {
				t.Fatal(err)
			}
		}
		for pos, piece := range plan.All() {
			if back := turned.At(pos); back == nil || back.State(data) != piece.State(data) || data.Block(piece.State(data)) != piece.Block {
				t.Fatalf("at %v is %+v, and after four turns %+v", pos, piece, back)
			}
		}
		for y, layer := range layers {
			for z, row := range strings.Split(strings.TrimPrefix(strings.ReplaceAll(layer, "\r\n", "\n"), "\n"), "\n") {
				for x, symbol := range []rune(row) {
					if piece := plan.At(origin.Offset(x, y, z)); symbol == '#' && (piece == nil || !namesBlock(first, piece)) {
						t.Fatalf("at %d, %d, %d is %+v, not %s", x, y, z, piece, first)
					}
				}
			}
		}
	})
}

// namesBlock is loose, since a name may be typed with a namespace, capitals or spaces.
func namesBlock(typed string, piece *Piece) bool {
	letters := strings.NewReplacer("_", "", " ", "", "-", "").Replace
	return strings.Contains(letters(strings.ToLower(typed)), letters(piece.Block.Name))
}
