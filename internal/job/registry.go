package job

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// Finished jobs are kept up to this number, and this much text.
const (
	finishedKept      = 200
	finishedBytesKept = 16 << 20
)

// Registry starts jobs, numbers them and remembers the latest. The zero value
// is ready, and it is safe for concurrent use. Whoever starts a job also ends it at shutdown.
type Registry struct {
	// Maintenance is held by whatever reads worlds as a whole, or replaces worlds or jars.
	Maintenance Lock

	mu                    sync.Mutex
	jobs                  map[int]*Job
	finished              []*Job // oldest first
	finishedBytes, lastID int
}

// Start runs a job. It is cancelled when ctx ends, so ctx must outlive the call
// that asks for it. A Spec.ID that is taken is replaced by a new one.
func (r *Registry) Start(ctx context.Context, spec Spec) *Job {
	ctx, cancel := context.WithCancelCause(ctx)
	job := &Job{
		ID: spec.ID, Name: spec.Name, Owner: spec.Owner, Started: time.Now(),
		cancel: cancel, done: make(chan struct{}), forgotten: spec.Forgotten, status: Status{Progress: spec.Progress},
	}
	r.add(job)
	safe.Go(spec.Name, func() {
		defer close(job.done)
		defer cancel(nil)
		var result fmt.Stringer
		err := safe.Call(spec.Name, func() (err error) {
			result, err = spec.Run(ctx, job)
			return err
		})
		job.finish(result, err)
		for _, dropped := range r.retire(job) {
			if dropped.forgotten != nil {
				dropped.forgotten(dropped)
			}
		}
	})
	return job
}

func (r *Registry) add(job *Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.jobs == nil {
		r.jobs = map[int]*Job{}
	}
	for job.ID == 0 || r.jobs[job.ID] != nil {
		r.lastID++
		job.ID = r.lastID
	}
	r.jobs[job.ID] = job
}

// retire files a finished job, and returns those that had to make room.
func (r *Registry) retire(job *Job) (dropped []*Job) {
	size := job.textSize()
	r.mu.Lock()
	defer r.mu.Unlock()
	job.size = size
	r.finished, r.finishedBytes = append(r.finished, job), r.finishedBytes+size
	for len(r.finished) > finishedKept || r.finishedBytes > finishedBytesKept && len(r.finished) > 1 {
		oldest := r.finished[0]
		r.finished, r.finishedBytes = slices.Delete(r.finished, 0, 1), r.finishedBytes-oldest.size
		delete(r.jobs, oldest.ID)
		dropped = append(dropped, oldest)
	}
	return dropped
}

// Find returns the job with that id, or nil if there was none or it is forgotten.
func (r *Registry) Find(id int) *Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.jobs[id]
}

// All returns the running jobs and the finished ones that are kept, oldest first.
func (r *Registry) All() []*Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.jobs), func(a, b *Job) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
	})
}
