package health

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/event"
)

const (
	// sampleAfter is how long the main thread may go without rest before its stack is looked at.
	sampleAfter = 3 * checkInterval / 2
	// A spike is sampled at each check until it has mostSamples, and then every slowSampleAfter.
	mostSamples, slowSampleAfter = 12, 10 * time.Second
	// leastSamples is what a spike's cause must rest on.
	leastSamples = 2
	// spikeGap is the least time between two spikes in the history, and longSpikeGap that within one long lag.
	spikeGap, longSpikeGap = 30 * time.Second, 10 * time.Minute
)

// episode is a stretch in which the main thread has not been seen to rest.
type episode struct {
	// samples are the latest dumps.
	samples    []sample
	dumps      int
	nextDumpAt time.Duration
	// stalled counts the checks in which the thread did not even sleep and wake as usual.
	stalled int
	// nextReport is 0 until the episode is in the history.
	nextReport time.Duration
}

type sample struct {
	dump jvm.Dump
	main jvm.Thread
}

// sample takes a dump if one is due. It shows whether the main thread rests at a new place, moves on, or is stuck.
func (r *run) sample(ctx context.Context) {
	e := &r.episode
	if !r.look.cycling {
		e.stalled++
	}
	if r.clock-r.restedAt < sampleAfter || r.clock < e.nextDumpAt || r.look.suspended {
		return
	}
	dump, err := r.process.dump(ctx)
	if e.dumps++; err != nil || e.dumps >= mostSamples || r.clock < r.nextSpike {
		e.nextDumpAt = r.clock + r.scaled(slowSampleAfter)
	}
	i := slices.IndexFunc(dump.Threads, func(t jvm.Thread) bool { return t.Name == profile.MainThread })
	if i < 0 {
		return
	}
	main := dump.Threads[i]
	if profile.IsIdle(main.Frames) {
		r.process.learnPolling()
		if r.process.learn() && e.stalled <= leastSamples {
			e.samples = nil // It only rests at a new place, and the samples are of ordinary ticks.
		}
		r.rest(ctx)
		return
	}
	if n := len(e.samples); n > 0 && profile.Phase(main.Frames) != profile.Phase(e.samples[n-1].main.Frames) {
		r.aliveAt = r.clock
	}
	e.samples = append(e.samples[max(len(e.samples)-mostSamples+1, 0):], sample{dump, main})
	// A lag that goes on is reported while it lasts. A thread that shows no sign of life may be frozen instead.
	if len(e.samples) == mostSamples && r.clock >= e.nextReport && r.aliveAt > r.restedAt && r.clock-r.aliveAt < askAfter {
		r.reportSpike(ctx)
	}
}

func (r *run) endEpisode(ctx context.Context) {
	if e := r.episode; len(e.samples) >= leastSamples && e.nextReport == 0 && r.clock >= r.nextSpike {
		r.reportSpike(ctx)
	}
	r.episode = episode{}
}

// cause returns what took most of the samples.
func (r *run) cause(ctx context.Context) profile.Share {
	if len(r.episode.samples) == 0 {
		return profile.Share{}
	}
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var tally profile.Tally
	explain := r.config.Explain(ctx)
	for _, s := range r.episode.samples {
		tally.Add(profile.Blame(s.dump, s.main, explain), 1)
	}
	return tally.Main()
}

func (r *run) reportSpike(ctx context.Context) {
	share, samples := r.cause(ctx), len(r.episode.samples)
	r.nextSpike, r.episode.nextReport = r.clock+spikeGap, r.clock+longSpikeGap
	spike, sprinting := event.LagSpike{Culprit: share.Culprit, Doing: share.Doing}, false
	r.update(r.since, func(s *runState) {
		if s.lagCause = share.Cause; s.lagging && s.Ticks != nil {
			spike.Tick = milliseconds(s.Ticks.Average)
		}
		sprinting = s.Ticks != nil && s.Ticks.Mode == "sprinting" && !s.TicksOutdated
	})
	if sprinting {
		return
	}
	text := fmt.Sprintf("The main thread had no rest for %s.", duration.Text(r.clock-r.restedAt))
	if spike.Tick > 0 {
		text += fmt.Sprintf(" A tick took %d ms.", spike.Tick.Milliseconds())
	}
	text += sentence(fmt.Sprintf("In %.0f of %d samples it was", share.Part*float64(samples), samples), share.Cause)
	r.record(history.Incident{Time: time.Now(), Kind: history.Spike, Text: text, Cause: share.Cause})
	r.config.Events.Publish(spike)
}

// noteLoggedLag records a spike that only the server's log showed.
func (r *run) noteLoggedLag(behind time.Duration) {
	if r.clock < time.Minute {
		return // Healthy servers fall behind as they start.
	}
	r.nextSpike = r.clock + spikeGap
	r.record(history.Incident{Time: time.Now(), Kind: history.Spike, Text: fmt.Sprintf("The server said that it had fallen %.1f s behind. It was not sampled.", behind.Seconds())})
	r.config.Events.Publish(event.LagSpike{})
}
