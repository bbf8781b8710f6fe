package world

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/semaphore"

	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestOnlyAJobBehindAnotherSaysThatItWaits(t *testing.T) {
	reader := &Reader{ctx: t.Context(), jobs: new(job.Registry), turn: semaphore.NewWeighted(1)}
	began, finish := make(chan struct{}, 2), make(chan struct{})
	work := func(context.Context, Progress) (fmt.Stringer, error) {
		began <- struct{}{}
		<-finish
		return new(strings.Builder), nil
	}
	first := reader.Start("first", "", work)
	<-began
	testkit.Lacks(t, first.Status().Progress.Message, "waiting")

	second := reader.Start("second", "", work)
	testkit.Eventually(t, "the second job says that it waits", func() bool { return strings.Contains(second.Status().Progress.Message, "waiting") })
	close(finish)
	<-first.Done()
	<-second.Done()
	testkit.Check(t, second.Status().Err)
}
