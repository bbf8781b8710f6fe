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

// Effect is one thing that came of a right click, in words.
type Effect string

// ErrNoEffect is wrapped when the server took a right click, and nothing came of it.
var ErrNoEffect = errors.New("changed nothing that the bot can tell")

// WindowOpened is the Effect of a click on a container, a furnace or a crafting table.
const WindowOpened Effect = "it opened a window, which the bot closed again"

// respawnPointSet is the game's message, as the bot translates it.
const respawnPointSet = "Respawn point set"

func effectf(format string, values ...any) Effect { return Effect(fmt.Sprintf(format, values...)) }

func joinEffects(effects []Effect) string {
	texts := make([]string, len(effects))
	for i, effect := range effects {
		texts[i] = string(effect)
	}
	return strings.Join(texts, "; ")
}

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

// outcome waits for the request with that sequence number, unless it is 0, and reports on using what.
func (w *useWatch) outcome(sequence int, what string) (Used, error) {
	defer w.closeStorage()
	worked, err := w.awaitOutcome(sequence, effectTicks, func() bool { return len(w.effects()) > 0 })
	if err != nil {
		return Used{}, err
	}
	effects, said := w.effects(), w.serverSaid(w.heard)
	if len(said) > 0 {
		effects = append(effects, effectf("the server said %.200q", strings.Join(said, " ")))
	}
	// By day a bed changes nothing but the respawn point, of which only a message tells.
	if worked || len(w.blocks) > 0 && w.KindAt(w.blocks[0]).Is(gamedata.Bed) && slices.Contains(said, respawnPointSet) {
		return Used{effects}, nil
	}
	if explain := w.pilot.ExplainRefusal; explain != nil && len(w.blocks) > 0 {
		effects = append(effects, Effect(explain(w.Dimension, w.blocks[0], w.Spawn)))
	}
	effects = slices.DeleteFunc(effects, func(effect Effect) bool { return effect == "" })
	return Used{}, fmt.Errorf("using %s %w%s", what, ErrNoEffect, joinEffects(append([]Effect{""}, effects...)))
}

func (w *useWatch) effects() (effects []Effect) {
	for _, pos := range w.blocks {
		if now := w.World.Block(pos); now != w.before.World.Block(pos) {
			effects = append(effects, effectf("%v is now %s", pos, w.Data.Describe(now)))
		}
	}
	effects = append(effects, w.screenEffects()...)
	if w.Sleeping && !w.before.Sleeping {
		effects = append(effects, "the bot is asleep until morning, or until it is told to move")
	}
	if w.Vehicle != w.before.Vehicle {
		effects = append(effects, "the bot is riding it until it is told to move")
	}
	held, was := w.Inventory.Held(), w.before.Inventory.Held()
	spent := !was.Empty() && (held.Item != was.Item || held.Count < was.Count || held.Damage > was.Damage)
	if spent {
		effects = append(effects, effectf("used the %s", w.Data.Item(was.Item).Name))
	}
	if w.GameMode == proto.Creative && !maps.Equal(w.Inventory.Counts(), w.before.Inventory.Counts()) {
		effects = append(effects, "the inventory changed")
	}
	for _, e := range w.Entities {
		if e.Pos.Distance(w.Body.Pos) < 6 && e.Type.Category != gamedata.Player && w.Sees(e) {
			if _, old := w.before.Entity(e.ID); !old {
				effects = append(effects, effectf("%s appeared", w.Sight(e).Label()))
			}
		}
	}
	return effects
}
