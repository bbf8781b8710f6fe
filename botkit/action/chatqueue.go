package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const relayTimeout = 10 * time.Second

// line is one message on its way out.
type line struct {
	text, owner string
	command     bool
	// heard is the chat's cursor at the moment of sending.
	heard         int
	done, relayed bool
	err           error
	// dropped alone is set off the loop.
	dropped atomic.Bool
}

// A server adds spamCost for each message, takes off one each of its own ticks,
// and kicks at 200. The bot stays under spamBudget, for when the server lags.
const (
	spamCost   = 20
	spamBudget = 120
)

// chatQueue sends a bot's lines in order. Any goroutine may drop lines; the rest is the loop's.
type chatQueue struct {
	mu    sync.Mutex
	queue []*line

	// relaying is the line that is with Support.Say, which answers on relayed.
	relaying *line
	relayed  chan error
	// spam is an upper bound on the server's count, as of these ticks of bot and server.
	spam             float64
	now, serverTicks int64
}

func (v *chatQueue) enqueue(owner string, lines []*line) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if total := len(v.queue) + len(lines); total > maxQueuedLines {
		return fmt.Errorf("that makes at least %d lines to say, at about one a second; the limit is %d", total, maxQueuedLines)
	}
	for _, l := range lines {
		l.owner = owner
	}
	v.queue = append(v.queue, lines...)
	return nil
}

func (v *chatQueue) drop(unwanted func(*line) bool) (count int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	before := len(v.queue)
	v.queue = slices.DeleteFunc(v.queue, func(l *line) bool {
		l.dropped.Store(unwanted(l))
		return l.dropped.Load()
	})
	return before - len(v.queue)
}

func (v *chatQueue) busy() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return len(v.queue) > 0 || v.relaying != nil
}

func (v *chatQueue) sendNext(p *Pilot) {
	v.mu.Lock()
	defer v.mu.Unlock()
	state := &p.client.State
	v.decaySpam(state)
	if v.relaying != nil {
		select {
		case v.relaying.err = <-v.relayed:
			v.relaying.done, v.relaying = true, nil
		default:
			return
		}
	}
	if len(v.queue) == 0 || !state.Playing || v.spam+spamCost > spamBudget {
		return
	}
	next := v.queue[0]
	v.queue, v.spam, next.heard = v.queue[1:], v.spam+spamCost, p.client.Chat.Cursor()
	switch next.done = true; {
	case next.command:
		p.client.Send(&proto.ChatCommand{Command: next.text})
	case !state.SignedChatOnly:
		p.client.Send(&proto.Chat{Message: next.text, Time: time.Now().UnixMilli()})
	case p.Say == nil:
		next.err = errors.New("this server takes only signed chat, which a bot cannot send; set enforce-secure-profile=false")
	default:
		v.relay(p, next)
	}
}

// decaySpam goes by the server's ticks, which may be far slower than the bot's.
func (v *chatQueue) decaySpam(state *client.State) {
	passed := state.ServerTicks - v.serverTicks
	if state.ServerTicks == 0 { // This server does not tell its time.
		passed = state.Now - v.now
	}
	v.now, v.serverTicks = state.Now, state.ServerTicks
	v.spam = max(0, v.spam-0.9*float64(passed))
}

func (v *chatQueue) relay(p *Pilot, next *line) {
	relayed := make(chan error, 1)
	next.done, next.relayed, v.relaying, v.relayed = false, true, next, relayed
	safe.Go("relaying chat", func() {
		ctx, cancel := context.WithTimeout(context.Background(), relayTimeout)
		defer cancel()
		relayed <- safe.Call("relaying chat", func() error { return p.Say(ctx, next.text) })
	})
}
