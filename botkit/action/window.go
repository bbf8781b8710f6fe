package action

import (
	"cmp"
	"errors"
	"fmt"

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

// ErrWindowClosed says that a reflex or the server closed the window. It may be opened again.
var ErrWindowClosed = errors.New("the window closed while the bot was using it")

// CloseWindow closes the window of a block, if one is open.
func CloseWindow(a *Actor) {
	if a.Inventory.WindowID() != proto.PlayerWindow {
		a.closeWindow()
	}
}

// closeWindow also works on the player's own window. Either way the server puts
// away what lies in the crafting grid and on the cursor.
func (a *Actor) closeWindow() {
	a.Send(&proto.ContainerClose{Window: a.Inventory.WindowID()})
	a.Inventory.Close()
	a.Screens.Block = nil
}

// ClickSlots makes a plan's clicks, and returns once the inventory shows their real outcome.
func ClickSlots(a *Actor, plan *inventory.Plan) error {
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
			if err := a.tickStill(); err != nil {
				a.closeWindow()
				return err
			}
		}
		if a.Inventory.WindowID() != plan.ID || a.interruptions != interruptions {
			a.closeWindow()
			return ErrWindowClosed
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
	case a.Inventory.WindowID() != plan.ID:
		return ErrWindowClosed
	}
	return nil
}

// InWindow walks to a block, opens it, runs work and closes it again. Afterwards
// the inventory shows what the server put back.
func InWindow(a *Actor, pos cube.Pos, work func() error) error {
	if err := a.approachWindow(pos); err != nil {
		return err
	}
	defer a.Concentrate()()
	a.Screens.Working = true
	defer func() { a.Screens.Working = false }()
	if err := a.openWindow(pos); err != nil {
		return err
	}
	err := work()
	noteWindow(a.Senses, pos)
	CloseWindow(a)
	if synced := a.Sync(); err == nil {
		err = synced
	}
	return err
}

func (a *Actor) approachWindow(pos cube.Pos) error {
	if err := a.MayChange(pos); err != nil {
		return err
	}
	return a.approachBlock(pos, false, func(pos cube.Pos) error { return cmp.Or(checkOpens(a.Senses, pos), mayReachInto(a.Senses, pos)) })
}

// mayReachInto is MayChange for the window of the block at pos. A large chest's has the other half's items too.
func mayReachInto(s Senses, pos cube.Pos) error {
	if other, joined := s.Data.OtherHalf(pos, s.World.Block(pos)); joined {
		return cmp.Or(s.MayChange(pos), s.MayChange(other))
	}
	return s.MayChange(pos)
}

func (a *Actor) openWindow(pos cube.Pos) error {
	CloseWindow(a)
	a.Screens.Dismiss()
	heard := a.pilot.client.Chat.Cursor()
	if err := a.ClickBlock(pos); err != nil {
		return err
	}
	ready, err := a.Until(openTicks, func() bool { return a.Inventory.WindowReady() })
	if ready || err != nil {
		return err
	}
	CloseWindow(a)
	name, above := a.KindAt(pos).Name, pos.Side(cube.Up)
	if a.KindAt(pos).Is(gamedata.Lidded) && a.FlagsAt(above).Has(gamedata.Opaque) {
		return fmt.Errorf("the %s at %v cannot open under the %s on top of it", name, pos, a.KindAt(above).Name)
	}
	return a.refusal("open the "+name, pos, heard)
}

// checkOpens refuses blocks without a window, on which a click would use or place the held item.
func checkOpens(s Senses, pos cube.Pos) error {
	if block := s.KindAt(pos); !HasWindow(block) {
		return fmt.Errorf("the %s at %v is not a container", block.Name, pos)
	}
	return nil
}

// Direction says which change of the inventory moveItems counts.
type Direction int

// The directions.
const (
	Gained Direction = 1
	Lost   Direction = -1
)

// MoveItems makes a plan's clicks and counts the wanted items that the bot gained or lost, by name.
func MoveItems(a *Actor, plan *inventory.Plan, wanted func(proto.Stack) bool, direction Direction) (moved map[string]int, total int, err error) {
	moved = map[string]int{}
	tally := func(factor int) {
		for _, stack := range a.Inventory.Carried() {
			if stack.Count > 0 && wanted(stack) {
				moved[a.Data.Item(stack.Item).Name] += factor * stack.Count
			}
		}
	}
	tally(-int(direction))
	before := a.Frozen()
	err = ClickSlots(a, plan)
	tally(int(direction))
	for _, pickup := range a.PickupsSince(before.State) { // What came off the ground meanwhile was not moved.
		if pickup.Collector == a.EntityID && pickup.Item != 0 && wanted(proto.Stack{Item: pickup.Item, Count: pickup.Count}) {
			moved[a.Data.Item(pickup.Item).Name] -= int(direction) * pickup.Count
		}
	}
	for name, count := range moved {
		if total += max(count, 0); count <= 0 {
			delete(moved, name)
		}
	}
	return moved, total, err
}

// InOwnWindow runs work in the player's own window, and leaves nothing lying in its grid.
func InOwnWindow(a *Actor, work func() error) error {
	defer a.Concentrate()()
	CloseWindow(a)
	err := work()
	if err != nil {
		a.closeWindow()
		_ = a.Sync() // only so that the failure is reported with the ingredients back in place
	}
	return err
}
