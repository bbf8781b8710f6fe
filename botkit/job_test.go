package botkit_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// start begins an action as a job.
func start(t *testing.T, bot *botkit.Bot, caller botkit.Caller, run func(*action.Actor) error) *botkit.Job {
	t.Helper()
	job, err := bot.Start(caller, botkit.Work{Name: "test", Run: func(ctx context.Context, job *botkit.Job) (string, error) {
		_, err := job.Act(ctx, run)
		return "done", err
	}})
	testkit.Check(t, err)
	return job
}

// walkOn walks straight ahead for ever.
func walkOn(a *action.Actor) (err error) {
	for err == nil {
		a.Input.Forward = true
		err = a.Tick()
	}
	return err
}

func TestStopTakesHoldWithinTwoTicks(t *testing.T) {
	jobs := map[string]func(*action.Actor) error{
		"walking":   walkOn,
		"searching": func(a *action.Actor) error { return a.Compute(func(ctx context.Context) { <-ctx.Done() }) },
		"digging": func(a *action.Actor) error {
			_, err := action.Dig(a, a.Body.Pos.Pos().Offset(1, -1, 0), action.DigOptions{})
			return err
		},
		"deaf to errors": func(a *action.Actor) error {
			for {
				_ = a.Tick()
			}
		},
	}
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		for name, run := range jobs {
			job := start(t, r.Bot, r.Caller(), run)
			r.Step(8)
			began := time.Now()
			r.Call("stop", "", fmt.Sprint("Stopped job ", job.ID), "Position")
			if took := time.Since(began); took > 2*client.TickLength || job.Status().Err == nil {
				t.Errorf("%s: stopped after %v with %v", name, took, job.Status().Err)
			}
			r.Step(10)
			rest := r.Player().Pos
			// An idle stop must not stay latched.
			r.Call("stop", "", "Nothing was running")
			if r.Step(20); r.Player().Pos.Distance(rest) > 0.01 {
				t.Errorf("%s: the bot moved on", name)
			}
			r.Call("jump", "")
		}
	})
}

func TestSecondJobIsRefusedUnlessItReplaces(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		first := start(t, r.Bot, r.Caller(), walkOn)
		r.Fails("jump", "", fmt.Sprintf("busy with job %d", first.ID), "replace=true")
		began := time.Now()
		if r.Call("get_position", ""); time.Since(began) > 0 {
			t.Error("a sense waited for a tick")
		}
		r.Call("jump", `{"replace":true}`)
		if err := first.Status().Err; !errors.Is(err, botkit.ErrStopped) {
			t.Errorf("the first job ended with %v", err)
		}
		r.Call("script_status", fmt.Sprintf(`{"job":%d}`, first.ID), "was stopped after", "replaced by jump")
	})
}

func TestLongCallReportsProgressThenHandsOverItsJob(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		call, hangUp := context.WithCancel(t.Context())
		began, reports := time.Now(), 0
		result, err := r.Invoke(call, "move_to_position", `{"x":400,"z":0}`, func(string) { reports++ })
		hangUp()
		testkit.Check(t, err)
		testkit.Contains(t, result.Text, "Job 2 (move_to_position, on Steward) is running", "script_status job=2")
		if took := time.Since(began); took != 45*time.Second || reports < 44 {
			t.Errorf("returned after %v and %d reports", took, reports)
		}
		r.Call("script_status", `{"wait":1}`, "is running after 46s")
		r.Call("script_status", `{"job":2,"wait":600}`, "finished", "Position (")
		if x := r.Player().Pos.X; x < 399 {
			t.Errorf("the bot is at x=%v", x)
		}
	})
}

func TestCancellingACallStopsItsJob(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		call, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		_, err := r.Invoke(call, "move_to_position", `{"x":400,"z":0}`, nil)
		if testkit.Fails(t, err, "stopped", "Position"); time.Since(began) > time.Second+2*client.TickLength || r.Bot.Job() != nil {
			t.Errorf("the job ended after %v", time.Since(began))
		}
	})
}

func TestPanicFailsOnlyItsJob(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		testkit.Fails(t, r.Do(func(a *action.Actor) error {
			_ = a.Wait(2)
			panic("in an action")
		}), "internal error", "in an action")
		testkit.Fails(t, r.Do(func(a *action.Actor) error {
			return a.Compute(func(context.Context) { panic("in a search") })
		}), "in a search")
		job, err := r.Bot.Start(r.Caller(), botkit.Work{Run: func(context.Context, *botkit.Job) (string, error) { panic("in a job") }})
		testkit.Check(t, err)
		testkit.Fails(t, job.Wait(t.Context()).Err, "in a job")
		if r.Call("jump", ""); r.Bot.Events.Cursor() > 0 {
			t.Errorf("the bot was disturbed: %v", r.Bot.Events.Since(0))
		}

		// Wrecked state makes the loop itself panic, which costs the connection and no more.
		testkit.Fails(t, r.Do(func(a *action.Actor) error {
			a.World = nil
			return a.Wait(5)
		}), "internal error")
		r.Call("jump", "")
	})
}

func TestRevokedCallerLosesItsJobs(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		other, err := r.Fleet.Spawn(t.Context(), r.Caller(), "Other")
		testkit.Check(t, err)
		revoked, kept := start(t, r.Bot, botkit.Caller{Name: "gone"}, walkOn), start(t, other, r.Caller(), walkOn)
		r.Fleet.StopJobsOf("gone")
		r.Step(2)
		if testkit.Fails(t, revoked.Status().Err, "access has changed"); kept.Status().Done {
			t.Error("another caller's job ended too")
		}
		testkit.Check(t, r.Fleet.Remove(r.Caller(), "Other"))
		testkit.Fails(t, kept.Wait(t.Context()).Err, "Other was removed")
	})
}

func TestTenBotsWorkAtOnceAndStoppingOneDisturbsNoOther(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		const stopped = 4
		var jobs []*botkit.Job
		site := func(i int) cube.Pos { return r.At(30, -1, 6*i-30) }
		for i := range 10 {
			bot, err := r.Fleet.Spawn(t.Context(), r.Caller(), fmt.Sprint("Worker", i))
			testkit.Check(t, err)
			jobs = append(jobs, start(t, bot, r.Caller(), func(a *action.Actor) error {
				if _, err := action.Harvest(a, site(i), action.DigOptions{}); err != nil {
					return err
				}
				if _, err := action.Place(a, site(i).Offset(3, 1, 0), action.PlaceOptions{Item: a.Data.Items.Named("dirt")}); err != nil {
					return err
				}
				return action.Walk(a, path.Within{Point: site(i).Offset(-10, 1, 0).Floor(), Distance: 1.5}, action.WalkOptions{})
			}))
		}
		r.Step(40)
		r.Call("stop", fmt.Sprintf(`{"bot":"Worker%d"}`, stopped))
		for i, job := range jobs {
			err, placed := job.Wait(t.Context()).Err, r.Server.Block(site(i).Offset(3, 1, 0)) == "dirt"
			if placed != (i != stopped) || placed != (err == nil) {
				t.Errorf("worker %d: placed %v, error %v", i, placed, err)
			}
		}
	})
}
