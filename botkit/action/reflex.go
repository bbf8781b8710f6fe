package action

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Reflex is something that a bot does unasked, in survival and adventure mode.
// It interrupts the bot's task and any reflex that comes later in the list. It
// runs under the permissions of the latest task, and afterwards the bot holds
// what it held before. Bots share a Reflex, so it keeps any state in Kept.
type Reflex struct {
	// Notice returns what to do and the words for it, such as "eating bread", or
	// nil. It runs on the bot's loop every tick, so it must be cheap.
	Notice func(Situation) (react func(*Actor) error, what string)
	// RestTicks is how long the reflex stays quiet after failing, so that the task gets its turn.
	RestTicks int64
	// Forbidden adds to what the latest task was forbidden.
	Forbidden []Ability
	Post      PostRule
	// IdleOnly keeps the reflex from running while there is a task. A new task ends it.
	IdleOnly bool
	// Alert may be nil. An idle bot's loop pauses between packets, unless an Alert returns true.
	Alert func(*client.State) bool
}

// PostRule says what a reflex does about the bot's post, which is the place
// where it stood idle before reflexes moved it.
type PostRule uint8

// The rules.
const (
	// IgnoresPost suits a reflex that leaves a place to which the bot should not return.
	IgnoresPost PostRule = iota
	// LeavesPost notes the post, if the bot is idle and has none yet.
	LeavesPost
	// ReturnsToPost runs only while there is a post, and clears it. A new task ends it.
	ReturnsToPost
)

// Situation is what a reflex decides by.
type Situation struct {
	Senses
	// Busy says that the bot has a task, and Concentrating that the task has called Actor.Concentrate.
	Busy, Concentrating bool
	// IdleTicks is how long the bot has been without a task.
	IdleTicks int64
	// Foe is the entity that the task is fighting, or proto.NoEntity.
	Foe int32
	// Post is where the bot stood idle before reflexes moved it, or nil.
	Post *cube.Vec
	// Support is the pilot's.
	Support *Support
}

// reflexes runs one bot's reflexes. It belongs to the loop.
type reflexes struct {
	list   []Reflex
	active *routine
	// rank is the index of the active one.
	rank       int
	quietUntil []int64
	// post is dropped when the server's count of corrections differs from
	// postCorrections, as it does after a teleport or a respawn.
	post            *cube.Vec
	postCorrections int
	// busyAt is the last tick at which there was a task.
	busyAt int64
	// lastNoted and notedAt keep a reflex that fires again and again from filling the events.
	lastNoted string
	notedAt   int64
}

// steer runs the most urgent reflex, and reports whether it has the body for this tick.
func (r *reflexes) steer(p *Pilot) (input physics.Input, overriding bool) {
	state := &p.client.State
	if p.task != nil {
		r.busyAt = state.Now
	}
	// When one ends the next may begin at once, so that the task does not run in between.
	for range 2 {
		if state.GameMode == client.Survival || state.GameMode == client.Adventure {
			r.watch(p)
		}
		if r.active == nil {
			break
		}
		if r.active.resume() {
			return r.active.Input, true
		}
		r.active = nil
	}
	return input, false
}

// watch begins the first reflex that notices something and is more urgent than the active one.
func (r *reflexes) watch(p *Pilot) {
	if p.client.Corrections != r.postCorrections {
		r.post = nil
	}
	now := Situation{Senses: Senses{State: &p.client.State, Permissions: p.Memory.ReflexPermissions(), memory: p.Memory}, Foe: proto.NoEntity, Post: r.post, Support: &p.Support}
	if p.Limit != nil {
		now.Permissions = p.Limit(now.Permissions)
	}
	if now.IdleTicks = now.Now - r.busyAt; p.task != nil {
		now.Busy, now.Concentrating, now.Foe = true, p.task.concentrating > 0, p.task.foe
	}
	for rank, reflex := range r.list {
		if r.active != nil && rank >= r.rank {
			return
		}
		if now.Now < r.quietUntil[rank] || reflex.Post == ReturnsToPost && r.post == nil || reflex.IdleOnly && now.Busy {
			continue
		}
		if react, what := reflex.Notice(now); react != nil {
			if !now.Busy && r.post == nil && reflex.Post == LeavesPost {
				r.post, r.postCorrections = new(now.Body.Pos), now.Corrections
			}
			r.abort(context.Canceled)
			r.begin(p, rank, what, react)
			if now.Busy {
				p.task.interruptions++
			}
			return
		}
	}
}

func (r *reflexes) alert(state *client.State) bool {
	return slices.ContainsFunc(r.list, func(reflex Reflex) bool { return reflex.Alert != nil && reflex.Alert(state) })
}

// adopt notes that a task has begun. The old post is forgotten.
func (r *reflexes) adopt() {
	r.post = nil
	if r.active != nil && (r.list[r.rank].Post == ReturnsToPost || r.list[r.rank].IdleOnly) {
		r.abort(context.Canceled)
	}
}

func (r *reflexes) begin(p *Pilot, rank int, what string, react func(*Actor) error) {
	if now := p.client.Now; what != r.lastNoted || now-r.notedAt > 600 {
		r.lastNoted, r.notedAt = what, now
		p.client.Events.Note("reflex: " + what)
		if p.task != nil {
			p.task.Progress("paused while the bot is %s", what)
		}
	}
	task := Task{Permissions: p.Memory.ReflexPermissions(), Run: func(a *Actor) error {
		held := a.HeldItem()
		CloseWindow(a)
		if a.UsingItem { // The task may have had a bow drawn or a shield up.
			CancelUse(a)
			EndUse(a)
		}
		err := react(a)
		if _, has := slotWith(a.Senses, held); has && a.ended == nil {
			_ = Hold(a, held) // Whatever needs the item will find out for itself.
		}
		return err
	}}
	if p.Limit != nil {
		task.Permissions = p.Limit(task.Permissions)
	}
	task.Permissions.Forbidden = slices.Concat(task.Permissions.Forbidden, r.list[rank].Forbidden)
	r.rank, r.active = rank, p.newRoutine(context.Background(), task, func(err error) {
		switch {
		case Fatal(err):
		case r.list[rank].Post == ReturnsToPost:
			r.post = nil
		case err != nil:
			r.quietUntil[rank] = p.client.Now + r.list[rank].RestTicks
		}
	})
}

// BindReflexes sets the permissions that the bot's reflexes keep to, until a task brings its own.
func (m *Memory) BindReflexes(permissions Permissions) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.permissions = permissions
}

// ReflexPermissions returns what BindReflexes was last given.
func (m *Memory) ReflexPermissions() Permissions {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.permissions
}

// Note adds a line to the bot's events. It is how a reflex, which has no caller, tells of something.
func (a *Actor) Note(text string) { a.pilot.client.Events.Note(text) }

func (r *reflexes) abort(cause error) {
	if r.active != nil {
		r.active.abort(cause)
		r.active = nil
	}
}
