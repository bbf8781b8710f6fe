package path_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/scene"
)

func TestAGoalBeyondTheLoadedWorldGivesAPartialPath(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(20, 0, -10, 20, 3, 31, "stone")
	w := newWalker(t, s, origin, path.Options{})
	planned := w.plan(path.Column{X: 5000, Z: 0})
	if end := planned.End(); planned.Outcome != path.Partial || end.X < 31 {
		t.Errorf("outcome %d at %v", planned.Outcome, end)
	}
}

func TestAWalledOffGoalIsUnreachableNotPartial(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(8, 0, -2, 12, 3, 2, "stone")
	s.Fill(10, 0, 0, 10, 1, 0, "air")
	planned := newWalker(t, s, origin, path.Options{}).plan(at(10, 0, 0))
	if gap := planned.End().Distance(cube.Pos{X: 10}.Floor()); planned.Outcome != path.Unreachable || gap != 3 {
		t.Errorf("outcome %d, %v short", planned.Outcome, gap)
	}
}

func TestASearchKeepsToItsBudgetAndItsContext(t *testing.T) {
	s := scene.FlatOn(t, scene.Version, 16)
	planned, err := path.Find(t.Context(), s.View(), origin, at(0, 30, 0), path.Options{Budget: 1000})
	if err != nil || planned.Visited > 1020 || planned.Outcome != path.Unreachable {
		t.Errorf("visited %d, outcome %d, error %v", planned.Visited, planned.Outcome, err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if planned, err = path.Find(stopped, s.View(), origin, at(0, 30, 0), path.Options{}); err == nil || planned.Visited > 1000 {
		t.Errorf("visited %d after the end of its context (%v)", planned.Visited, err)
	}
	for _, from := range []cube.Vec{{X: math.NaN()}, {Y: 1e30}, {Z: 9000}} {
		if planned, _ = path.Find(t.Context(), s.View(), from, at(0, 0, 0), path.Options{}); planned.Outcome != path.Unreachable {
			t.Errorf("found a way from %v", from)
		}
	}
}

func TestGoals(t *testing.T) {
	s := scene.Flat(t)
	s.Put(10, 0, 0, "oak_slab")
	s.Fill(18, 0, -3, 18, 4, 3, "stone")
	behindWall := cube.Pos{X: 19}
	for _, c := range []struct {
		goal path.Goal
		want cube.Vec
	}{
		{at(10, 0, 0), cube.Vec{X: 10.5, Y: 0.5, Z: 0.5}},
		{at(10, 1, 0), cube.Vec{X: 10.5, Y: 0.5, Z: 0.5}},
		{path.Near{Pos: cube.Pos{X: -10}, Range: 3}, cube.Pos{X: -7}.Floor()},
		{path.Column{X: 0, Z: -9}, cube.Pos{Z: -9}.Floor()},
		{path.Reach{Pos: cube.Pos{X: -9, Y: 1}, Distance: 4.5}, cube.Pos{X: -4}.Floor()},
		{path.Any{at(0, 0, 9), at(0, 0, -4)}, cube.Pos{Z: -4}.Floor()},
		{path.Where{Goal: path.Within{Point: origin, Distance: 5}, Holds: func(feet cube.Vec) bool { return feet.Z > 3 }}, cube.Pos{Z: 3}.Floor()},
	} {
		if planned := newWalker(t, s, origin, path.Options{}).plan(c.goal); planned.Outcome != path.Complete || planned.End() != c.want {
			t.Errorf("%+v ends at %v, want %v", c.goal, planned.End(), c.want)
		}
	}
	w := newWalker(t, s, origin, path.Options{})
	if w.arrives(path.Reach{Pos: behindWall, Distance: 4.5, InSightIn: s.View()}); w.body.Pos.X < 19 {
		t.Errorf("a block behind a wall is in sight from %v", w.body.Pos)
	}
	w.arrives(path.Away{Point: w.body.Pos, Distance: 12})
	w.arrives(path.Reach{Pos: w.body.Pos.Pos(), Distance: 4.5})
}

func TestAChangeAheadCallsForANewPlanInTime(t *testing.T) {
	for _, block := range []string{"stone", "lava", "air"} {
		s := scene.Flat(t)
		w := newWalker(t, s, origin, path.Options{})
		w.each = func() {
			if w.body.Pos.X > 8 {
				s.Fill(12, -20, -4, 16, map[string]int{"stone": 3, "lava": -1, "air": -1}[block], 4, block)
				w.each = nil
			}
		}
		if failure := w.walk(at(25, 0, 0), 2); failure != "" || w.harm != "" || w.plans != 2 {
			t.Errorf("%s: failure %q and harm %q after %d plans", block, failure, w.harm, w.plans)
		}
	}
}

func TestBeingHeldBackIsNoticed(t *testing.T) {
	w := newWalker(t, scene.Flat(t), origin, path.Options{})
	w.each = func() { w.body.Pos.X = min(w.body.Pos.X, 3) }
	if order := w.follow(w.plan(at(10, 0, 0))); order.Task != path.Stuck || order.Reason != "the walk to (4, 0, 0) makes no headway" || w.ticks > 100 {
		t.Errorf("%+v after %d ticks", order, w.ticks)
	}
}

func TestCropsAreNotTrampled(t *testing.T) {
	s := scene.Flat(t)
	s.Fill(-3, 0, -8, 3, 1, 8, "stone")
	s.Fill(4, -1, -4, 8, -1, 4, "farmland")
	w := newWalker(t, s, cube.Pos{Y: 2}.Floor(), path.Options{})
	fell := false
	w.each = func() {
		if fell && w.body.OnGround && w.NameAt(w.body.Pos.Pos()) == "farmland" {
			t.Errorf("landed on farmland at %v", w.body.Pos)
		}
		fell = w.body.FallDistance > 0.3
	}
	w.arrives(at(12, 0, 0))
}

func TestASearchAllocatesNothingForEachNode(t *testing.T) {
	view := scene.Flat(t).View()
	var planned path.Path
	allocations := testing.AllocsPerRun(5, func() { planned, _ = path.Find(t.Context(), view, origin, at(0, 30, 0), path.Options{}) })
	if planned.Visited != 64*64 || allocations > 200 {
		t.Errorf("%v allocations for %d nodes", allocations, planned.Visited)
	}
}

// BenchmarkFind plans in sixteen directions over hills, trees and water.
func BenchmarkFind(b *testing.B) {
	s, spawn := scene.Hills(b, 12345, 230)
	for _, distance := range []float64{10, 100, 200} {
		b.Run(fmt.Sprint(distance), func(b *testing.B) {
			goal := func(i int) path.Goal {
				to := spawn.Vec().Add(cube.Rotation{Yaw: float32(i) * 22.5}.Direction().Scale(distance)).Pos()
				return path.Column{X: to.X, Z: to.Z, Range: 2}
			}
			nodes, ticks := 0, 0
			for i := range 16 {
				w := newWalker(b, s, spawn.Floor(), path.Options{})
				nodes += w.plan(goal(i)).Visited
				if failure := w.walk(goal(i), 3); failure != "" {
					b.Fatal(failure)
				}
				ticks += w.ticks
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				_, _ = path.Find(b.Context(), s.View(), spawn.Floor(), goal(i%16), path.Options{})
			}
			b.ReportMetric(float64(nodes)/16, "nodes")
			b.ReportMetric(float64(ticks)/16, "ticks-to-walk")
		})
	}
	b.Run("unreachable", func(b *testing.B) {
		for b.Loop() {
			_, _ = path.Find(b.Context(), s.View(), spawn.Floor(), path.Near{Pos: spawn.Offset(0, 100, 0)}, path.Options{})
		}
	})
}

// BenchmarkFollow reports what a walking bot costs each tick, physics included.
func BenchmarkFollow(b *testing.B) {
	s, spawn := scene.Hills(b, 12345, 64)
	ticks := 0
	for b.Loop() {
		w := newWalker(b, s, spawn.Floor(), path.Options{})
		w.arrives(path.Column{X: spawn.X + 50, Z: spawn.Z + 20, Range: 2})
		ticks += w.ticks
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(ticks), "ns/tick")
}
