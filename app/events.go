package app

import (
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
)

// publishEvents turns the changes of the server's state and players into events, until the instance closes.
func (in *Instance) publishEvents() {
	safe.Go("publishing the server's state", in.publishStates)
	safe.Go("publishing joins and leaves", func() { in.parts.Players.Watch(in.ctx, in.publishPlayer) })
}

func (in *Instance) publishPlayer(who players.Identity, joined bool) {
	player := event.Player{Name: who.Name}
	if who.UUID != uuid.Nil {
		player.UUID = who.UUID.String()
	}
	if joined {
		in.events.Publish(event.Joined{Player: player})
	} else {
		in.events.Publish(event.Left{Player: player})
	}
}

func (in *Instance) publishStates() {
	var before wrapper.Status
	for {
		changed, now := in.server.Changed(), in.server.Status()
		if exit := now.LastExit; exit != before.LastExit && exit != nil && exit.Cause.Clean() {
			in.events.Publish(event.Stopped{How: exit.String()})
		} else if exit != before.LastExit && exit != nil {
			in.events.Publish(event.Crashed{How: exit.String(), WillRestart: !now.State.Down() || !now.NextStart.IsZero()})
		}
		if now.State == wrapper.Running && (before.State != wrapper.Running || now.LastExit != before.LastExit) {
			in.events.Publish(event.Started{})
		}
		before = now
		select {
		case <-changed:
		case <-in.ctx.Done():
			return
		}
	}
}
