package action

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// reflex is something that a bot does unasked, with or without a job.
type reflex struct {
	// notice returns what to do, and what to call it, or nil. It runs every tick, so it must be cheap.
	notice func(s Senses, task *Actor) (react func(*Actor) error, what string)
	// rest is the ticks for which the reflex stays quiet after failing, so that a job gets its turn.
	rest int64
}

// homing is the rank of walking back afterwards, which is the least urgent.
const homing = 4

// allReflexes is in order of urgency. An earlier one breaks into a later one.
func allReflexes() [homing]reflex {
	return [...]reflex{{noticeDanger, 20}, {noticeThreat, 60}, {noticeFoe, 200}, {noticeHunger, 200}}
}

// reflexes runs one bot's reflexes. It belongs to the loop.
type reflexes struct {
	// permissions are those of the latest job, whose limits a reflex keeps to.
	permissions Permissions
	active      *routine
	// rank is the index of the active one.
	rank       int
	quietUntil [homing]int64
	// post is where an idle bot stood before a monster drew or drove it off, as
	// of so many corrections: a teleport or a respawn is a new start.
	post            *cube.Vec
	postCorrections int
	// lastNoted and notedAt keep a reflex that fires again and again from filling the events.
	lastNoted string
	notedAt   int64
}

// steer runs the most urgent reflex, and reports whether it has the body for this tick.
func (r *reflexes) steer(p *Pilot) (input physics.Input, overriding bool) {
	state := &p.client.State
	if state.GameMode == client.Survival || state.GameMode == client.Adventure {
		r.watch(p)
	}
	if r.active == nil {
		return input, false
	}
	if !r.active.resume() {
		r.active = nil
		return input, false
	}
	return r.active.Input, true
}

func (r *reflexes) watch(p *Pilot) {
	var task *Actor
	if p.task != nil {
		task = p.task.Actor
	}
	senses := Senses{State: &p.client.State, Permissions: r.permissions, memory: p.Memory}
	if senses.Corrections != r.postCorrections {
		r.post = nil
	}
	for rank, reflex := range allReflexes() {
		if r.active != nil && rank >= r.rank {
			return
		}
		if senses.Now < r.quietUntil[rank] {
			continue
		}
		if react, what := reflex.notice(senses, task); react != nil {
			if task == nil && r.post == nil && rank > 0 {
				r.post, r.postCorrections = new(senses.Body.Pos), senses.Corrections
			}
			r.abort(context.Canceled)
			r.begin(p, rank, what, react)
			if task != nil {
				task.interruptions++
			}
			return
		}
	}
	if r.post != nil && r.active == nil {
		if react := returnTo(senses, *r.post); react != nil {
			r.begin(p, homing, "walking back to where it had been", react)
		}
	}
}

// adopt notes that a job has begun, whose limits and whereabouts count from now on.
func (r *reflexes) adopt(permissions Permissions) {
	r.permissions, r.post = permissions, nil
	if r.rank == homing {
		r.abort(context.Canceled)
	}
}

func (r *reflexes) begin(p *Pilot, rank int, what string, react func(*Actor) error) {
	if now := p.client.Now; what != r.lastNoted || now-r.notedAt > 600 {
		r.lastNoted, r.notedAt = what, now
		p.client.Events.Note("reflex: " + what)
	}
	task := Task{Permissions: r.permissions, Run: func(a *Actor) error {
		held := a.heldItem()
		CloseWindow(a)
		err := react(a)
		if _, has := a.slotWith(held); has && a.ended == nil {
			_ = Hold(a, held) // Whatever needs the item will find out for itself.
		}
		return err
	}}
	if p.Limit != nil {
		task.Permissions = p.Limit(task.Permissions)
	}
	task.Permissions.Forbidden = append(slices.Clip(r.permissions.Forbidden), Placing)
	r.rank, r.active = rank, p.newRoutine(context.Background(), task, func(err error) {
		switch {
		case Fatal(err):
		case rank == homing:
			r.post = nil
		case err != nil:
			r.quietUntil[rank] = p.client.Now + allReflexes()[rank].rest
		}
	})
}

func (r *reflexes) abort(cause error) {
	if r.active != nil {
		r.active.abort(cause)
		r.active = nil
	}
}

// idleInput keeps a bot that has nothing to do afloat, and on its ladder.
func idleInput(state *client.State) physics.Input {
	body := &state.Body
	if body.Flying || state.Vehicle != proto.NoEntity {
		return physics.Input{}
	}
	return physics.Input{
		Jump:  body.EyesInWater || body.InWater && !body.OnGround,
		Sneak: body.Climbing && !body.OnGround && !body.InWater,
	}
}
