package supply_test

import (
	"os"
	"strings"
	"testing"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestRealTerrainCountsAsNature(t *testing.T) {
	data, err := gamedata.ByProtocol(767)
	testkit.Check(t, err)
	codec := proto.NewCodec(data)
	land := world.New(data, -64, 384, nil)
	for _, name := range []string{"chunk_-1_0.bin", "chunk_-1_1.bin"} {
		frame, err := os.ReadFile(testkit.RealData(t, "captures", "767", name))
		testkit.Check(t, err)
		packet, err := codec.Decode(gamedata.Play, gamedata.Clientbound, pk.Packet{ID: int32(frame[0]), Data: frame[1:]})
		testkit.Check(t, err)
		testkit.Check(t, land.LoadColumn(codec, packet.(*proto.LevelChunk)))
	}
	view := land.View()
	wilds, all, taken := supply.NewNature(view), map[string]int{}, map[string]int{}
	for pos, state := range view.Nearest(cube.Pos{X: -8, Y: 40, Z: 16}, 200, func(s gamedata.State) bool { return s != gamedata.Air }) {
		name := data.Block(state).Name
		if all[name]++; wilds.MayTake(pos) {
			taken[name]++
		}
	}
	// The land is a dark forest around a monument, and the chunks' edges cut some crowns off.
	for name, count := range all {
		low, high := 0, 100
		switch {
		case strings.HasSuffix(name, "_ore"), name == "stone", name == "deepslate", name == "gravel":
			low = 95
		case name == "dark_oak_log": // Most of them reach the monument with a bough, and are spared whole.
			low = 15
		case name == "birch_log", name == "oak_log", name == "dirt":
			low = 40
		case name == "cobblestone", name == "acacia_planks", name == "spruce_log":
			high = 0
		}
		if taken[name]*100 < low*count || taken[name]*100 > high*count {
			t.Errorf("%d of %d %s count as nature; want %d to %d%%", taken[name], count, name, low, high)
		}
	}
}
