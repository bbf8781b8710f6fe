package action_test

import (
	"errors"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestBucketsCarryWaterLavaAndPowderSnow(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "bucket 2")
		carry := func(from, to cube.Pos) error {
			return r.Do(func(a *action.Actor) error {
				full, err := action.FillBucket(a, from)
				if err != nil {
					return err
				}
				return action.PourBucket(a, to, full)
			})
		}
		for i, block := range []string{"water", "lava", "powder_snow"} {
			from, to := r.At(8, -1, 4*i), r.At(-12, -1, 4*i)
			r.Command("setblock %v %s", from, block)
			r.Command("setblock %v air", to)
			r.Step(2)
			testkit.Check(t, carry(from, to))
			bottest.ExpectBlock(t, r, from, "air")
			bottest.ExpectBlock(t, r, to, block)
			bottest.CheckCarries(t, r, map[string]int{"bucket": 2})
		}
		slab := r.At(0, -1, -6)
		r.Command("setblock %v oak_slab", slab)
		r.Step(2)
		testkit.Check(t, carry(r.At(-12, -1, 0), slab))
		bottest.ExpectBlock(t, r, slab, "oak_slab[type=bottom,waterlogged=true]")

		if err := carry(r.At(2, -1, 0), slab); err == nil {
			t.Error("the bot filled a bucket with grass")
		}
		r.Permissions.ProtectedAreas = []action.Area{{From: slab, To: slab}}
		if err := carry(slab, r.At(-12, -1, 0)); !errors.Is(err, action.ErrForbidden) {
			t.Errorf("taking protected water gave %v", err)
		}
	})
}
