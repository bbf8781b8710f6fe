package botkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
)

// Finished jobs are kept up to this number, and this much text.
const (
	finishedJobsKept  = 200
	finishedBytesKept = 16 << 20
)

// maxRevivals bounds the deaths that Persist goes on after.
const maxRevivals = 2

// ErrStopped is wrapped by the error of a job that was stopped or replaced.
var ErrStopped = errors.New("stopped")

// Work describes a job to start.
type Work struct {
	// Name says what kind of job it is.
	Name string
	// Replace stops the bot's present job instead of failing with a *BusyError.
	Replace bool
	// Run does the job, on a goroutine of its own, through job.Act. It must
	// return soon after ctx ends. Its text is the job's result.
	Run func(ctx context.Context, job *Job) (string, error)
}

// BusyError refuses a job because the bot already has one.
type BusyError struct{ Job *Job }

func (e *BusyError) Error() string {
	return fmt.Sprintf("%s is busy with job %d (%s); wait for it with script_status, stop it, or pass replace=true",
		e.Job.Bot, e.Job.ID, e.Job.Name)
}

// Job is a piece of work that has a bot's body to itself. Any goroutine may use it.
type Job struct {
	// ID is unique in the fleet.
	ID     int
	Name   string
	Bot    string
	Caller Caller
	// Log holds the job's progress, and whatever else Run notes.
	Log client.Journal

	started time.Time
	cancel  context.CancelCauseFunc
	done    chan struct{}

	mu     sync.Mutex
	bot    *Bot // Nil once the job is done, so that a kept job holds no world.
	status Status
}

// Status is how a job stands.
type Status struct {
	Done bool
	// Result and Err are what Run returned.
	Result  string
	Err     error
	Elapsed time.Duration
	// Report covers the actions that have ended. It is nil if there were none.
	Report *Report
}

// Act runs one action on the job's bot and reports what it changed; the report
// is nil if the bot never got to it. Only Run may call it, with its ctx.
func (j *Job) Act(ctx context.Context, run func(*action.Actor) error) (*Report, error) {
	outcome, err := j.do(ctx, run)
	return j.record(reportOf(outcome)), err
}

// Persist is Act for an action that can start again from whatever the bot has.
// After a death the bot fetches what it dropped, and takes the action up anew.
func (j *Job) Persist(ctx context.Context, run func(*action.Actor) error) (*Report, error) {
	whole, err := j.do(ctx, run)
	deaths := 0
	for ; errors.Is(err, client.ErrDied) && deaths < maxRevivals && whole.After != nil; deaths++ {
		death, grave := err, whole.After
		j.Log.Note("going back for what it dropped, as " + death.Error())
		var next action.Outcome
		next, err = j.do(ctx, func(a *action.Actor) error {
			if err := action.Salvage(a, grave.Dimension, grave.Body.Pos); action.Fatal(err) {
				return err
			} else if err != nil { // Not wrapped, so that the caller hears of it while the items last.
				return fmt.Errorf("%s, but it could not get back there: %w", death.Error(), err)
			}
			return run(a)
		})
		whole.After = cmp.Or(next.After, whole.After)
	}
	report := reportOf(whole)
	if report != nil {
		report.Revivals = deaths
	}
	return j.record(report), err
}

func (j *Job) do(ctx context.Context, run func(*action.Actor) error) (action.Outcome, error) {
	pilot, err := j.bot.ready(ctx)
	if err != nil {
		return action.Outcome{}, err
	}
	return pilot.Do(ctx, action.Task{Run: run, Owner: j.Caller.Name, Permissions: j.bot.fleet.limit(j.Caller.Permissions), Progress: j.Log.Note})
}

func (j *Job) record(report *Report) *Report {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status.Report = j.status.Report.followedBy(report)
	return report
}

// Done is closed when the job has ended and the bot is free.
func (j *Job) Done() <-chan struct{} { return j.done }

// Status returns how the job stands now.
func (j *Job) Status() Status {
	j.mu.Lock()
	defer j.mu.Unlock()
	status := j.status
	if !status.Done {
		status.Elapsed = time.Since(j.started)
	}
	return status
}

// Stop ends the job, which takes at most two ticks, and waits for that.
func (j *Job) Stop() {
	j.cancel(ErrStopped)
	<-j.done
}

// Wait returns the job's final status. If ctx ends first, it stops the job.
func (j *Job) Wait(ctx context.Context) Status {
	select {
	case <-j.done:
	case <-ctx.Done():
		j.Stop()
	}
	return j.Status()
}

func (j *Job) finish(result string, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.bot = nil
	j.status = Status{Done: true, Result: result, Err: err, Elapsed: time.Since(j.started), Report: j.status.Report}
}

// size returns how much text a finished job holds.
func (j *Job) size() int {
	status := j.Status()
	size := len(status.Result)
	if status.Err != nil {
		size += len(status.Err.Error())
	}
	for _, entry := range j.Log.Since(0) {
		size += len(entry.Text)
	}
	return size
}

// jobBook numbers a fleet's jobs and remembers them.
type jobBook struct {
	running sync.WaitGroup

	mu                    sync.Mutex
	jobs                  []*Job
	finished              []*Job
	finishedBytes, lastID int
}

func (b *jobBook) open(job *Job) {
	b.running.Add(1)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastID++
	job.ID = b.lastID
	b.jobs = append(b.jobs, job)
}

func (b *jobBook) close(job *Job) {
	defer b.running.Done()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.jobs = slices.DeleteFunc(b.jobs, func(j *Job) bool { return j == job })
	b.finished, b.finishedBytes = append(b.finished, job), b.finishedBytes+job.size()
	for len(b.finished) > finishedJobsKept || b.finishedBytes > finishedBytesKept && len(b.finished) > 1 {
		b.finishedBytes -= b.finished[0].size()
		b.finished = slices.Delete(b.finished, 0, 1)
	}
}

func (b *jobBook) find(id int) *Job {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, job := range slices.Concat(b.jobs, b.finished) {
		if job.ID == id {
			return job
		}
	}
	return nil
}
