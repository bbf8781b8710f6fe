package action

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// useWatch compares the bot's world with what it was before a right click. A
// server confirms no such click, so only a change shows that it worked.
type useWatch struct {
	*Actor
	before Senses
	blocks []cube.Pos
	heard  int
}

func (a *Actor) watchUse(blocks ...cube.Pos) *useWatch {
	return &useWatch{Actor: a, before: a.Frozen(), blocks: blocks, heard: a.pilot.client.Chat.Cursor()}
}

// judge waits for the request with that sequence number, unless it is 0, and reports on using what.
func (w *useWatch) judge(sequence int, what string) (Used, error) {
	defer CloseWindow(w.Actor)
	worked, err := w.awaitVerdict(sequence, effectTicks, func() bool { return len(w.effects()) > 0 })
	if err != nil {
		return Used{}, err
	}
	effects, said := w.effects(), w.serverSaid(w.heard)
	if len(said) > 0 {
		effects = append(effects, fmt.Sprintf("the server said %.200q", strings.Join(said, " ")))
	}
	if worked {
		return Used{effects}, nil
	}
	if explain := w.pilot.ExplainRefusal; explain != nil && len(w.blocks) > 0 {
		effects = append(effects, explain(w.Dimension, w.blocks[0], w.Spawn))
	}
	effects = slices.DeleteFunc(effects, func(effect string) bool { return effect == "" })
	return Used{}, errors.New(strings.Join(append([]string{"using " + what + " changed nothing that the bot can tell"}, effects...), "; "))
}

func (w *useWatch) effects() (effects []string) {
	for _, pos := range w.blocks {
		if now := w.World.Block(pos); now != w.before.World.Block(pos) {
			effects = append(effects, fmt.Sprintf("%v is now %s", pos, w.Data.Describe(now)))
		}
	}
	if w.windowID() != proto.PlayerWindow && w.windowID() != w.before.windowID() {
		effects = append(effects, "it opened a window, which the bot closed again (transfer_items, craft_item and smelt_item work with those)")
	}
	if w.Sleeping && !w.before.Sleeping {
		effects = append(effects, "the bot is asleep until morning, or until it is told to move")
	}
	if w.Vehicle != w.before.Vehicle {
		effects = append(effects, "the bot is riding it until it is told to move")
	}
	held, was := w.Inventory.Held(), w.before.Inventory.Held()
	spent := !was.Empty() && (held.Item != was.Item || held.Count < was.Count || held.Damage > was.Damage)
	if spent {
		effects = append(effects, "used the "+w.Data.Item(was.Item).Name)
	}
	if w.GameMode == proto.Creative && !maps.Equal(w.Inventory.Counts(), w.before.Inventory.Counts()) {
		effects = append(effects, "the inventory changed")
	}
	for _, e := range w.Entities {
		if e.Pos.Distance(w.Body.Pos) < 6 && e.Type.Category != gamedata.Player && w.Sees(e) {
			if _, old := w.before.Entity(e.ID); !old {
				effects = append(effects, w.Sight(e).Label()+" appeared")
			}
		}
	}
	return effects
}
