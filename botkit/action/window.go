package action

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// clicksPerTick stays well under the 500 packets a second at which Paper kicks.
	clicksPerTick = 16
	// openTicks is how long a window may take to open after the click was acknowledged.
	openTicks = 20
)

var errWindowClosed = errors.New("the window closed while the bot was using it")

func (s Senses) windowID() int { return s.Inventory.WindowID() }

// CloseWindow closes the window of a block, if one is open.
func CloseWindow(a *Actor) {
	if a.windowID() != proto.PlayerWindow {
		a.closeWindow()
	}
}

// closeWindow also works on the player's own window. Either way the server puts
// away what lies in the crafting grid and on the cursor.
func (a *Actor) closeWindow() {
	a.Send(&proto.ContainerClose{Window: a.windowID()})
	a.Inventory.Close()
}

// click makes a plan's clicks, and returns once the inventory shows their real outcome.
func (a *Actor) click(plan *inventory.Plan) error {
	if err := a.sendClicks(plan); err != nil {
		return err
	}
	// An item picked up between two clicks can leave another on the cursor.
	if cursor := a.Inventory.Cursor(); cursor.Count > 0 {
		plan = a.Inventory.Plan()
		plan.PutDown(cursor)
		return a.sendClicks(plan)
	}
	return nil
}

func (a *Actor) sendClicks(plan *inventory.Plan) error {
	if len(plan.Clicks) == 0 {
		return nil
	}
	defer a.Concentrate()()
	interruptions, sneaking := a.interruptions, a.Body.Sneaking
	for i, click := range plan.Clicks {
		if i > 0 && i%clicksPerTick == 0 {
			if err := a.hold(); err != nil {
				a.closeWindow()
				return err
			}
		}
		if a.windowID() != plan.ID || a.interruptions != interruptions {
			a.closeWindow()
			return errWindowClosed
		}
		a.Send(click)
	}
	answered := a.pilot.client.Probe()
	done, err := a.Until(syncTicks, func() bool { a.Input.Sneak = sneaking; return answered() })
	switch {
	case err != nil:
		return err
	case !done:
		return fmt.Errorf("the server has not answered for %d s", syncTicks/20)
	case a.windowID() != plan.ID:
		return errWindowClosed
	}
	return nil
}

// inWindow walks to a block, opens it, runs work and closes it again. Afterwards
// the inventory shows what the server put back.
func (a *Actor) inWindow(pos cube.Pos, work func() error) error {
	if err := a.MayChange(pos); err != nil {
		return err
	}
	if err := a.approachBlock(pos, false, a.checkOpens); err != nil {
		return err
	}
	defer a.Concentrate()()
	if err := a.openWindow(pos); err != nil {
		return err
	}
	err := work()
	CloseWindow(a)
	if synced := a.Sync(); err == nil {
		err = synced
	}
	return err
}

func (a *Actor) openWindow(pos cube.Pos) error {
	CloseWindow(a)
	heard := a.pilot.client.Chat.Cursor()
	if err := a.ClickBlock(pos); err != nil {
		return err
	}
	ready, err := a.Until(openTicks, func() bool { return a.Inventory.WindowReady() })
	if ready || err != nil {
		return err
	}
	CloseWindow(a)
	name, above := a.nameAt(pos), pos.Side(cube.Up)
	if isChest(name) && a.flagsAt(above).Has(gamedata.Opaque) {
		return fmt.Errorf("the %s at %v cannot open under the %s on top of it", name, pos, a.nameAt(above))
	}
	return a.refusal("open the "+name, pos, heard)
}

// checkOpens refuses blocks without a window, on which a click would use or place the held item.
func (s Senses) checkOpens(pos cube.Pos) error {
	name := s.nameAt(pos)
	if isChest(name) || endsInWord(name, "shulker_box") || slices.Contains([]string{
		"barrel", "hopper", "dispenser", "dropper", "crafter", "brewing_stand", "furnace", "blast_furnace", "smoker", "crafting_table",
	}, name) {
		return nil
	}
	return fmt.Errorf("the %s at %v is not a container", name, pos)
}

func isChest(name string) bool { return endsInWord(name, "chest") }

func endsInWord(name, word string) bool { return name == word || strings.HasSuffix(name, "_"+word) }
