package schedule

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// MaxPerToken is the most entries that one token may have.
const MaxPerToken = 50

// Config is what a Scheduler works with.
type Config struct {
	// Path is the file that keeps the entries across restarts. It must be private, since it holds whole arguments.
	Path   string
	Events *event.Stream
	// AwaitServer, if set, returns once the server is no longer starting. A run that is made up for waits for it.
	AwaitServer func(context.Context)
}

// Scheduler holds the entries and runs them. It is safe for concurrent use.
type Scheduler struct {
	config  Config
	changed chan struct{}

	mu         sync.Mutex
	dispatcher *dispatch.Dispatcher
	// owner makes the calls of config.yml's entries.
	owner   *dispatch.Caller
	zone    string
	records []*record
	// unsaved is set while saving fails, so that this is logged once and not at every run.
	unsaved bool
}

// Open reads what was stored. Call Configure next, then Run.
func Open(config Config) *Scheduler {
	return &Scheduler{config: config, changed: make(chan struct{}, 1), records: load(config.Path)}
}

// Owned is config.yml's part of the schedule.
type Owned struct {
	// Entries must be valid, and run under Rules with no need for approval.
	Entries []Entry
	Rules   *access.Profile
	// Timezone is the default for all entries. Empty means the host's.
	Timezone string
}

// Configure replaces the entries of config.yml. One that is unchanged keeps its past, and any run under way.
func (s *Scheduler) Configure(dispatcher *dispatch.Dispatcher, owned Owned) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dispatcher, s.owner = dispatcher, dispatcher.OwnerUnder(owned.Rules)
	former := s.records
	var next []*record
	for _, entry := range owned.Entries {
		kept := slices.IndexFunc(former, func(r *record) bool { return r.Profile == "" && r.same(entry) })
		if kept >= 0 {
			next = append(next, former[kept])
		} else {
			next = append(next, &record{Entry: entry, Handled: time.Now()})
		}
	}
	for _, r := range former {
		if r.Profile != "" {
			next = append(next, r)
		}
	}
	for _, r := range next {
		if r.times.zone != nil && r.Timezone == "" && s.zone != owned.Timezone {
			r.Handled = time.Now() // What is past in the new zone was not missed.
		}
		r.times, _ = parseTimes(r.At, cmp.Or(r.Timezone, owned.Timezone)) // Both have been checked.
	}
	if s.zone = owned.Timezone; !slices.Equal(former, next) {
		s.install(next)
		s.saveOrLog()
	}
	s.Recheck()
}

func (r *record) same(e Entry) bool {
	return r.Name == e.Name && r.At == e.At && r.Timezone == e.Timezone && r.Tool == e.Tool && r.CatchUp == e.CatchUp && bytes.Equal(r.Args, e.Args)
}

// Recheck has the scheduler look at its entries and their tokens again. It never waits.
func (s *Scheduler) Recheck() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// List returns every entry, those of config.yml first.
func (s *Scheduler) List() []Standing {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dropOrphans()
	list := make([]Standing, len(s.records))
	for i, r := range s.records {
		list[i] = r.standing()
	}
	return list
}

func (r *record) standing() Standing {
	return Standing{Entry: r.Entry, Profile: r.Profile, Next: r.times.next(r.Handled), Running: r.cancel != nil, Last: r.Last}
}

// Set adds an entry that runs with the token whose profile this is, or replaces the one of that name.
func (s *Scheduler) Set(profile *access.Profile, entry Entry) (Standing, error) {
	if err := entry.Validate(); err != nil {
		return Standing{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	caller := s.dispatcher.HolderOf(profile)
	if caller == nil {
		return Standing{}, tool.Refused(errors.New("only the holder of a token in force can make an entry; the owner's own go under schedule in config.yml"))
	}
	if err := caller.Check(entry.Tool, entry.Args); err != nil {
		return Standing{}, fmt.Errorf("nothing was scheduled: %w", err)
	}
	added := &record{Entry: entry, Profile: caller.Name, Fingerprint: caller.Fingerprint, Handled: time.Now()}
	added.times, _ = parseTimes(entry.At, cmp.Or(entry.Timezone, s.zone)) // Both have been checked.
	if added.times.next(added.Handled).IsZero() {
		return Standing{}, fmt.Errorf("%s has passed; it is now %s", entry.At, time.Now().In(added.times.zone).Format(dateLayout+" MST"))
	}
	rest, err := s.without(profile, entry.Name)
	if err != nil {
		return Standing{}, err
	}
	if own := slices.DeleteFunc(slices.Clone(rest), func(r *record) bool { return r.Profile != caller.Name }); len(own) >= MaxPerToken {
		return Standing{}, tool.Refused(fmt.Errorf("this profile has %d entries, which is the limit; remove one first", MaxPerToken))
	}
	return added.standing(), s.commit(append(rest, added))
}

// Remove deletes an entry that the profile controls, and ends any run of it.
func (s *Scheduler) Remove(profile *access.Profile, name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	rest, err := s.without(profile, name)
	if err != nil {
		return err
	}
	if len(rest) == len(s.records) {
		var names []string
		for _, r := range rest {
			names = append(names, r.Name)
		}
		return fmt.Errorf("no entry is called %.40q%s", name, suggest.Hint(name, names))
	}
	return s.commit(rest)
}

// The methods below need s.mu.

// without returns the records but for a token's entry of that name, which the profile must control.
func (s *Scheduler) without(profile *access.Profile, name string) ([]*record, error) {
	s.dropOrphans()
	// Tokens' entries come last, and one may have a name that the owner has since used too.
	for i, r := range slices.Backward(s.records) {
		switch {
		case !strings.EqualFold(r.Name, name):
		case r.Profile == "":
			return nil, tool.Refused(fmt.Errorf("the entry %q is in config.yml, where only the owner can change it", r.Name))
		case !profile.Controls(r.Profile):
			return nil, tool.Refused(fmt.Errorf("the entry %q belongs to the profile %s", r.Name, r.Profile))
		default:
			return slices.Delete(slices.Clone(s.records), i, i+1), nil
		}
	}
	return slices.Clone(s.records), nil
}

// commit changes nothing unless the change can be stored.
func (s *Scheduler) commit(next []*record) error {
	if err := save(s.config.Path, next); err != nil {
		return err
	}
	s.install(next)
	s.Recheck()
	return nil
}

func (s *Scheduler) install(next []*record) {
	for _, r := range s.records {
		if r.cancel != nil && !slices.Contains(next, r) {
			r.cancel()
		}
	}
	s.records = next
}

func (s *Scheduler) saveOrLog() {
	err := save(s.config.Path, s.records)
	if err != nil && !s.unsaved {
		slog.Error(err.Error() + ". Its entries still run, but the latest run of each may be repeated after a restart")
	}
	s.unsaved = err != nil
}

// callerOf returns nil if the entry's token is gone.
func (s *Scheduler) callerOf(r *record) *dispatch.Caller {
	if r.Profile == "" {
		return s.owner
	}
	if caller := s.dispatcher.Caller(r.Fingerprint); caller != nil && caller.Name == r.Profile {
		return caller
	}
	return nil
}

func (s *Scheduler) dropOrphans() {
	kept := slices.DeleteFunc(slices.Clone(s.records), func(r *record) bool {
		orphan := s.callerOf(r) == nil
		if orphan {
			slog.Info("a scheduled entry was removed, since its token is gone", "entry", r.Name, "profile", r.Profile)
		}
		return orphan
	})
	if len(kept) < len(s.records) {
		s.install(kept)
		s.saveOrLog()
	}
}
