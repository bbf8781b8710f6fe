package action_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestThePaceFollowsTheFood(t *testing.T) {
	for _, c := range []struct {
		name                string
		food                int
		urgent              bool
		least, most, hunger int
	}{
		{"fed", 20, false, 280, 300, 2},
		{"short of food", 10, false, 460, 480, 0},
		{"short of food, in a fight", 10, true, 355, 370, 3},
	} {
		config := bottest.Config{Flat: true, Properties: map[string]string{"difficulty": "normal"}}
		bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
			r.Command("sandbox food %s %d", bottest.Name, c.food)
			r.Step(2)
			reserve := func() int { return r.Player().Food }
			began, had := r.Server.Ticks(), reserve()
			testkit.Check(t, r.Do(func(a *action.Actor) error {
				return action.Walk(a, path.Near{Pos: r.At(100, 0, 0)}, action.WalkOptions{Urgent: c.urgent})
			}))
			if ticks, spent := int(r.Server.Ticks()-began), had-reserve(); ticks < c.least || ticks > c.most || spent > c.hunger {
				t.Errorf("%s: 100 blocks took %d ticks and %d points of food", c.name, ticks, spent)
			}
		})
	}
}

func TestAWalkThatEndsEarlyLandsFirst(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		testkit.Check(t, r.Do(func(a *action.Actor) error {
			err := action.WalkNoSync(a, path.Near{Pos: r.At(40, 0, 0)}, action.WalkOptions{Until: a.Falling})
			if a.Falling() || a.Body.Pos.X > 7 {
				t.Errorf("the walk ended at %v", a.Body.Pos)
			}
			return err
		}))
	})
}
