package health

import (
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/wrapper"
)

// pollingRig is a release up to 1.21.1 whose places of waiting cannot be read, and whose threads cannot be dumped.
type pollingRig struct {
	*rig
	linux linuxProcess
}

func (p *pollingRig) look() look {
	l := look{known: true, ticking: true, cores: 0.2}
	l.resting = p.linux.isResting(&l)
	return l
}

func (p *pollingRig) learnPolling() bool { return p.linux.learnPolling() }

func TestServerThatPollsBetweenTicksIsQuietlyWatchedAndNeverRestarted(t *testing.T) {
	withRig(t, 5*time.Minute, scene{}, func(t *testing.T, r *rig) {
		r.enter(wrapper.Starting, nil)
		r.open = func(int, *jvm.VM) process {
			return &pollingRig{r, linuxProcess{isMain: true, woke: true, polled: true}}
		}
		r.enter(wrapper.Running, nil)
		var before int
		r.locked(func() { before = r.lines })
		if got := r.play(scene{}, time.Hour); got != "healthy" || r.lines-before > 3 {
			t.Errorf("it is %s, and logged %d lines", got, r.lines-before)
		}
		if got := r.play(scene{silent: true}, time.Hour); !strings.HasPrefix(got, "degraded (not answering)") || len(r.ended) > 0 {
			t.Errorf("with a dead console it is %s, and was ended %d times", got, len(r.ended))
		}
	})
}
