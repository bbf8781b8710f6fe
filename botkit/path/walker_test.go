package path_test

import (
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/test/scene"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// walker obeys a follower in a scene, and plays the server's part in changing blocks.
type walker struct {
	*scene.Scene
	t       testing.TB
	body    physics.Body
	options path.Options
	pace    path.Pace
	// each is called after every tick.
	each func()

	ticks, plans  int
	dug, placed   []cube.Pos
	swung         int
	harm          string
	longestBreath int
	breath        int
}

func newWalker(t testing.TB, s *scene.Scene, feet cube.Vec, options path.Options) *walker {
	w := &walker{Scene: s, t: t, body: physics.NewBody(feet), options: options}
	w.body.Flying = options.Fly
	w.tick(physics.Input{})
	w.tick(physics.Input{})
	return w
}

func (w *walker) tick(keys physics.Input) {
	top := w.body.FallDistance + w.body.Pos.Y
	w.body.Flying = w.options.Fly
	w.body.Tick(w.View(), keys)
	w.ticks++
	if fall := top - w.body.Pos.Y; w.body.OnGround && !w.body.InWater && fall > 3.001 {
		w.harm = fmt.Sprintf("a fall of %.1f onto %v", fall, w.body.Pos)
	} else if harm := path.Harm(w.View(), &w.body); harm != "" {
		w.harm = harm
	}
	if w.breath++; !w.body.EyesInWater {
		w.breath = 0
	}
	w.longestBreath = max(w.longestBreath, w.breath)
	if w.each != nil {
		w.each()
	}
}

func (w *walker) plan(goal path.Goal) path.Path {
	planned, err := path.Find(w.t.Context(), w.View(), w.body.Pos, goal, w.options)
	testkit.Check(w.t, err)
	return planned
}

// walk plans and follows up to so many times, and returns why it did not arrive, or "".
func (w *walker) walk(goal path.Goal, plans int) (failure string) {
	for range plans {
		planned := w.plan(goal)
		if w.plans++; planned.Outcome == path.Unreachable {
			return fmt.Sprintf("no path from %v %s", w.body.Pos, failure)
		}
		order := w.follow(planned)
		if order.Task == path.Arrived && goal.Reached(w.body.Pos) {
			return ""
		}
		for w.tick(physics.Input{}); !w.body.OnGround && !w.body.InWater && !w.body.Climbing && !w.body.Flying; {
			w.tick(physics.Input{})
		}
		failure = fmt.Sprintf("task %d at %v: %s", order.Task, w.body.Pos, order.Reason)
	}
	return failure
}

func (w *walker) follow(planned path.Path) path.Order {
	follower := path.NewFollower(planned, w.options)
	follower.Pace = w.pace
	for {
		order := follower.Next(w.View(), w.body)
		switch order.Task {
		case path.Go:
			w.body.Rotation = order.Rotation
			w.tick(order.Keys)
		case path.Dig:
			w.SetBlock(order.Block, gamedata.Air)
			w.dug = append(w.dug, order.Block)
		case path.Place:
			if order.Block.Box().Overlaps(w.body.Box()) {
				w.t.Fatalf("told to place %v, where the body is", order.Block)
			}
			w.SetBlock(order.Block, w.State("dirt"))
			w.placed = append(w.placed, order.Block)
			w.options.Blocks--
		case path.Swing:
			w.swing(order.Block)
		case path.Stuck:
			w.options.Avoid = append(w.options.Avoid, follower.Current())
			return order
		default:
			return order
		}
	}
}

func (w *walker) swing(pos cube.Pos) {
	w.swung++
	kind, open := w.NameAt(pos), fmt.Sprint(!w.Data.Flags(w.Block(pos)).Has(gamedata.Open))
	for _, part := range []cube.Pos{pos, pos.Side(cube.Up), pos.Side(cube.Down)} {
		if w.NameAt(part) == kind {
			state, _ := w.Data.With(w.Block(part), "open", open)
			w.SetBlock(part, state)
		}
	}
}

// arrives demands that one plan gets the walker there unharmed.
func (w *walker) arrives(goal path.Goal) {
	w.t.Helper()
	if failure := w.walk(goal, 1); failure != "" || w.harm != "" {
		w.t.Fatalf("failure %q, harm %q", failure, w.harm)
	}
}

func at(x, y, z int) path.Goal { return path.Near{Pos: cube.Pos{X: x, Y: y, Z: z}} }

var origin = cube.Pos{}.Floor()

func anyDig(gamedata.State) (int, bool) { return 10, true }
