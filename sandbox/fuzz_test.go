package sandbox_test

import (
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzPlayerPackets sends any frames at all. They may get the player kicked, but must not panic.
func FuzzPlayerPackets(f *testing.F) {
	sampler := play(f)
	for _, packet := range []proto.Packet{
		&proto.MovePlayer{HasPos: true, HasRotation: true, Pos: cube.Vec{X: 1, Y: ground, Z: 1}},
		&proto.PlayerAction{Pos: at(1, -1, 0)}, &proto.UseItemOn{Pos: at(1, -1, 1), Face: cube.Up}, &proto.UseItem{},
		&proto.ContainerClick{Window: 1, Slot: 30, Changed: []proto.Prediction{{Slot: 2}}}, &proto.Attack{Entity: 2},
		&proto.SetCreativeModeSlot{Slot: 36, Stack: proto.Stack{Item: 1, Count: 1}}, &proto.ChunkBatchReceived{ChunksPerTick: 1},
		&proto.ClientInformation{ViewDistance: 3}, &proto.ChatCommand{Command: "msg Tester hi"},
	} {
		frames, err := sampler.Conn.Frame(packet)
		testkit.Check(f, err)
		f.Add([]byte(frames))
	}
	f.Fuzz(func(t *testing.T, frames []byte) {
		c := play(t, "gamemode=creative")
		c.run("give Tester oak_door 9", "setblock 2 -60 0 chest", "summon cow 1 -60 -2")
		c.click(at(2, 0, 0), cube.West)
		c.deaf = true
		c.Conn.WriteFrames(frames)
		c.do()
		c.step(2)
		testkit.Lacks(t, fmt.Sprint(c.server.Faults()), "panic")
	})
}

func TestEveryBlockCanBePlacedUsedAndBroken(t *testing.T) {
	c, pos := play(t, "gamemode=creative"), at(3, 0, 0)
	c.run("setblock 4 -60 0 stone")
	placed := 0
	for _, item := range c.Release().Items.All() {
		if item.Places == nil {
			continue
		}
		c.run("item replace entity Tester weapon with "+item.Name, "fill 2 -60 -1 3 -59 1 air", "kill @e[type=item]")
		c.click(at(4, 0, 0), cube.West)
		if c.server.View(pos.Box()).Block(pos) != gamedata.Air {
			placed++
		} else if c.Release().Flags(item.Places.Default).Has(gamedata.Solid) {
			t.Errorf("%s was not placed", item.Name)
		}
		c.run("clear Tester")
		c.click(pos, cube.Up)
		c.dig(proto.StartDigging, pos)
		c.wantBlock(pos, "air")
		c.forget()
	}
	c.wantFaults()
	if placed < 1000 {
		t.Errorf("only %d kinds of block were placed", placed)
	}
}
