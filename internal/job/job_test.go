package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func returning(text string) Spec {
	return Spec{Name: "quick", Run: func(context.Context, *Job) (fmt.Stringer, error) { return Text(text), nil }}
}

func TestJobReportsProgressUntilItIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var jobs Registry
		job := jobs.Start(t.Context(), Spec{Name: "slow", Owner: "admin", Run: func(ctx context.Context, job *Job) (fmt.Stringer, error) {
			job.Note("working")
			<-ctx.Done()
			return nil, context.Cause(ctx)
		}})
		var heard Progress
		if job.Await(t.Context(), time.Second, func(p Progress) { heard = p }) || heard.Message != "working" {
			t.Fatalf("a running job ended, or reported %+v", heard)
		}
		job.Cancel(ErrCancelled)
		<-job.Done()
		status := jobs.Find(job.ID).Status()
		if !status.Done || !errors.Is(status.Err, ErrCancelled) || status.Elapsed != time.Second || !slices.Equal(job.Log(), []string{"working"}) {
			t.Errorf("status %+v, log %q", status, job.Log())
		}
	})
}

func TestPanicFailsOnlyItsJob(t *testing.T) {
	var jobs Registry
	job := jobs.Start(t.Context(), Spec{Name: "bad", Run: func(context.Context, *Job) (fmt.Stringer, error) { panic("boom") }})
	<-job.Done()
	testkit.Fails(t, job.Status().Err, "boom")
}

func TestIDsNeverCollide(t *testing.T) {
	var jobs Registry
	kept := returning("")
	kept.ID = 2
	var ids []int
	for _, spec := range []Spec{kept, returning(""), returning(""), kept} {
		ids = append(ids, jobs.Start(t.Context(), spec).ID)
	}
	if !slices.Equal(ids, []int{2, 1, 3, 4}) {
		t.Errorf("ids %v", ids)
	}
}

func TestFinishedJobsAreBounded(t *testing.T) {
	for _, c := range []struct{ size, started, kept int }{{1, finishedKept + 50, finishedKept}, {6 << 20, 5, 2}} {
		var jobs Registry
		forgotten := 0
		spec := returning(strings.Repeat("x", c.size))
		spec.Forgotten = func(*Job) { forgotten++ }
		for range c.started {
			<-jobs.Start(t.Context(), spec).Done()
		}
		if all := jobs.All(); len(all) != c.kept || forgotten != c.started-c.kept || all[c.kept-1].ID != c.started {
			t.Errorf("results of %d bytes: %d kept, %d forgotten", c.size, len(all), forgotten)
		}
	}
}

func TestLockAdmitsOnlyTheStepsOfItsHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lock Lock
		held, release, err := lock.TryAcquire(t.Context(), "a restore")
		testkit.Check(t, err)
		_, releaseStep, err := lock.TryAcquire(held, "a backup")
		testkit.Check(t, err)
		releaseStep()
		_, _, err = lock.TryAcquire(t.Context(), "a backup")
		testkit.Fails(t, err, "a restore is already under way")

		time.AfterFunc(time.Minute, release)
		_, releaseNext, err := lock.Acquire(t.Context(), "an upgrade")
		testkit.Check(t, err)
		defer releaseNext()
		_, _, err = lock.TryAcquire(held, "a backup")
		testkit.Fails(t, err, "an upgrade is already under way")
	})
}
