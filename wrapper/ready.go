package wrapper

import (
	"context"
	"time"
)

const (
	probeInterval = 100 * time.Millisecond
	probeTimeout  = 2 * time.Second
	// strangerGrace is how long a program that looks nothing like Minecraft, and
	// answers no ping, is kept from commands.
	strangerGrace = 5 * time.Second
	// doubtAfter is when a server that said it was stopping is asked whether it is.
	doubtAfter = 2 * time.Second
)

// probe decides the readiness of a server that prints no "Done" line. It leaves
// a real server alone, whose port may be answered by another that took it first.
func (r *run) probe() {
	launched := time.Now()
	for pause := probeInterval; ; {
		select {
		case <-r.ctx.Done():
			return
		case <-time.After(pause):
		}
		if r.output.Traits().Minecraft || r.s.Status().State != Starting {
			return
		}
		answered := r.ping()
		traits := r.output.Traits()
		overdue := time.Since(launched) > strangerGrace
		r.locked(func() {
			switch {
			case r.s.run != r || r.s.status.State != Starting || traits.Minecraft:
			case answered:
				r.becomeReady()
			case overdue && !traits.Headers && !r.takesCommands:
				r.openConsole()
				r.s.enter(Starting, `it has printed no "Done" line and answers no status ping`)
			}
		})
		if overdue {
			pause = time.Second
		}
	}
}

func (r *run) ping() bool {
	ctx, cancel := context.WithTimeout(r.ctx, probeTimeout)
	defer cancel()
	return r.s.config.Probe != nil && !r.portWasTaken && r.s.config.Probe(ctx) == nil
}

// doubtEnding takes back the Stopping state if the server goes on running
// commands: then a mod's words, or forged ones, looked like a shutdown. The
// question also releases a start script that ends with "press enter".
func (r *run) doubtEnding(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(doubtAfter):
		}
		if r.session.Responds(ctx) {
			r.locked(func() {
				if r.s.run == r && r.wanted == NoStep && ctx.Err() == nil {
					r.becomeReady()
				}
			})
			return
		}
	}
}
