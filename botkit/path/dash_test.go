package path_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/test/scene"
)

// countJumps counts the walker's jumps from now on.
func (w *walker) countJumps() *int {
	jumps, stood := 0, true
	w.each = func() {
		if stood && w.body.Vel.Y > 0.3 {
			jumps++
		}
		stood = w.body.OnGround
	}
	return &jumps
}

func TestAHundredLevelBlocksTakeWhatThePaceAllowsAtAnyAngle(t *testing.T) {
	s := scene.FlatOn(t, scene.Version, 7)
	// The game's speeds are 7.13, 5.61 and 4.32 blocks a second.
	for pace, seconds := range map[path.Pace]float64{path.SprintJumping: 15, path.Sprinting: 18.8, path.Walking: 24.3} {
		for _, goal := range []path.Goal{at(100, 0, 0), at(98, 0, -20), at(-92, 0, 39), at(54, 0, 84), at(-71, 0, -71)} {
			w := newWalker(t, s, origin, path.Options{})
			w.pace, w.ticks = pace, 0
			jumps := w.countJumps()
			if w.arrives(goal); float64(w.ticks) > 20*seconds || *jumps > 0 != (pace == path.SprintJumping) {
				t.Errorf("pace %d to %v: %d ticks and %d jumps", pace, goal, w.ticks, *jumps)
			}
		}
	}
}

func TestThereIsNoJumpWhereItWouldNotPay(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(w *walker)
		length  int
	}{
		"under a low ceiling": {func(w *walker) { w.Fill(-5, 2, -5, 30, 2, 5, "stone") }, 25},
		"on a field":          {func(w *walker) { w.Fill(-5, -1, -30, 30, -1, 30, "farmland") }, 25},
		"near the goal":       {func(*walker) {}, 3},
		"too hungry":          {func(w *walker) { w.body.Stats.Hungry = true }, 25},
	} {
		w := newWalker(t, scene.Flat(t), origin, path.Options{})
		c.prepare(w)
		jumps := w.countJumps()
		if w.arrives(path.Column{X: c.length}); *jumps > 0 {
			t.Errorf("%s: %d jumps", name, *jumps)
		}
	}
}

// A stop, a reflex or a lost plan may end a dash at any tick.
func TestLettingGoInADashIsAlwaysHarmless(t *testing.T) {
	for _, c := range []struct {
		block     string
		low, high int
	}{
		{"lava", -1, -1}, {"air", -9, -1}, {"magma_block", -1, -1}, {"powder_snow", -1, -1}, {"farmland", -1, -1},
		{"fire", 0, 0}, {"turtle_egg", 0, 0}, {"stone_pressure_plate", 0, 0}, {"pointed_dripstone", 0, 0}, {"cobweb", 0, 0},
	} {
		t.Run(c.block, func(t *testing.T) {
			s := scene.Flat(t)
			for x := -20; x < 24; x += 7 {
				s.Fill(x, c.low, x%3-1, x+1, c.high, x%3, c.block)
			}
			w := newWalker(t, s, cube.Pos{X: -28}.Floor(), path.Options{NoLeaps: true})
			flights := 0
			w.each = func() {
				if w.body.OnGround {
					return
				}
				flights++
				fall := w.body
				for !fall.OnGround && !fall.InLava {
					fall.Tick(s.View(), physics.Input{})
				}
				under := fall.Pos.Sub(cube.Vec{Y: 0.01}).Pos()
				if risk := path.Risk(s.View(), w.body, physics.Input{}); risk != "" || c.block != "air" && (s.NameAt(under) == c.block || s.NameAt(fall.Pos.Pos()) == c.block) {
					t.Fatalf("letting go at %v ends at %v, with harm %q", w.body.Pos, fall.Pos, risk)
				}
			}
			if w.arrives(at(29, 0, 0)); flights < 24 {
				t.Errorf("only %d ticks in the air", flights)
			}
		})
	}
}

func TestNoJumpMakesADropHurt(t *testing.T) {
	for depth := 1; depth <= 3; depth++ {
		for edge := 8; edge < 13; edge++ {
			s := scene.Flat(t)
			s.Fill(edge, -depth, -6, 30, -1, 6, "air")
			newWalker(t, s, origin, path.Options{}).arrives(at(28, -depth, 0))
		}
	}
}

func TestTurtleEggsAreWalkedRound(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(5, 0, -3, 5, 0, 3, "turtle_egg")
	for _, step := range newWalker(t, s, origin, path.Options{}).plan(at(10, 0, 0)).Steps {
		if s.NameAt(step.Feet.Pos()) == "turtle_egg" {
			t.Errorf("steps on the eggs at %v", step.Feet)
		}
	}
}

func TestAFallHurtsSoonerOnOlderReleases(t *testing.T) {
	for version, want := range map[string]string{"1.21.4": "a fall of 4 blocks", "1.21.5": ""} {
		if risk := path.Risk(scene.FlatOn(t, version, 1).View(), physics.NewBody(origin.Add(cube.Vec{Y: 3.6})), physics.Input{}); risk != want {
			t.Errorf("%s: %q", version, risk)
		}
	}
}
