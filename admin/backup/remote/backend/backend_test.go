package backend

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyTheFirstFailingCallWaitsOutAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r retrying
		broken := errors.New("the line is down")
		waits := func(result error) time.Duration {
			began := time.Now()
			if err := r.repeat(t.Context(), func() error { return result }); !errors.Is(err, result) {
				t.Errorf("got %v, want %v", err, result)
			}
			return time.Since(began)
		}
		for range 2 {
			waits(nil)
			if first, second := waits(broken), waits(broken); first < 30*time.Second || second > time.Second {
				t.Errorf("the first call waited %v, and the second %v", first, second)
			}
		}
	})
}

func TestACancelledCallIsNotBegun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := new(retrying).repeat(ctx, func() error { return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
