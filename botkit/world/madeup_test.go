package world_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAMadeUpChunkLoadsAndIsSearched(t *testing.T) {
	s := scene.FlatOn(t, "1.21.1", 0)
	codec := proto.NewCodec(s.Data)
	packet, err := codec.Decode(gamedata.Play, gamedata.Clientbound, fixtures.Chunk())
	testkit.Check(t, err)
	testkit.Check(t, s.LoadColumn(codec, packet.(*proto.LevelChunk)))
	for name, want := range fixtures.ChunkBlocks {
		got := 0
		for range s.View().Nearest(cube.Pos{}, 500, func(state gamedata.State) bool { return s.Data.Block(state).Name == name }) {
			got++
		}
		if got != want {
			t.Errorf("%d %s, want %d", got, name, want)
		}
	}
	if name := s.NameAt(cube.Pos{X: -13, Y: -46, Z: 33}); name != "granite" {
		t.Errorf("the granite's place holds %s", name)
	}
}
