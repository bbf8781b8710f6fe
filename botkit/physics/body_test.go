package physics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/test/scene"
)

// standing returns a body that has come to rest at feet, facing east.
func standing(s *scene.Scene, feet cube.Vec) *physics.Body {
	body := physics.NewBody(feet)
	body.Rotation.Yaw = -90
	hold(s, &body, physics.Input{}, 3)
	return &body
}

func hold(s *scene.Scene, body *physics.Body, keys physics.Input, ticks int) {
	for range ticks {
		body.Tick(s.View(), keys)
	}
}

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

// The speeds are the well-known ones of the game, in blocks a second.
func TestSteadySpeeds(t *testing.T) {
	forward, sprint := physics.Input{Forward: true}, physics.Input{Forward: true, Sprint: true}
	flooded := func(block string) func(*scene.Scene, *physics.Body) {
		return func(s *scene.Scene, body *physics.Body) { s.Fill(-128, 0, -2, 127, 40, 2, block); body.Pos.Y = 20 }
	}
	flying := func(_ *scene.Scene, body *physics.Body) { body.Pos.Y, body.OnGround, body.Flying = 20, false, true }
	for _, c := range []struct {
		name  string
		keys  physics.Input
		setUp func(*scene.Scene, *physics.Body)
		want  float64
	}{
		{"walking", forward, nil, 4.317},
		{"sprinting", sprint, nil, 5.612},
		{"sneaking", physics.Input{Forward: true, Sneak: true}, nil, 1.295},
		{"eating", physics.Input{Forward: true, Sprint: true, UsingItem: true}, nil, 0.863},
		{"sprinting while hungry", sprint, func(_ *scene.Scene, b *physics.Body) { b.Stats.Hungry = true }, 4.317},
		{"with Speed II", forward, func(_ *scene.Scene, b *physics.Body) { b.Stats.Speed *= 1.4 }, 6.044},
		{"on soul sand", forward, func(s *scene.Scene, _ *physics.Body) { s.Fill(-128, -1, 0, 127, -1, 0, "soul_sand") }, 2.508},
		{"under water", forward, flooded("water"), 1.96},
		{"sprint-swimming", sprint, flooded("water"), 3.92},
		{"in lava", forward, flooded("lava"), 0.784},
		{"flying", forward, flying, 10.89},
		{"sprint-flying", sprint, flying, 21.78},
	} {
		for _, version := range []string{"1.21.1", "26.1"} {
			s := scene.FlatOn(t, version, 8)
			body := standing(s, cube.Vec{X: -120, Z: 0.5})
			if c.setUp != nil {
				c.setUp(s, body)
			}
			hold(s, body, c.keys, 100)
			start := body.Pos.X
			hold(s, body, c.keys, 20)
			near(t, c.name+" on "+version, body.Pos.X-start, c.want, 0.005)
		}
	}
}

func TestJumpHeights(t *testing.T) {
	for _, c := range []struct {
		floor string
		boost int
		want  float64
	}{{"stone", 0, 1.2522}, {"stone", 1, 1.8361}, {"stone", 2, 2.5168}, {"honey_block", 0, 0.3838}} {
		s := scene.Flat(t)
		s.Put(0, -1, 0, c.floor)
		body := standing(s, cube.Pos{}.Floor())
		body.Stats.JumpBoost = c.boost
		start, top := body.Pos.Y, body.Pos.Y
		for tick := range 20 {
			body.Tick(s.View(), physics.Input{Jump: tick == 0})
			top = max(top, body.Pos.Y)
		}
		near(t, "a jump from "+c.floor, top-start, c.want, 0.001)
	}
}

func TestWhatStopsAWalker(t *testing.T) {
	for _, c := range []struct {
		block string
		keys  physics.Input
		x, y  float64
	}{
		{"stone", physics.Input{}, 1.7, 0},
		{"oak_slab", physics.Input{}, 3.7, 0.5},
		{"oak_stairs[facing=east]", physics.Input{}, 3.7, 1},
		{"oak_stairs[facing=west]", physics.Input{}, 1.7, 0},
		{"oak_fence", physics.Input{Jump: true}, 2.075, math.NaN()},
		{"chest", physics.Input{}, 1.7625, 0},
	} {
		s := scene.Flat(t)
		s.Fill(2, 0, 0, 3, 0, 0, c.block)
		s.Fill(4, 0, 0, 4, 5, 0, "stone")
		body := standing(s, cube.Pos{}.Floor())
		c.keys.Forward = true
		hold(s, body, c.keys, 60)
		if near(t, "x at "+c.block, body.Pos.X, c.x, 1e-6); !c.keys.Jump {
			near(t, "y at "+c.block, body.Pos.Y, c.y, 1e-6)
		}
	}
}

func TestSneakingStopsAtALedgeAndUnderALowRoof(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(3, -5, -5, 9, -1, 5, "air")
	s.Fill(1, 1, 0, 4, 1, 0, "oak_slab[type=top]")
	body := standing(s, cube.Pos{}.Floor())
	hold(s, body, physics.Input{Forward: true, Sneak: true}, 100)
	hold(s, body, physics.Input{Sneak: true}, 10)
	hold(s, body, physics.Input{}, 5)
	if body.Pos.Y != 0 || body.Pos.X < 3.2 || body.Pose != physics.Crouching {
		t.Errorf("at %v in pose %d", body.Pos, body.Pose)
	}
}

func TestFallsEndAsTheLandingBlockSays(t *testing.T) {
	for block, want := range map[string]struct{ bounces, counts bool }{
		"stone": {false, true}, "slime_block": {true, true}, "red_bed": {true, true},
		"water": {}, "cobweb": {}, "ladder": {},
	} {
		s := scene.Flat(t)
		s.Fill(0, 0, 0, 0, 2, 0, block)
		body := physics.NewBody(cube.Pos{Y: 12}.Floor())
		fallen := 0.0
		for tick := 0; !body.OnGround && tick < 2000; tick++ {
			fallen = body.FallDistance
			body.Tick(s.View(), physics.Input{})
		}
		if !body.OnGround || body.Vel.Y > 0 != want.bounces || fallen > 3 != want.counts {
			t.Errorf("%s: fell %.1f, then moves by %v", block, fallen, body.Vel)
		}
	}
}

func TestWaterCarriesAndLifts(t *testing.T) {
	s := scene.Flat(t)
	s.Put(0, 0, 0, "water")
	s.Put(1, 0, 0, "water[level=1]")
	s.Put(2, 0, 0, "water[level=2]")
	if body := standing(s, cube.Pos{X: 1}.Floor()); body.Vel.X < 0.02 || body.Vel.Z != 0 {
		t.Errorf("a stream to the east gives the velocity %v", body.Vel)
	}
	s.Fill(9, 0, 0, 9, 9, 0, "bubble_column[drag=false]")
	body := standing(s, cube.Pos{X: 9}.Floor())
	if hold(s, body, physics.Input{}, 15); body.Pos.Y < 6 {
		t.Errorf("bubbles lift only to %v", body.Pos)
	}
}

func TestScaffoldingAndPowderSnowDependOnTheWalker(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(0, 0, 0, 0, 3, 0, "scaffolding[distance=0]")
	body := standing(s, cube.Pos{}.Floor())
	hold(s, body, physics.Input{Jump: true}, 40)
	hold(s, body, physics.Input{}, 20)
	near(t, "the height after climbing", body.Pos.Y, 4, 1e-6)
	hold(s, body, physics.Input{Sneak: true}, 60)
	near(t, "the height after sneaking", body.Pos.Y, 0, 1e-6)

	s.Put(5, 0, 0, "powder_snow")
	for boots, want := range map[bool]float64{true: 1, false: 0} {
		body := physics.NewBody(cube.Pos{X: 5, Y: 1}.Floor())
		body.Stats.LeatherBoots = boots
		hold(s, &body, physics.Input{}, 60)
		near(t, "the height on powder snow", body.Pos.Y, want, 1e-6)
	}
}

func TestKnockbackLandsAndNonsenseIsHarmless(t *testing.T) {
	for _, knock := range []cube.Vec{{X: 0.4, Y: 0.4}, {X: 1e12}, {Y: -1e300}, {Z: math.NaN()}, {Y: math.Inf(1)}} {
		s := scene.Flat(t)
		body := standing(s, cube.Pos{}.Floor())
		body.Vel = knock
		hold(s, body, physics.Input{}, 100)
		if !body.OnGround || body.Pos.Y != 0 || !s.View().Loaded(body.Pos.Pos()) || body.Vel.Flat().Len() > 0 {
			t.Errorf("after %v the body is at %v and moves by %v", knock, body.Pos, body.Vel)
		}
	}
}

func TestABodyWaitsForItsColumn(t *testing.T) {
	start := cube.Vec{X: 500, Y: 70}
	if body := standing(scene.Flat(t), start); body.Pos != start {
		t.Errorf("moved to %v", body.Pos)
	}
}

func TestRandomKeysNeverEnterABlock(t *testing.T) {
	blocks := []string{"stone", "oak_slab", "oak_stairs", "oak_fence", "bamboo", "anvil", "ladder", "water", "honey_block", "hopper"}
	for seed := range uint64(10) {
		random, s := rand.New(rand.NewPCG(seed, 0)), scene.Flat(t)
		for range 150 {
			s.Put(random.IntN(16)-8, random.IntN(3), random.IntN(16)-8, blocks[random.IntN(len(blocks))])
		}
		body := standing(s, cube.Pos{Y: 4}.Floor())
		for range 200 {
			bits := random.Uint32()
			keys := physics.Input{Forward: bits&3 != 0, Left: bits&4 != 0, Jump: bits&8 != 0, Sneak: bits&48 == 0, Sprint: bits&64 != 0}
			body.Rotation = cube.Towards(cube.Vec{X: random.NormFloat64() * 4, Z: random.NormFloat64() * 4}.Sub(body.Pos))
			for range 5 {
				before := physics.Mover{Box: body.Box()}
				if body.Tick(s.View(), keys); before.Enters(s.View(), body.Box()) {
					t.Fatalf("seed %d: entered a block at %v", seed, body.Pos)
				}
			}
		}
	}
}

func BenchmarkTick(b *testing.B) {
	for name, keys := range map[string]physics.Input{"idle": {}, "running": {Forward: true, Sprint: true, Jump: true}} {
		b.Run(name, func(b *testing.B) {
			s := scene.Flat(b)
			body := standing(s, cube.Pos{}.Floor())
			b.ReportAllocs()
			for b.Loop() {
				body.Rotation.Yaw += 5
				body.Tick(s.View(), keys)
			}
		})
	}
}
