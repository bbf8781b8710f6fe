package land_test

import (
	"bytes"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/land"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAColumnDoesNotDependOnThoseBeforeIt(t *testing.T) {
	data, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	testkit.Check(t, err)
	codec := proto.NewCodec(data)
	for name, terrain := range map[string]worldgen.Generator{"flat": worldgen.Flat(), "hills": worldgen.Hills(1)} {
		fresh := func() *land.Land {
			l, err := land.New(data, terrain, worldgen.MinY, worldgen.Height)
			testkit.Check(t, err)
			return l
		}
		used := fresh()
		for x := range int32(6) {
			pos, alone := cube.ColumnPos{X: x}, fresh()
			if x%3 == 1 {
				hole := world.Change{Pos: cube.Pos{X: 16 * int(x), Y: worldgen.MinY}, State: gamedata.Air}
				used.Encode(codec, pos)
				used.Set(hole)
				alone.Set(hole)
			}
			if !bytes.Equal(used.Encode(codec, pos), alone.Encode(codec, pos)) {
				t.Errorf("%s: column %d differs from the same one made alone", name, x)
			}
		}
	}
}
