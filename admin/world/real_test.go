package world

import (
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// The game's own height map is the independent answer, wherever its top block is one that a map shows.
func TestSurfacesAgreeWithTheGamesHeightMaps(t *testing.T) {
	release, err := newestRelease()
	testkit.Check(t, err)
	for _, name := range []string{"ocean-1.18", "jungle-1.21", "flat-26.1.1"} {
		saved, err := anvil.OpenDir(testkit.RealData(t, "worlds", name))
		testkit.Check(t, err)
		surfaces, compared := newSurfaces(release), 0
		for chunk, err := range saved.Dimensions[0].Chunks(anvil.Blocks) {
			var heights [16 * 16]int
			if testkit.Check(t, err); !chunk.Full || !chunk.Heights("WORLD_SURFACE", &heights) {
				continue
			}
			var seen columns
			testkit.Check(t, surfaces.draw(chunk, viewpoint{top: math.MaxInt16}, &anvil.Indices{}, &seen))
			for i, height := range heights {
				top := cube.Pos{X: int(chunk.Pos.X)*16 + i&15, Y: height - 1, Z: int(chunk.Pos.Z)*16 + i>>4}
				if colour := surfaces.look(chunk.Block(top)).colour; colour.A == 0 {
					continue
				} else if compared++; int(seen[i].Y) != top.Y || seen[i].Colour != colour {
					t.Fatalf("%s shows %+v at %v, where %v is on top", name, seen[i], top, chunk.Block(top))
				}
			}
		}
		if compared < 1000 {
			t.Errorf("only %d columns of %s were compared", compared, name)
		}
	}
}
