package client_test

import (
	"math/rand/v2"
	"testing"
	"testing/synctest"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMovesKeepTheirOrderAmongOtherPackets(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		add := &proto.AddEntity{Entity: 1, Type: s.Data.Entities.Named("cow").ID}
		step := &proto.MoveEntity{Entity: 1, HasDelta: true, Delta: cube.Vec{X: 1}}
		const steps = 1500 // More than a batch holds.
		packets := []proto.Packet{step, add, step, step, add}
		for range steps {
			packets = append(packets, step)
		}
		s.send(packets...)
		s.wait(20)
		before := s.Snapshot()
		s.send(step)
		s.wait(20)
		if was, now := before.Entities[0].Pos.X, s.Snapshot().Entities[0].Pos.X; was != steps || now != steps+1 {
			t.Errorf("the cow was at %v and is at %v, want %d and one more", was, now, steps)
		}
	})
}

func TestPlayersStayApartAsEntitiesComeAndGo(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		kinds := []*gamedata.Entity{s.Data.Entities.Named("cow"), s.Data.Entities.Named("player")}
		random, want := rand.New(rand.NewPCG(1, 1)), map[int32]*gamedata.Entity{}
		for range 200 {
			id := 10 + random.Int32N(8)
			if delete(want, id); random.IntN(3) == 0 {
				s.send(&proto.RemoveEntities{Entities: []int32{id}})
			} else {
				want[id] = kinds[random.IntN(2)]
				s.send(&proto.AddEntity{Entity: id, Type: want[id].ID})
			}
			now := s.Snapshot()
			for i, e := range now.Entities {
				if e.Type != want[e.ID] || (e.Type == kinds[0]) != (i < len(now.NonPlayers())) {
					t.Fatalf("entity %d is %v, with %d that are not players", i, e, len(now.NonPlayers()))
				}
			}
			if len(now.Entities) != len(want) {
				t.Fatalf("%d entities, want %d", len(now.Entities), len(want))
			}
		}
	})
}

func TestBotsShareAColumnOnlyWhereItMeansTheSame(t *testing.T) {
	release, err := gamedata.ByProtocol(newest)
	testkit.Check(t, err)
	synctest.Test(t, func(t *testing.T) {
		pool := world.NewPool()
		low, one, two := newStage(t, release, 32, pool), newStage(t, release, 64, pool), newStage(t, release, 64, pool)
		blocks, signAt := world.New(release, 0, 64, nil), cube.Pos{X: 1, Y: 40, Z: 1}
		air, sign := world.Uniform(gamedata.Air, 0), release.Blocks.Named("oak_sign").Default
		blocks.SetColumn(cube.ColumnPos{}, world.Column{air, air, air, air})
		blocks.SetBlock(signAt, sign)
		data := blocks.View().EncodeColumn(one.codec, cube.ColumnPos{}, 1)
		text, err := nbt.Append(nil, nbt.Compound(nbt.F("front_text", nbt.Compound())))
		testkit.Check(t, err)
		plain, signed := cube.ColumnPos{X: 1}, cube.ColumnPos{X: 2}
		for _, s := range []*stage{one, two, low} {
			s.spawn()
			s.send(&proto.LevelChunk{X: plain.X, Data: data},
				&proto.LevelChunk{X: signed.X, Data: data, Signs: []proto.BlockEntityData{{Pos: signAt.Offset(32, 0, 0), NBT: text}}})
		}
		first, second := one.Snapshot(), two.Snapshot()
		if &first.World.Column(plain)[0] != &second.World.Column(plain)[0] || second.World.Block(signAt.Offset(16, 0, 0)) != sign {
			t.Error("the second bot did not get the first one's column")
		}
		if _, known := second.Sign(signAt.Offset(32, 0, 0)); !known {
			t.Error("the second bot lost a sign")
		}
		if sections := len(low.Snapshot().World.Column(plain)); sections != 2 {
			t.Errorf("a world of 2 sections has a column of %d", sections)
		}
	})
}
