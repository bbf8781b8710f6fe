package client

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestEachGroupOfBotsTicksAtItsOwnInstants(t *testing.T) {
	for others, want := range map[int]time.Duration{0: 0, 39: 0, 40: 5 * time.Millisecond, 399: 45 * time.Millisecond, 400: 0} {
		synctest.Test(t, func(t *testing.T) {
			ticks := newSchedule(TickOffset(others))
			for _, idle := range []bool{false, true, true, false, false} {
				now := <-ticks.timer.C
				period := TickLength
				if ticks.idle {
					period *= idleTicks
				}
				if got := now.Sub(now.Truncate(period)); got != want {
					t.Errorf("after %d others, a tick came %v into its %v", others, got, period)
				}
				ticks.take(now)
				ticks.setTimer(idle)
			}
		})
	}
}
