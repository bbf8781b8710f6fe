package action

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Task is an action with the rights it runs under.
type Task struct {
	Run func(*Actor) error
	// Owner names whoever asked for it.
	Owner       string
	Permissions Permissions
	// Progress may be nil. It is called on the bot's loop and must not block.
	Progress func(message string)
	// Aside marks a task that needs neither legs nor hands, such as chatting.
	// It runs beside the others, and its Input is ignored.
	Aside bool
}

// Support is what a Pilot needs from outside its connection.
type Support struct {
	Workers *Workers
	// Memory may be shared by one bot's successive connections.
	Memory *Memory
	// Claims is shared by the bots of a server. It may be nil.
	Claims *Claims
	// Reflexes are in order of urgency.
	Reflexes []Reflex
	// Limit, if set, adds to the permissions of a reflex what binds everyone.
	Limit func(Permissions) Permissions
	// IdleAwake, if set, counts the bots of this program that are awake in the overworld and have no job.
	IdleAwake func() int
	// StepOut, if set, ends the connection for long enough that the other players can skip the night.
	StepOut func()
	// Say, if set, delivers chat where the server takes only signed messages.
	Say func(ctx context.Context, text string) error
	// ExplainRefusal, if set, may name the reason why the server refused a change at pos.
	ExplainRefusal func(dimension string, pos, spawn cube.Pos) string
}

// Outcome is what a task did, whether it succeeded or not.
type Outcome struct {
	// Carried counts the bot's items, by name, just before it. A whole snapshot would hold on to old land and entities.
	Carried map[string]int
	// After is the bot just after it, or nil if it never began.
	After *client.State
	// Broken includes what reflexes broke meanwhile.
	Broken Breakage
}

// Pilot steers one connection: it runs the tasks that it is given, and the
// reflexes that override them. Senses, Do and Hush may be called from any
// goroutine; the other methods are for the client's loop.
type Pilot struct {
	Support
	client *client.Client

	chat chatQueue

	mu      sync.Mutex
	arrived []order
	closed  error

	// The rest belongs to the loop.
	task      *routine
	aside     []*routine
	reflexes  reflexes
	cooldowns cooldowns
	// staring says that the bot looked at an enderman's eyes in the last tick.
	staring bool
	// place and inPortal are as they were in the last tick.
	place    memory.Place
	inPortal bool
	// carried is the inventory in each of the last ticks.
	carried []inventory.Inventory
}

// order is a task on its way to the loop.
type order struct {
	Task
	ctx  context.Context
	done func(Outcome, error)
}

// NewPilot returns a pilot to pass to c.Run.
func NewPilot(c *client.Client, support Support) *Pilot {
	p := &Pilot{Support: support, client: c, reflexes: reflexes{list: support.Reflexes, quietUntil: make([]int64, len(support.Reflexes))}}
	if p.Claims != nil {
		p.Claims.join(p)
	}
	return p
}

// Senses returns the latest snapshot, as a caller with those permissions may see it. It never waits.
func (p *Pilot) Senses(permissions Permissions) Senses {
	return Senses{State: p.client.Snapshot(), Permissions: permissions, memory: p.Memory}
}

// Do runs the task and waits for it. When ctx ends, the action's next Tick
// fails with the cause. Only one task that is not Aside may run at a time.
func (p *Pilot) Do(ctx context.Context, task Task) (outcome Outcome, err error) {
	done := make(chan struct{})
	p.mu.Lock()
	if p.closed != nil {
		defer p.mu.Unlock()
		return Outcome{}, p.closed
	}
	p.arrived = append(p.arrived, order{task, ctx, func(o Outcome, failure error) {
		outcome, err = o, failure
		close(done)
	}})
	p.mu.Unlock()
	p.client.Wake()
	<-done
	return outcome, err
}

// Hush drops the owner's lines of chat that wait their turn, or for "" everyone's, and returns how many.
func (p *Pilot) Hush(owner string) int {
	return p.chat.drop(func(l *line) bool { return owner == "" || l.owner == owner })
}

// Steer gives every action its turn, and returns the keys for this tick.
func (p *Pilot) Steer() (input physics.Input, busy bool) {
	p.noteWhereabouts()
	p.admit()
	p.aside = slices.DeleteFunc(p.aside, func(r *routine) bool { return !r.resume() })
	p.chat.sendNext(p)
	input, overridden := physics.Input{}, !p.client.Playing
	if !overridden {
		input, overridden = p.reflexes.steer(p)
		// A reflex moves on foot, so its keys must not steer a vehicle.
		input.Jump = input.Jump || p.client.Vehicle != proto.NoEntity && (input.Forward || input.Back || input.Left || input.Right)
	}
	mayRun := !overridden && !p.client.Loading
	if p.task != nil && (mayRun || p.task.ctx.Err() != nil) && !p.task.resume() {
		p.task = nil
	}
	if p.task != nil && mayRun {
		input = p.task.Input
	} else if !overridden {
		input = idleInput(&p.client.State)
	}
	p.avertGaze()
	return p.keepOutOfComingBlocks(input), p.staring || overridden || p.task != nil || len(p.aside) > 0 || p.chat.busy() || p.reflexes.alert(&p.client.State)
}

func (p *Pilot) admit() {
	p.mu.Lock()
	arrived := p.arrived
	p.arrived = nil
	p.mu.Unlock()
	for _, o := range arrived {
		if !o.Aside && p.task != nil {
			o.done(Outcome{}, errors.New("the bot is already doing something"))
			continue
		}
		carried := p.client.Publish().Inventory.Counts()
		var r *routine
		r = p.newRoutine(o.ctx, o.Task, func(err error) { o.done(Outcome{carried, p.client.Publish(), r.broken}, err) })
		if o.Aside {
			p.aside = append(p.aside, r)
		} else {
			p.task = r
			p.Memory.BindReflexes(o.Permissions)
			p.reflexes.adopt()
		}
	}
}

// Interrupt ends what the body is doing, because the bot died or left its world.
func (p *Pilot) Interrupt(cause error) {
	if death, died := errors.AsType[*client.Death](cause); died {
		p.noteDeath(death)
	}
	p.reflexes.abort(cause)
	if _, crossed := errors.AsType[*client.Crossing](cause); p.task != nil && (!crossed || !p.task.crossing) {
		p.task.abort(cause)
		p.task = nil
	}
}

// Close fails every task, now and later, because the connection has ended.
func (p *Pilot) Close(cause error) {
	p.mu.Lock()
	p.closed = cause
	p.mu.Unlock()
	if p.Claims != nil {
		p.Claims.leave(p)
	}
	p.admit()
	p.Interrupt(cause)
	for _, r := range p.aside {
		r.abort(cause)
	}
	p.aside = nil
}

// Closed reports whether the connection has ended.
func (p *Pilot) Closed() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.closed != nil
}
