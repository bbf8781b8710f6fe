package approval

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/mcp/audit"
)

// MaxWaiting is the most requests that one token may have waiting.
const MaxWaiting = 20

// MaxDetailBytes is more than an owner can check.
const MaxDetailBytes = 512 << 10

// ErrShutDown, as the cause of a Requester's end, keeps its requests for the next start.
var ErrShutDown = errors.New("mcsteward is shutting down")

// The ways in which a request ends.
const (
	approved  = "approved"
	denied    = "denied"
	lapsed    = "lapsed"
	withdrawn = "withdrawn"
	// interrupted follows approved if mcsteward ended before the call did.
	interrupted = "interrupted"
)

// Requester is the holder of the token that asked.
type Requester interface {
	// Context ends when the token is no longer valid.
	Context() context.Context
	// RunApproved makes the request's call again, with its digests approved.
	RunApproved(ctx context.Context, request Request, report func(job.Progress)) (fmt.Stringer, error)
}

// Config is what a Queue works with. Events and Audit may be nil.
type Config struct {
	// Dir keeps the waiting requests. It must be private, since they hold whole arguments.
	Dir    string
	Jobs   *job.Registry
	Events *event.Stream
	Audit  *audit.Log
	// Announce prints a text on the owner's consoles.
	Announce func(text string)
}

// Queue holds the waiting requests. Each is a job, which goes on to run the
// call once that is approved. It is safe for concurrent use.
type Queue struct {
	config Config
	store  store

	mu      sync.Mutex
	waiting []*entry // oldest first
}

type entry struct {
	Request
	job *job.Job
	// answer takes nil for an approval, or else why the call will not run.
	answer chan error
	// shown is set once the owner has had all of the request before them.
	shown bool
	// stored is set if the request has a file.
	stored bool
}

// NewQueue returns an empty queue. Resume brings back what waited before a restart.
func NewQueue(config Config) *Queue { return &Queue{config: config, store: store(config.Dir)} }

// Resume takes up the stored requests. find returns nil if a request's token is gone.
func (q *Queue) Resume(find func(Request) Requester) {
	q.mu.Lock()
	defer q.mu.Unlock()
	stored := q.store.load()
	for _, request := range stored[running] {
		q.reportInterrupted(request)
	}
	sorting.Sort(stored[waiting], func(a, b Request) int { return a.Created.Compare(b.Created) })
	for _, request := range stored[waiting] {
		if requester := find(request); requester != nil && request.left() > 0 {
			q.start(request, requester, true)
			continue
		}
		_ = q.store.remove(request.ID, waiting) // If it stays, it lapses again at the next start.
		q.record(request, lapsed)
	}
}

var errInterrupted = errors.New("it was approved, but mcsteward ended while the call ran, so it may have been done in whole, in part or not at all. " +
	"The call is not made again; check what it was to change before asking anew")

// reportInterrupted tells the owner, the audit log and whoever follows the request's job.
func (q *Queue) reportInterrupted(request Request) {
	q.config.Announce(fmt.Sprintf("Request %d, from %s, to %s: %v.", request.ID, printable.Line(request.Profile), printable.Line(request.Action), errInterrupted))
	q.record(request, interrupted)
	<-q.config.Jobs.Start(context.Background(), job.Spec{
		ID: request.ID, Name: request.Tool, Owner: request.Profile,
		Run: func(context.Context, *job.Job) (fmt.Stringer, error) { return nil, errInterrupted },
	}).Done()
	_ = q.store.remove(request.ID, running) // If it stays, the next start says so again.
}

// File adds a request and returns its id. One that is waiting already keeps the id that it has.
func (q *Queue) File(request Request, requester Requester) (id int, err error) {
	if len(request.Detail) > MaxDetailBytes {
		return 0, fmt.Errorf("this needs the owner's approval, but is over %d KiB, which is too much to check; ask for it in parts", MaxDetailBytes>>10)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	own := 0
	for _, other := range q.waiting {
		if other.Fingerprint != request.Fingerprint {
			continue
		}
		if own++; other.Tool == request.Tool && slices.Equal(other.Digests, request.Digests) {
			return other.ID, nil
		}
	}
	if own >= MaxWaiting {
		return 0, ErrFull
	}
	// Rounding drops the monotonic reading, so that time which the host spends asleep counts.
	request.Created = time.Now().Round(0)
	for request.ID == 0 || q.config.Jobs.Find(request.ID) != nil {
		request.ID = 100_000 + rand.IntN(900_000)
	}
	unsaved := q.store.save(request)
	if unsaved != nil {
		// On a full disk the owner needs the tools most.
		slog.Warn("a request for approval will not survive a restart", "error", unsaved)
	}
	q.start(request, requester, unsaved == nil)
	q.config.Events.Publish(event.ApprovalWanted{ID: request.ID, Profile: request.Profile, Action: printable.Line(request.Action)})
	return request.ID, nil
}

// ErrFull refuses a request because its token has MaxWaiting already.
var ErrFull = fmt.Errorf("this needs the owner's approval, but this token has %d requests waiting already", MaxWaiting)

// start needs q.mu.
func (q *Queue) start(request Request, requester Requester, stored bool) {
	preview, whole := request.Preview()
	e := &entry{Request: request, answer: make(chan error, 1), shown: whole, stored: stored}
	q.waiting = append(q.waiting, e)
	e.job = q.config.Jobs.Start(requester.Context(), job.Spec{
		ID: request.ID, Name: request.Tool, Owner: request.Profile,
		Run: func(ctx context.Context, j *job.Job) (result fmt.Stringer, err error) {
			defer func() {
				// The next start reports a call that the shutdown cut short, as it does after a kill.
				if err == nil || !errors.Is(context.Cause(ctx), ErrShutDown) {
					_ = q.store.remove(request.ID, running) // If it stays, the next start doubts that the call ended.
				}
			}()
			if err := q.await(ctx, e); err != nil {
				return nil, err
			}
			j.SetProgress(job.Progress{Message: "approved, and running"})
			return requester.RunApproved(ctx, request, j.SetProgress)
		},
		Progress: job.Progress{Message: fmt.Sprintf("it waits for the owner's approval (mcsteward approve %d)", request.ID)},
	})
	q.config.Announce(fmt.Sprintf("%s\nType \"mcp approve %d\" or \"mcp deny %[2]d\" here, or run: mcsteward approve %[2]d", preview, request.ID))
}

// await returns nil once the request is approved.
func (q *Queue) await(ctx context.Context, e *entry) error {
	for {
		select {
		case answer := <-e.answer:
			return answer
		case <-time.After(min(e.left(), time.Minute)):
			if e.left() > 0 {
				continue
			}
			_, _ = q.end(e.ID, lapsed, errTooOld) // This fails only if an answer has ended the request first.
		case <-ctx.Done():
			switch cause := context.Cause(ctx); {
			case errors.Is(cause, ErrShutDown):
				return cause
			case errors.Is(cause, job.ErrCancelled):
				_, _ = q.end(e.ID, withdrawn, errors.New("the request was withdrawn, and nothing was done"))
			default:
				_, _ = q.end(e.ID, lapsed, fmt.Errorf("the request lapsed, and nothing was done: %w", cause))
			}
			if answer := <-e.answer; answer != nil {
				return answer
			}
			return context.Cause(ctx)
		}
	}
}

var errTooOld = fmt.Errorf("the request lapsed, as the owner did not answer within %.0f minutes; nothing was done", Lifetime.Minutes())

// end takes a request out of the queue, once, and gives its job the answer.
func (q *Queue) end(id int, verdict string, answer error) (*job.Job, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, err := q.find(id)
	if err != nil {
		return nil, err
	}
	if e.left() <= 0 {
		verdict, answer = lapsed, errTooOld
	}
	switch {
	case !e.stored:
	case answer == nil:
		if err := q.store.markRunning(id); err != nil {
			return nil, fmt.Errorf("nothing was done, and request %d still waits, since it cannot be marked as used: %w. "+
				"Make that folder writable and approve it again, or deny it and have the call made anew", id, err)
		}
	default:
		if err := q.store.remove(id, waiting); err != nil {
			slog.Warn("a request that has ended may ask for an answer again after a restart", "request", id, "error", err)
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(other *entry) bool { return other == e })
	q.record(e.Request, verdict)
	e.answer <- answer
	return e.job, nil
}

func (q *Queue) record(request Request, verdict string) {
	q.config.Audit.Approval(request.Profile, request.Tool, request.ID, audit.Outcome(verdict))
	q.config.Events.Publish(event.ApprovalEnded{ID: request.ID, Verdict: verdict})
}

// find needs q.mu.
func (q *Queue) find(id int) (*entry, error) {
	for _, e := range q.waiting {
		if e.ID == id {
			return e, nil
		}
	}
	return nil, fmt.Errorf("no request %d is waiting; it may have been answered, withdrawn or have lapsed", id)
}

// Waiting returns the requests, oldest first.
func (q *Queue) Waiting() []Request {
	q.mu.Lock()
	defer q.mu.Unlock()
	requests := make([]Request, len(q.waiting))
	for i, e := range q.waiting {
		requests[i] = e.Request
	}
	return requests
}

// Find returns a waiting request.
func (q *Queue) Find(id int) (Request, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, err := q.find(id)
	if err != nil {
		return Request{}, err
	}
	return e.Request, nil
}

// Job returns the job of a request, waiting or not, or nil.
func (q *Queue) Job(id int) *job.Job { return q.config.Jobs.Find(id) }

// Show is Find for a request whose whole text is about to be put before the owner.
func (q *Queue) Show(id int) (Request, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e, err := q.find(id)
	if err != nil {
		return Request{}, err
	}
	e.shown = true
	return e.Request, nil
}

// ErrNotShown refuses the approval of a request that the owner has seen only in part. Show mends that.
var ErrNotShown = errors.New("the request has not been shown whole yet")

// Approve lets a request's call run, and returns its job.
func (q *Queue) Approve(id int) (*job.Job, error) {
	q.mu.Lock()
	e, err := q.find(id)
	if err == nil && !e.shown {
		err = ErrNotShown
	}
	q.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return q.end(id, approved, nil)
}

// Deny ends a request without running it.
func (q *Queue) Deny(id int) error {
	_, err := q.end(id, denied, errors.New("the owner denied the request, and nothing was done"))
	return err
}
