package supply_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMadeUpTerrainCountsAsNature(t *testing.T) {
	data, err := gamedata.ByProtocol(767)
	testkit.Check(t, err)
	codec, land := proto.NewCodec(data), world.New(data, -64, 384, nil)
	packet, err := codec.Decode(gamedata.Play, gamedata.Clientbound, fixtures.Chunk())
	testkit.Check(t, err)
	testkit.Check(t, land.LoadColumn(codec, packet.(*proto.LevelChunk)))
	wilds := supply.NewNature(land.View())
	for _, y := range []int{-55, -47} {
		if !wilds.MayTake(cube.Pos{X: -8, Y: y, Z: 40}) {
			t.Errorf("the ground at y = %d counts as built", y)
		}
	}
}
