package build_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func spawn(r *bottest.Rig, names ...string) {
	for _, name := range names {
		r.Call("spawn_bot", fmt.Sprintf(`{"name":%q}`, name))
	}
}

const asTeam = `"bot":"` + bottest.Name + `","bots":["Alex","sam","Alex"]`

func TestATeamSharesOneBotsMaterialsAndSealsNobodyIn(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		spawn(r, "Alex", "Sam")
		p := newProject(r, r.At(-3, 0, -3), []shape{solid("oak_planks", 0, 0, 0, 6, 3, 6), solid("air", 1, 0, 1, 5, 2, 5)}).with(asTeam)
		r.Command("give Sam oak_planks 21")
		r.Command("give %s dirt 30", bottest.Name)
		r.Step(2)
		r.Fails("build", p.args, "missing materials: 100 oak_planks")
		r.Command("give %s oak_planks 100", bottest.Name)
		r.Step(2)
		text := p.expect("Built 121 blocks", "Alex placed", "Sam placed")
		testkit.Lacks(t, text, "placed 0", "left the work")
		for _, name := range []string{"Alex", "Sam", bottest.Name} {
			r.Call("move_to_position", fmt.Sprintf(`{"bot":%q,"x":%d,"z":%d,"range":3}`, name, r.Origin.X+12, r.Origin.Z))
		}
		r.Call("select_bot", `{"name":"`+bottest.Name+`"}`)
		p.check(t)
	})
}

func TestATeamTakesOnlyFreeBotsOfTheProfileAndStopsTogether(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("gamemode creative %s", bottest.Name)
		spawn(r, "Alex")
		p := newProject(r, r.At(3, 0, 3), hut).with(asTeam)
		r.Fails("build", p.args, `no bot named "sam"`)
		spawn(r, "Sam")
		r.Profile.Bots.Names = []string{bottest.Name, "Alex"}
		r.Fails("build", p.args, "may use only these bots")
		r.Profile.Bots.Names = nil
		r.Command("gamemode creative Alex")

		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		go func() {
			_, err := r.Invoke(ctx, "build", p.args, nil)
			ended <- err
		}()
		alex, err := r.Fleet.Bot(r.Caller(), "Alex")
		testkit.Check(t, err)
		r.Until(200, "Alex helps", func() bool { return alex.Job() != nil })
		r.Step(30)
		stop()
		r.Until(200, "Alex stops with the leader", func() bool { return alex.Job() == nil && len(ended) > 0 })

		// Sam has nothing to build with, so the others do that share too.
		p.expect("stand: the bots placed", "Sam placed 0", "matches the plan")
	})
}

func TestADryRunCountsTheOthersMaterialsAndLeavesThemAtTheirJobs(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		spawn(r, "Alex", "Sam")
		r.Command("give Alex oak_planks 40")
		r.Command("give Sam cobblestone 25")
		r.Step(2)
		alex, err := r.Fleet.Bot(r.Caller(), "Alex")
		testkit.Check(t, err)
		job, err := alex.Start(r.Caller(), botkit.Work{Name: "wait", Run: func(ctx context.Context, _ *botkit.Job) (string, error) {
			<-ctx.Done()
			return "", nil
		}})
		testkit.Check(t, err)
		for _, dry := range []string{`"dryRun":true`, `"dryRun":true,"replace":true`} {
			newProject(r, r.At(3, 0, 3), hut).with(asTeam).with(dry).expect("Missing: 6 oak_planks.")
			if alex.Job() != job {
				t.Errorf("%s has ended Alex's job", dry)
			}
		}
	})
}
