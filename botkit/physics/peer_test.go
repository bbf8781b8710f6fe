//go:build peers

package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	arena        = 12 // blocks from the middle to the wall
	ticksPerRun  = 300
	runsPerFloor = 10
	tolerance    = 0.001 // blocks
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

// parting is the peer's state after a tick in which it differs from ours.
type parting struct {
	Tick     int
	Pos, Vel cube.Vec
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

// flooredWith lays two layers, since the peer looks for a block that slows below the one that the feet are in.
func flooredWith(block string) func(*scene.Scene, *rand.Rand) { return filledWith(block, 1) }

// currents fills the arena with water whose level falls in one direction, and starts again every eight steps.
func currents(s *scene.Scene, random *rand.Rand) {
	east, south := random.IntN(3)-1, random.IntN(3)-1
	if east == 0 && south == 0 {
		east = 1
	}
	for x := -arena; x <= arena; x++ {
		for z := -arena; z <= arena; z++ {
			s.Fill(x, 0, z, x, 14, z, fmt.Sprintf("water[level=%d]", (x*east+z*south)&7))
		}
	}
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
	{"currents", currents},
	{"soul sand", flooredWith("soul_sand")},
	{"honey", flooredWith("honey_block")},
	{"slime", filledWith("slime_block", 0)},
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
			dry := g.name != "deep water" && g.name != "currents"
			keys.Sprint, keys.Sneak = chance(50) && dry, chance(15) && dry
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

// reconcile names a rule of the game that the peer lacks, if applying it to the
// peer's result gives ours. Such a tick is compared in full.
func reconcile(view *world.View, m moment, theirs parting) string {
	agrees := func(factor float64) bool {
		scaled := theirs.Vel.Times(cube.Vec{X: factor, Y: 1, Z: factor})
		return m.Pos.Distance(theirs.Pos) <= tolerance && m.Vel.Distance(scaled) <= tolerance/10
	}
	below := func(depth float64) *gamedata.Block {
		return view.Release().Block(view.Block(m.Pos.Sub(cube.Vec{Y: depth}).Pos()))
	}
	switch rise := math.Abs(theirs.Vel.Y); {
	case below(0.2).Name == "slime_block" && m.OnGround && !m.after.Sneaking && rise < 0.1 && agrees(0.4+0.2*rise):
		return "slime slows a body that is not bouncing"
	case below(1).SpeedFactor < 1 && below(0.500001).SpeedFactor == 1 && agrees(1/0.4):
		return "soul sand and honey slow a body up to half a block above them, not a whole one"
	}
	return ""
}

// explain names the rule of the game that the peer lacks and that decides this tick, or returns "".
func explain(view *world.View, m moment, peer parting) string {
	before, after, theirs := m.before, m.after, peer.Pos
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
	case before.Stats.SlowFalling && ((before.Vel.Y > 0) != (after.Vel.Y > 0) || after.OnGround && peer.Vel.Y > 0):
		return "slow falling is judged after the move, which a ladder, a ceiling or slime may have turned"
	case before.Stats.SlowFalling && after.InWater && after.Vel.Y == -0.003:
		return "a body sinks no slower than 0.003"
	case after.Sneaking && before.Pos.Y > 0 && after.Vel.Y <= 0 && atLedge(view, after):
		return "sneaking stops at a drop of more than a step"
	case before.OnGround && m.Keys["jump"] && math.Abs(after.Pos.Y-before.Pos.Y-before.Vel.Y) < 1e-9 && theirs.Y > before.Pos.Y && theirs.Y < after.Pos.Y:
		return "a jump never slows a bounce"
	case unevenCurrent(view, before) && after.Pos.Distance(theirs) < 2*0.014+tolerance:
		return "a current pushes with the mean of its blocks, less where the feet are barely in one"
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

// unevenCurrent reports whether a submerged body is in a current whose blocks do not all push alike.
func unevenCurrent(view *world.View, body physics.Body) bool {
	slopes := map[cube.Vec]bool{}
	for pos := range body.Box().Grow(-0.001).Blocks() {
		var slope cube.Vec
		for _, side := range cube.Sides {
			if data, next := view.Release(), view.Block(pos.Side(side)); body.InWater && data.Flags(next).Has(gamedata.Water) {
				slope = slope.Add(side.Normal().Scale(float64(data.FluidLevel(next)) - float64(data.FluidLevel(view.Block(pos)))))
			}
		}
		slopes[slope.Unit()] = true
	}
	barelyIn := body.Pos.Y-math.Floor(body.Pos.Y) > 0.6
	return len(slopes) > 1 || barelyIn && !slopes[cube.Vec{}]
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
	}{scene.Version, tolerance, runs}
	var partings [][]parting
	testkit.AskPeer(t, "physics.js", request, &partings)
	if len(partings) != len(runs) {
		t.Fatalf("%d answers to %d runs", len(partings), len(runs))
	}

	causes, skipped := map[string]int{}, map[string]int{}
	for i, r := range runs {
		for _, theirs := range partings[i] {
			m := r.Ticks[theirs.Tick]
			cause := reconcile(r.view, m, theirs)
			if cause == "" {
				cause = explain(r.view, m, theirs)
				skipped[r.ground]++
			}
			if cause == "" {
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
	for _, g := range grounds {
		limit := runsPerFloor * ticksPerRun / 10
		if g.name == "currents" { // They are uneven about half of the time.
			limit *= 5
		}
		if skipped[g.name] > limit {
			t.Errorf("%d ticks differ on %s, which leaves too little compared", skipped[g.name], g.name)
		}
	}
}
