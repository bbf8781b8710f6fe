//go:build peers

package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/scene"
	"github.com/mcsteward/mcsteward/internal/testkit"
)

const (
	arena        = 12 // blocks from the middle to the wall
	ticksPerRun  = 300
	runsPerFloor = 10
)

type run struct {
	Blocks  [][4]int       `json:"blocks"`
	Start   cube.Vec       `json:"start"`
	Effects map[string]int `json:"effects"`
	Ticks   []moment       `json:"ticks"`

	ground string
	view   *world.View
}

type moment struct {
	Keys     map[string]bool `json:"keys"`
	Yaw      float64         `json:"yaw"`
	Knock    cube.Vec        `json:"knock"`
	Pos      cube.Vec        `json:"pos"`
	Vel      cube.Vec        `json:"vel"`
	OnGround bool            `json:"onGround"`

	before, after physics.Body
}

type ground struct {
	name  string
	build func(s *scene.Scene, random *rand.Rand)
}

func strewn(count int, blocks ...string) func(*scene.Scene, *rand.Rand) {
	return func(s *scene.Scene, random *rand.Rand) {
		for range count {
			x, z := random.IntN(2*arena)-arena, random.IntN(2*arena)-arena
			s.Fill(x, 0, z, x+random.IntN(3), 0, z+random.IntN(3), blocks[random.IntN(len(blocks))])
		}
	}
}

func filledWith(block string, top int) func(*scene.Scene, *rand.Rand) {
	return func(s *scene.Scene, _ *rand.Rand) { s.Fill(-arena, 0, -arena, arena, top, arena, block) }
}

var grounds = []ground{
	{"level", strewn(0)},
	{"blocks", strewn(40, "stone")},
	{"slabs, stairs and snow", strewn(90, "oak_slab", "oak_stairs[facing=east]", "oak_stairs", "snow[layers=3]", "white_carpet", "dirt_path")},
	{"fences and furniture", strewn(25, "oak_fence", "cobblestone_wall", "chest", "oak_trapdoor", "anvil")},
	{"ice", filledWith("packed_ice", 0)},
	{"patches of ice", strewn(150, "ice", "blue_ice", "stone")},
	{"cobwebs", strewn(6, "cobweb")},
	{"deep water", filledWith("water", 14)},
	{"deep lava", filledWith("lava", 14)},
	{"ladders", func(s *scene.Scene, _ *rand.Rand) {
		for x := -arena; x < arena; x += 4 {
			s.Fill(x, 0, -arena, x, 14, arena, "stone")
			s.Fill(x+1, 0, -arena, x+1, 14, arena, "ladder[facing=east]")
			s.Fill(x+3, 0, -arena, x+3, 14, arena, "vine[east=true]")
		}
	}},
}

func record(t *testing.T, g ground, seed uint64) run {
	random, s := rand.New(rand.NewPCG(seed, 7)), scene.Flat(t)
	s.Fill(-arena-3, 0, -arena-3, arena+3, 15, arena+3, "stone")
	s.Fill(-arena, 0, -arena, arena, 14, arena, "air")
	g.build(s, random)
	r := run{ground: g.name, view: s.View(), Start: cube.Vec{X: 2.5, Y: 4, Z: 0.5}}
	for pos := range (cube.Box{Min: cube.Vec{X: -arena - 1, Z: -arena - 1}, Max: cube.Vec{X: arena + 1, Y: 15, Z: arena + 1}}).Blocks() {
		if state := s.Block(pos); state != gamedata.Air {
			r.Blocks = append(r.Blocks, [4]int{pos.X, pos.Y, pos.Z, int(state)})
		}
	}

	body := physics.NewBody(r.Start)
	r.Effects = []map[string]int{{"jumpBoost": 2}, {"slowFalling": 1}, {"levitation": 1}, {"dolphinsGrace": 1}, {}}[min(seed, 4)]
	body.Stats.JumpBoost, body.Stats.Levitation = r.Effects["jumpBoost"], r.Effects["levitation"]
	body.Stats.SlowFalling, body.Stats.DolphinsGrace = r.Effects["slowFalling"] > 0, r.Effects["dolphinsGrace"] > 0
	var keys physics.Input
	var turn float64
	for tick := range ticksPerRun {
		var m moment
		chance := func(percent int) bool { return random.IntN(100) < percent }
		if tick == 0 || chance(10) {
			keys = physics.Input{Forward: chance(70), Back: chance(15), Left: chance(20), Right: chance(20), Jump: chance(30)}
			// The peer has neither the swimming pose nor diving by the sneak key.
			keys.Sprint, keys.Sneak = chance(50) && g.name != "deep water", chance(15) && g.name != "deep water"
			// The game rounds an angle down to one of 65,536, so the peer is given the rounded one.
			turn = float64(random.IntN(65536))
			body.Rotation.Yaw = float32((turn + 0.5) * 360 / 65536)
		}
		if chance(1) {
			m.Knock = cube.Vec{X: random.Float64() - 0.5, Y: 0.4, Z: random.Float64() - 0.5}
			body.Vel = body.Vel.Add(m.Knock)
		}
		m.before = body
		body.Tick(r.view, keys)
		m.after, m.Yaw, m.Pos, m.Vel, m.OnGround = body, turn*2*math.Pi/65536, body.Pos, body.Vel, body.OnGround
		// The peer leaves it to its caller to say when a sprint is possible.
		m.Keys = map[string]bool{
			"forward": keys.Forward, "back": keys.Back, "left": keys.Left, "right": keys.Right,
			"jump": keys.Jump, "sneak": keys.Sneak, "sprint": body.Sprinting,
		}
		r.Ticks = append(r.Ticks, m)
	}
	return r
}

// explain names the rule of the game that the peer lacks and that decides this tick, or returns "".
func explain(view *world.View, m moment, theirs cube.Vec) string {
	before, after := m.before, m.after
	switch {
	case (before.Pose != physics.Standing) != after.Sneaking:
		return "crouching slows the body from a tick after the key"
	case before.Pose == physics.Crouching && physics.Mover{}.Blocked(view, physics.Standing.Box(after.Pos).Grow(-1e-6)):
		return "a crouching body is lower"
	case before.OnGround && mixedFooting(view, before):
		return "friction comes from the block that carries the body, not from under its middle"
	case roundsCorner(view, before, after.Pos) || roundsCorner(view, before, theirs) ||
		physics.Mover{}.Blocked(view, after.Box().Move(cube.Vec{X: theirs.X - after.Pos.X}).Grow(-1e-6)) && math.Abs(theirs.Z-before.Pos.Z) < math.Abs(after.Pos.Z-before.Pos.Z):
		return "the longer level axis moves first, not always x"
	case after.OnGround && before.Vel.Y <= 0 && max(after.Pos.Y, theirs.Y) > before.Pos.Y && math.Abs(after.Pos.Y-theirs.Y) > 0.01:
		return "a step takes the lowest ledge that helps, and does not come down again"
	case before.Stats.SlowFalling && (before.Vel.Y > 0) != (after.Vel.Y > 0):
		return "slow falling is judged after the move, which a ladder or a ceiling may have turned"
	case before.Stats.SlowFalling && after.InWater && after.Vel.Y == -0.003:
		return "a body sinks no slower than 0.003"
	case after.Sneaking && before.Pos.Y > 0 && after.Vel.Y <= 0 && atLedge(view, after):
		return "sneaking stops at a drop of more than a step"
	}
	return ""
}

func mixedFooting(view *world.View, body physics.Body) bool {
	frictions, soles := map[float32]bool{}, cube.Standing(body.Pos.Sub(cube.Vec{Y: 0.6}), 1.2, 0)
	for pos := range soles.Blocks() {
		frictions[view.Release().Block(view.Block(pos)).Friction] = true
	}
	return len(frictions) > 1
}

// roundsCorner reports whether the way to a point is open along one axis first but not along the other.
func roundsCorner(view *world.View, body physics.Body, to cube.Vec) bool {
	box, line := body.Box().Grow(-1e-6).Move(cube.Vec{Y: to.Y - body.Pos.Y}), to.Sub(body.Pos)
	blocked := func(first cube.Vec) bool { return physics.Mover{}.Blocked(view, box.Move(first)) }
	return blocked(cube.Vec{X: line.X}) != blocked(cube.Vec{Z: line.Z})
}

func atLedge(view *world.View, body physics.Body) bool {
	ground := func(feet cube.Vec) bool {
		return physics.Mover{}.Blocked(view, cube.Standing(feet.Sub(cube.Vec{Y: 0.6}), 0.01, 0.6))
	}
	return !ground(body.Pos) && physics.Mover{}.Blocked(view, body.Box().Move(cube.Vec{Y: -0.6}))
}

func TestFollowsPrismarinePhysics(t *testing.T) {
	var runs []run
	for _, g := range grounds {
		for seed := range uint64(runsPerFloor) {
			runs = append(runs, record(t, g, seed))
		}
	}
	request := struct {
		Version   string  `json:"version"`
		Tolerance float64 `json:"tolerance"`
		Runs      []run   `json:"runs"`
	}{scene.Version, 0.001, runs}
	var partings [][]struct {
		Tick     int
		Pos, Vel cube.Vec
	}
	testkit.AskPeer(t, "physics.js", request, &partings)
	if len(partings) != len(runs) {
		t.Fatalf("%d answers to %d runs", len(partings), len(runs))
	}

	causes, total := map[string]int{}, 0
	for i, r := range runs {
		for _, theirs := range partings[i] {
			m := r.Ticks[theirs.Tick]
			cause := explain(r.view, m, theirs.Pos)
			if total++; cause == "" {
				cause = "UNEXPLAINED on " + r.ground
				if causes[cause] < 3 {
					t.Errorf("%s, run %d, tick %d, keys %v:\nfrom   %#v %#v\nours   %#v %#v\ntheirs %#v %#v",
						r.ground, i%runsPerFloor, theirs.Tick, m.Keys, m.before.Pos, m.before.Vel, m.Pos, m.Vel, theirs.Pos, theirs.Vel)
				}
			}
			causes[cause]++
		}
	}
	for cause, count := range causes {
		t.Logf("%4d of %d ticks: %s", count, len(runs)*ticksPerRun, cause)
	}
	if total*20 > len(runs)*ticksPerRun {
		t.Errorf("%d ticks differ, which leaves too little compared", total)
	}
}
