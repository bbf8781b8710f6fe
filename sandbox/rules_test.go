package sandbox_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func repeat(packet proto.Packet, times int) []proto.Packet {
	return slices.Repeat([]proto.Packet{packet}, times)
}

func TestBreakingARuleIsAKick(t *testing.T) {
	hello := &proto.Chat{Message: "hello"}
	for reason, packets := range map[string][]proto.Packet{
		"not a number":          {&proto.MovePlayer{HasPos: true, Pos: cube.Vec{X: math.NaN()}}},
		"confirmed twice":       {&proto.AcceptTeleportation{Teleport: 1}},
		"keep-alive answer":     {&proto.KeepAlive{ID: 12345}},
		"cookie":                {&proto.CookieResponse{Key: "x"}},
		"none was requested":    {&proto.ConfigurationAcknowledged{}},
		`"a\nb"`:                {&proto.Chat{Message: "a\nb"}},
		`"§c"`:                  {&proto.Chat{Message: "§c"}},
		`"list\x7f"`:            {&proto.ChatCommand{Command: "list\x7f"}},
		"never signed":          {&proto.ChatAck{Offset: 1}},
		"chat and commands":     append(repeat(hello, 9), &proto.ChatCommand{Command: "list"}),
		"packet rate":           repeat(&proto.Swing{}, 3501),
		"place_recipe":          repeat(&proto.PlaceRecipe{}, 20),
		"too quickly (Hacking?": repeat(&proto.PlayerAction{Action: proto.DropOne}, 21),
		"hotbar":                {&proto.SetCarriedItem{Slot: 9}},
		"invalid entity":        {&proto.Attack{Entity: 1}},
		"with self":             {&proto.Interact{Entity: 1}},
		"sequence -1":           {&proto.UseItem{Sequence: -1}},
	} {
		t.Run(reason, func(t *testing.T) {
			c := play(t)
			c.send(packets...)
			c.step(1)
			c.wantFaults(reason)
			if last[*proto.Disconnect](c); c.server.Player(c.name) != nil {
				t.Error("the player is still in the game")
			}
		})
	}
}

func TestStayingWithinTheLimitsIsNoFault(t *testing.T) {
	c := play(t)
	hello := &proto.Chat{Message: "hello"}
	c.do(slices.Concat(repeat(hello, 9), repeat(&proto.PlayerAction{Action: proto.DropOne}, 20))...)
	for range 30 {
		c.step(19)
		c.do(hello)
	}
	c.run("op Tester")
	c.do(repeat(hello, 50)...)
	c.wantFaults()
	want(t, "messages heard", len(heard[*proto.PlayerChat](c)), 89)
}

func TestAPacketWithBytesToSpareIsAKick(t *testing.T) {
	c := play(t)
	frames, err := c.Conn.Frame(&proto.SetCarriedItem{Slot: 1})
	testkit.Check(t, err)
	frames[0]++
	c.Conn.WriteFrames(append(frames, 0))
	c.do()
	c.wantFaults("set_carried_item")
}

func TestSilenceIsAKickAfterFifteenSeconds(t *testing.T) {
	c := play(t)
	c.deaf = true
	c.step(300)
	c.wantFaults()
	c.step(25)
	c.wantFaults("keep-alive went unanswered")
}

func TestMovesAreReplayed(t *testing.T) {
	for name, test := range map[string]struct {
		scene    string
		x, up    float64
		faults   []string
		expected float64
	}{
		"a long stride":       {"seed", 10.4, 0, nil, 10.4},
		"too long a stride":   {"seed", 10.6, 0, []string{"moved too quickly"}, 0.5},
		"to infinity":         {"seed", math.Inf(1), 0, []string{"moved too quickly"}, 0.5},
		"through a wall":      {"fill 1 -60 0 1 -59 0 stone", 2.5, 0, []string{"moved wrongly"}, 0.5},
		"a little into one":   {"fill 1 -60 0 1 -59 0 stone", 0.8, 0, []string{"into a block"}, 0.5},
		"into the ground":     {"seed", 0.6, -0.1, []string{"into a block"}, 0.5},
		"up a slab":           {"setblock 1 -60 0 oak_slab", 1.2, 0.5, nil, 1.2},
		"up a block, no jump": {"setblock 1 -60 0 stone", 1.5, 0.5, []string{"moved wrongly"}, 0.5},
	} {
		t.Run(name, func(t *testing.T) {
			c := play(t)
			c.run(test.scene)
			c.moveTo(test.x, test.up, 0.5, true)
			c.wantFaults(test.faults...)
			want(t, "x", c.state().Pos.X, test.expected)
			want(t, "teleports", len(heard[*proto.PlayerPosition](c)), 1+len(test.faults))
		})
	}
}

func TestFloatingIsAKickUnlessAllowed(t *testing.T) {
	for property, faults := range map[string][]string{"motd=": {"Flying is not enabled"}, "allow-flight=true": nil, "gamemode=creative": nil} {
		c := play(t, property)
		c.moveTo(0.5, 2, 0.5, false)
		c.step(79)
		c.wantFaults()
		c.step(1)
		c.wantFaults(faults...)
	}
}

func TestAnUnconfirmedTeleportBlocksMovingAndPlacing(t *testing.T) {
	c := play(t)
	c.deaf = true
	c.run("give Tester stone", "tp Tester 5 -60 5")
	c.moveTo(5.9, 0, 5.5, true)
	c.click(at(7, -1, 5), cube.Up)
	c.wantBlock(at(7, 0, 5), "air")
	want(t, "position", c.state().Pos, at(5, 0, 5).Floor())
	want(t, "acknowledged although refused", last[*proto.BlockChangedAck](c).Sequence, 1)
	c.step(20)
	c.moveTo(5.9, 0, 5.5, true)
	want(t, "id of the repeated teleport", last[*proto.PlayerPosition](c).Teleport, 3)
}

func TestActionsWaitForPlayerLoadedOrSixtyTicks(t *testing.T) {
	for version, waits := range map[string]bool{"1.21.3": false, "1.21.4": true} {
		s := serve(t, sandbox.Config{Version: version}, "gamemode=creative")
		c := connect(t, s, dialOptions(s, "Tester"))
		c.step(58)
		c.dig(proto.StartDigging, at(1, -1, 0))
		want(t, version+" ignored the dig", s.Block(at(1, -1, 0)) != "air", waits)
		c.step(1)
		c.dig(proto.StartDigging, at(1, -1, 0))
		c.wantBlock(at(1, -1, 0), "air")
	}
}

func TestChunkBatchesWaitForAcknowledgement(t *testing.T) {
	s := serve(t, sandbox.Config{}, "view-distance=6")
	c := connect(t, s, dialOptions(s, "Tester"))
	c.deaf = true
	c.step(15)
	want(t, "batches before any answer", len(heard[*proto.ChunkBatchFinished](c)), 1)
	c.send(&proto.ChunkBatchReceived{ChunksPerTick: 2})
	c.step(15)
	want(t, "columns after one answer", len(heard[*proto.LevelChunk](c)), 9+10*2)

	s = serve(t, sandbox.Config{}, "sandbox-chunk-batches=false")
	c = enter(t, s, "Tester")
	want(t, "columns and batches as from Paper", []int{len(heard[*proto.LevelChunk](c)), len(heard[*proto.ChunkBatchStart](c))}, []int{25, 0})
}

func TestUsesBeyondNineInSixTicksGetNoAnswer(t *testing.T) {
	c := play(t)
	for sequence := 1; sequence <= 12; sequence++ {
		c.send(&proto.UseItem{Sequence: sequence})
	}
	c.step(6)
	want(t, "acknowledged", last[*proto.BlockChangedAck](c).Sequence, 9)
	c.do(&proto.UseItem{Sequence: 13})
	want(t, "acknowledged in the next window", last[*proto.BlockChangedAck](c).Sequence, 13)
}

func TestTheNewestReleasesAddRules(t *testing.T) {
	step := &proto.MovePlayer{HasPos: true, Pos: at(0, 0, 0).Floor(), OnGround: true}
	c := enter(t, serve(t, release(t, 776)), "Tester")
	c.do(slices.Concat(repeat(step, 2), repeat(&proto.Chat{Message: "hi"}, 9), repeat(&proto.ChatCommand{Command: "list"}, 9))...)
	c.wantFaults()

	c = enter(t, serve(t, release(t, 777)), "Tester")
	c.do(step, &proto.ClientTickEnd{}, step, &proto.MovePlayer{HasRotation: true})
	c.deaf = true
	c.run("tp Tester 100 -60 0")
	c.do(&proto.AcceptTeleportation{Teleport: 2}) // Its position is the origin, which is too far.
	c.do(step, step)
	c.wantFaults("moved too quickly", "two positions")
}

func TestEveryReleaseCanBePlayed(t *testing.T) {
	for protocol := 767; protocol <= proto.NewestProtocol; protocol++ {
		s := serve(t, release(t, protocol))
		c, watcher := enter(t, s, "Tester"), enter(t, s, "Watcher")
		c.run("give Tester chest", "effect give Tester speed", "summon cow 4 -60 4", "weather rain", "tp Watcher 0 -60 9")
		c.click(at(2, -1, 0), cube.Up)
		c.click(at(2, 0, 0), cube.Up)
		c.moveTo(0.75, 0, 0.5, true)
		c.do(&proto.Chat{Message: "hello"})
		c.run("damage Tester 1 mob_attack by @e[type=cow,limit=1]", "kill Tester")
		c.do(&proto.ClientCommand{Request: proto.RequestRespawn})
		c.step(5)
		watcher.listen()
		want(t, "window", s.Release().Menus.Name(last[*proto.OpenScreen](c).Menu), "generic_9x3")
		want(t, "chat", last[*proto.PlayerChat](watcher).Message, "hello")
		want(t, "obituary", last[*proto.SystemChat](watcher).Content.String(), "Tester was killed")
		want(t, "health after respawning", last[*proto.SetHealth](c).Health, 20)
		c.wantFaults()
	}
}
