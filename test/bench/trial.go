package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// errFinished ends the context of a trial that met no failure.
var errFinished = errors.New("the trial is over")

type plannedTrial struct {
	group   group
	terrain terrain
	seed    uint64
}

func (p plannedTrial) String() string {
	return strings.TrimSpace(p.group.name + " " + p.world())
}

func (p plannedTrial) world() string {
	if p.terrain == "" {
		return ""
	}
	return fmt.Sprint(p.terrain.name(), " ", p.seed)
}

// trial is one run of a group. As in a test, a failure ends the goroutine that
// meets it; the others end at their next wait, and then the clean-ups run.
type trial struct {
	*lab
	plannedTrial
	ctx  context.Context
	fail context.CancelCauseFunc

	mu       sync.Mutex
	cleanups []func()
}

// run returns the trial's first failure, such as a wrong answer. A missed target is none.
func (l *lab) run(ctx context.Context, planned plannedTrial) error {
	ctx, cancel := context.WithTimeoutCause(ctx, l.limit, fmt.Errorf("not finished after %v; -limit allows more", l.limit))
	defer cancel()
	t := &trial{lab: l, plannedTrial: planned}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	t.wait(func() { planned.group.measure(t) })
	err := context.Cause(t.ctx)
	t.fail(errFinished)
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
	return err
}

func (t *trial) wait(jobs ...func()) {
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(func() {
			t.check(safe.Call(t.group.name, func() error {
				job()
				return nil
			}))
		})
	}
	running.Wait()
}

// together runs the jobs at once, and returns when all have succeeded.
func (t *trial) together(jobs ...func()) {
	t.wait(jobs...)
	t.check(context.Cause(t.ctx))
}

func (t *trial) check(err error) {
	if err != nil {
		t.fail(err)
		runtime.Goexit()
	}
}

// require fails the trial unless holds.
func (t *trial) require(holds bool, format string, values ...any) {
	if !holds {
		t.check(fmt.Errorf(format, values...))
	}
}

func (t *trial) cleanup(undo func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, undo)
}

func (t *trial) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-t.ctx.Done():
		t.check(context.Cause(t.ctx))
	}
}

// until polls holds for up to two minutes.
func (t *trial) until(what string, holds func() bool) {
	for began := time.Now(); !holds(); t.sleep(20 * time.Millisecond) {
		t.require(time.Since(began) < 2*time.Minute, "gave up waiting for %s", what)
	}
}

// folder returns an empty folder that goes with the trial.
func (t *trial) folder() string {
	dir, err := os.MkdirTemp(t.scratch, t.group.name)
	t.check(err)
	t.cleanup(func() { _ = os.RemoveAll(dir) }) // The whole scratch folder is removed later.
	return dir
}

func (t *trial) writeFile(path, content string) {
	t.check(os.MkdirAll(filepath.Dir(path), 0o700))
	t.check(os.WriteFile(path, []byte(content), 0o600))
}

// report adds a row to the table.
func (t *trial) report(r row) {
	if r.world = t.terrain.name(); t.manySeeds {
		r.world = t.world()
	}
	t.table.add(r)
}
