package backup

import (
	"fmt"
	"sync"

	"github.com/mcsteward/mcsteward/internal/job"
)

// A phase is a part of a job, and the percentages of the whole that it spans.
type phase struct {
	name     string
	from, to float64
}

// progress turns a job's phases and bytes into a percentage that never falls.
type progress struct {
	// job is nil where nobody follows the work.
	job *job.Job

	mu    sync.Mutex
	phase phase
	// done and total are the phase's bytes. total is zero where there is nothing to count.
	done, total int64
}

func (p *progress) start(next phase, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.phase, p.done, p.total = next, 0, total
	p.report()
}

func (p *progress) advance(bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done = min(p.done+bytes, p.total)
	p.report()
}

func (p *progress) report() {
	if p.job == nil {
		return
	}
	message := p.phase.name
	if p.total > 0 {
		message = fmt.Sprintf("%s, %s of %s", message, size(p.done), size(p.total))
	}
	percent := p.phase.from + (p.phase.to-p.phase.from)*float64(p.done)/float64(max(1, p.total))
	p.job.SetProgress(job.Progress{Message: message, Done: max(percent, p.job.Status().Progress.Done), Total: 100})
}
