package wrapper

import (
	"context"
	"time"
)

const (
	probeInterval = 100 * time.Millisecond
	probeTimeout  = 2 * time.Second
	// slowProbeAfter is when the pings slow to one a second.
	slowProbeAfter = 5 * time.Second
	// verifyAfter is when a server that said it was stopping is asked whether it is.
	verifyAfter = 2 * time.Second
)

// probe decides the readiness of a server that prints no "Done" line.
func (r *run) probe() {
	launched := time.Now()
	for pause := probeInterval; ; {
		select {
		case <-r.ctx.Done():
			return
		case <-time.After(pause):
		}
		if r.s.Status().State != Starting {
			return
		}
		age := time.Since(launched)
		if age > slowProbeAfter {
			pause = time.Second
		}
		answered := r.mayPing(age) && r.ping() && r.mayPing(age)
		r.locked(func() {
			switch {
			case r.s.run != r || r.s.status.State != Starting:
			case answered:
				r.becomeReady()
			case r.isUnknownProgram() && !r.s.status.WaitsForInput:
				r.sendHeldLines()
				r.s.signalChange() // Commands may be waiting.
			}
		})
	}
}

// mayPing gives a real server time to say so itself, unless a plugin filters the line out.
func (r *run) mayPing(age time.Duration) bool {
	traits := r.output.Traits()
	return age > r.s.doneGrace || !traits.Minecraft && traits.Proxy == ""
}

func (r *run) ping() bool {
	ctx, cancel := context.WithTimeout(r.ctx, probeTimeout)
	defer cancel()
	return r.s.config.Probe != nil && !r.portWasTaken && r.s.config.Probe(ctx) == nil
}

// verifyEnding takes back the Stopping state if the server goes on running
// commands: then a mod's words, or forged ones, looked like a shutdown. The
// question also releases a start script that ends with "press enter".
func (r *run) verifyEnding(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(verifyAfter):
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
