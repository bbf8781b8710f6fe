// Package job runs work that outlives the call that began it: a bot's task, a
// backup, or a request that waits for approval. Each has an id, an owner,
// progress, a log and a way to cancel it.
package job

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/brief"
)

// A job's log keeps this many of its latest lines, each cut to this size.
const (
	logLines     = 500
	logLineBytes = 2000
)

// ErrCancelled is the usual cause to pass to Cancel.
var ErrCancelled = errors.New("it was cancelled")

// Spec describes a job to start.
type Spec struct {
	// Name says what kind of job it is, such as "backup".
	Name string
	// Owner names the profile that asked for it. It is empty for mcsteward's own work.
	Owner string
	// ID is zero unless the job must keep a number that it had before a restart.
	ID int
	// Run does the work on a goroutine of its own, and must return soon after
	// ctx ends. Its value, which may be nil, is the job's result.
	Run func(ctx context.Context, job *Job) (fmt.Stringer, error)
	// Progress is how the job stands until Run reports.
	Progress Progress
	// Forgotten, if set, is called once the registry has dropped the finished job.
	Forgotten func(*Job)
}

// Job is one piece of work. Any goroutine may use it.
type Job struct {
	// ID is unique in its registry.
	ID      int
	Name    string
	Owner   string
	Started time.Time

	cancel    context.CancelCauseFunc
	done      chan struct{}
	forgotten func(*Job)
	// size is how many bytes of text the finished job holds. The registry owns it.
	size int

	mu     sync.Mutex
	status Status
	log    []string // Only appended to, so readers may keep a part.
}

// Status is how a job stands.
type Status struct {
	Done     bool
	Progress Progress
	// Result and Err are what Run returned.
	Result  fmt.Stringer
	Err     error
	Elapsed time.Duration
}

// Text returns the result in words, or "" if there is none.
func (s Status) Text() string {
	if s.Result == nil {
		return ""
	}
	return s.Result.String()
}

// Progress is a report on unfinished work.
type Progress struct {
	Message string
	// Done and Total are in the work's own unit; zero means unknown.
	Done, Total float64
}

// Text is a result that is only words.
type Text string

func (t Text) String() string { return string(t) }

// Status returns how the job stands now.
func (j *Job) Status() Status {
	j.mu.Lock()
	defer j.mu.Unlock()
	status := j.status
	if !status.Done {
		status.Elapsed = time.Since(j.Started)
	}
	return status
}

// SetProgress replaces the job's progress.
func (j *Job) SetProgress(progress Progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status.Progress = progress
}

// Note adds a line to the log, and makes it the message of the job's progress.
func (j *Job) Note(line string) {
	line = brief.Text(line, logLineBytes)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.log = append(j.log[max(0, len(j.log)+1-logLines):], line)
	j.status.Progress.Message = line
}

// Log returns the latest lines, oldest first. The caller must not change them.
func (j *Job) Log() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.log[:len(j.log):len(j.log)]
}

// Done is closed when Run has returned and Status is final.
func (j *Job) Done() <-chan struct{} { return j.done }

// Cancel asks the job to end, and does not wait. Run finds cause through context.Cause.
func (j *Job) Cancel(cause error) { j.cancel(cause) }

// Await waits until the job ends, ctx ends or patience runs out, and reports
// whether the job has ended. report, unless nil, hears its progress meanwhile.
func (j *Job) Await(ctx context.Context, patience time.Duration, report func(Progress)) (done bool) {
	const reportEvery = 250 * time.Millisecond
	deadline, beat := time.After(patience), time.Tick(reportEvery)
	for {
		select {
		case <-j.done:
			return true
		case <-beat:
			if report != nil {
				report(j.Status().Progress)
			}
		case <-deadline:
			return j.Status().Done
		case <-ctx.Done():
			return j.Status().Done
		}
	}
}

func (j *Job) finish(result fmt.Stringer, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status = Status{Done: true, Progress: j.status.Progress, Result: result, Err: err, Elapsed: time.Since(j.Started)}
}

func (j *Job) textSize() int {
	status := j.Status()
	size := 0
	if status.Err != nil {
		size = len(status.Err.Error())
	} else {
		size = len(status.Text()) + len(status.Picture())
	}
	for _, line := range j.Log() {
		size += len(line)
	}
	return size
}

// Picture returns the PNG of a result that has one, or nil.
func (s Status) Picture() []byte {
	if result, ok := s.Result.(interface{ PNG() []byte }); ok && s.Err == nil {
		return result.PNG()
	}
	return nil
}
