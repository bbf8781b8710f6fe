package botkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/internal/job"
)

// maxRevivals bounds the deaths that Persist goes on after.
const maxRevivals = 2

// ErrStopped is wrapped by the error of a job that was stopped or replaced.
var ErrStopped = errors.New("stopped")

// Work describes a job to start.
type Work struct {
	// Name says what kind of job it is.
	Name string
	// Replace stops the bot's present job, if the caller controls it, instead of failing with a *BusyError.
	Replace bool
	// Run does the job, on a goroutine of its own, through job.Act. It must
	// return soon after ctx ends. Its text is the job's result.
	Run func(ctx context.Context, job *Job) (string, error)
}

// BusyError refuses a request because the bot has a job.
type BusyError struct {
	Job *Job
	// Foreign says that the caller may not end that job; see Caller.Controls.
	Foreign bool
}

func (e *BusyError) Error() string {
	return fmt.Sprintf("%s is busy with job %d (%s)", e.Job.Bot, e.Job.ID, e.Job.Name)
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

	// entry runs the job, and shows it among the program's other jobs.
	entry *job.Job

	mu     sync.Mutex
	bot    *Bot // Nil once the job is done, so that a kept job holds no world.
	report *Report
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
		death, atDeath := err, whole.After
		j.Note("going back for what it dropped, as " + death.Error())
		var next action.Outcome
		next, err = j.do(ctx, func(a *action.Actor) error {
			if err := travel.RecoverDrops(a, atDeath.Dimension); action.Fatal(err) {
				return err
			} else if err != nil { // Not wrapped, so that the caller hears of it while the items last.
				return fmt.Errorf("%s, but it could not get back there: %w", death.Error(), err)
			}
			return run(a)
		})
		whole.After, whole.Broken = cmp.Or(next.After, whole.After), whole.Broken.Plus(next.Broken)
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
	return pilot.Do(ctx, action.Task{Run: run, Owner: j.Caller.Name, Permissions: j.bot.fleet.limit(j.Caller.Permissions), Progress: j.Note})
}

func (j *Job) record(report *Report) *Report {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.report = j.report.followedBy(report)
	return report
}

// Note adds a line to Log, and makes it the job's progress.
func (j *Job) Note(line string) {
	j.Log.Note(line)
	j.entry.Note(line)
}

// Status returns how the job stands now.
func (j *Job) Status() Status {
	status := j.entry.Status()
	j.mu.Lock()
	defer j.mu.Unlock()
	return Status{Done: status.Done, Result: status.Text(), Err: status.Err, Elapsed: status.Elapsed, Report: j.report}
}

// Done is closed when the job has ended and the bot is free.
func (j *Job) Done() <-chan struct{} { return j.entry.Done() }

// Stop ends the job, which takes two ticks unless it has water or fire to take back, and waits for that.
func (j *Job) Stop() {
	j.entry.Cancel(ErrStopped)
	<-j.Done()
}

// Wait returns the job's final status. If ctx ends first, it stops the job.
func (j *Job) Wait(ctx context.Context) Status {
	select {
	case <-j.Done():
	case <-ctx.Done():
		j.Stop()
	}
	return j.Status()
}
