package backup

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Job is one backup or restore. It runs on when its caller stops waiting, until it ends or is cancelled.
type Job struct {
	what   string
	cancel context.CancelCauseFunc
	// done is closed once summary, err and ended are set.
	done    chan struct{}
	summary string
	err     error
	ended   time.Time

	mu       sync.Mutex
	progress Progress
}

// Progress is how far a job has come.
type Progress struct {
	phase
	// done and total are the phase's bytes. total is zero where there is nothing to count.
	done, total int64
}

// A phase is a part of a job, and the percentages of the whole that it spans.
type phase struct {
	name     string
	from, to float64
}

// Percent never falls during a job.
func (p Progress) Percent() float64 {
	return p.from + (p.to-p.from)*float64(min(p.done, p.total))/float64(max(1, p.total))
}

func (p Progress) String() string {
	if p.total == 0 {
		return p.name
	}
	return fmt.Sprintf("%s, %s of %s", p.name, size(min(p.done, p.total)), size(p.total))
}

// Done is closed when the job has ended and cleaned up.
func (j *Job) Done() <-chan struct{} { return j.done }

// Result waits for the job to end, and returns what it did in words.
func (j *Job) Result() (string, error) {
	<-j.done
	return j.summary, j.err
}

// Cancel asks the job to end early, leaving everything as it was.
func (j *Job) Cancel() { j.cancel(errCancelled) }

// Progress returns how far the job has come.
func (j *Job) Progress() Progress {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.progress
}

// String says how the job stands or how it ended.
func (j *Job) String() string {
	switch {
	case !j.hasEnded():
		return fmt.Sprintf("A %s is under way: %s.", j.what, j.Progress())
	case j.err != nil:
		return fmt.Sprintf("The last %s failed at %s: %v", j.what, j.ended.Format(time.DateTime), j.err)
	}
	return fmt.Sprintf("The last %s ended at %s. %s", j.what, j.ended.Format(time.DateTime), j.summary)
}

func (j *Job) hasEnded() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *Job) start(next phase, total int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress = Progress{phase: next, total: total}
}

func (j *Job) advance(bytes int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.progress.done += bytes
}
