package join

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FutureRelease is the newest embedded one under a protocol number that nobody knows.
func FutureRelease(t *testing.T) *gamedata.Release {
	facts := embedded(t, gamedata.NewestEmbedded).Facts()
	facts.Protocol = proto.NewestProtocol + 1
	future, err := gamedata.New(facts)
	testkit.Check(t, err)
	return future
}

func TestSelfCheckNamesWhatFailed(t *testing.T) {
	future := FutureRelease(t)
	chunk := func(nonAir int16, state uint32) *proto.LevelChunk {
		blocks, biomes := proto.Container{Palette: []uint32{state}}, proto.Container{Palette: []uint32{0}}
		return &proto.LevelChunk{Data: proto.NewCodec(future).AppendSection(nil, proto.Section{NonAir: nonAir, Blocks: blocks, Biomes: biomes})}
	}
	spawn, stone, inventory := &proto.PlayerPosition{}, chunk(4096, 1), &proto.ContainerSetContent{}
	for want, packets := range map[string][]proto.Packet{
		"":                                {spawn, stone, inventory, &proto.AwardStats{}},
		"at spawning: the server stalled": {},
		"at reading chunks: during play: malformed chunk section": {spawn, &proto.LevelChunk{Data: []byte{1}}},
		"a section of 0 blocks reads as 4096":                     {spawn, chunk(0, 1)},
		"block state 65000 is not in the game data":               {spawn, chunk(4096, 65000)},
		`at moving and clicking: the server disconnected the bot, saying "Failed to decode packet"`: {
			spawn, stone, inventory, &proto.Disconnect{Reason: proto.Plain("Failed to decode packet")},
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			options := script{release: future, login: func(p *peer) {
				p.admit()
				p.describeWorld(16)
				p.finish()
				p.send(append([]proto.Packet{&proto.Login{}}, packets...)...)
				p.stall()
			}}.options(t)
			options.TryUnknownRelease = true
			options.Data = func(context.Context, int) (*gamedata.Release, error) { return future, nil }
			if _, err := Dial(t.Context(), options); want == "" {
				testkit.Check(t, err)
			} else {
				testkit.Fails(t, err, "self-check on unknown protocol 778", want)
			}
		})
	}
}
