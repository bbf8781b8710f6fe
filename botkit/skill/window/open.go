package window

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// openTicks is how long a plugin may take to open its menu.
const openTicks = 30

// ErrNothingOpen is the failure of what needs an open window.
var ErrNothingOpen = errors.New("no window, dialog or book is open")

// Outcome is what came of a step, and what is open after it.
type Outcome struct {
	View
	// Did says what was sent. Said holds the server's messages since.
	Did  string   `json:"did,omitempty"`
	Said []string `json:"said,omitempty"`
}

// OpenBlock opens the window of the block at pos, or whatever a plugin shows for a click on it.
func OpenBlock(a *action.Actor, pos cube.Pos) (Outcome, error) {
	return open(a, func() error {
		if a.Knows(pos) && action.HasWindow(a.KindAt(pos)) {
			if err := a.May(action.Transferring); err != nil && a.KindAt(pos).Is(gamedata.Container) {
				return err
			}
			return action.OpenWindow(a, pos)
		}
		return clickBare(a, func() (action.Used, error) { return action.UseBlock(a, pos, nil) })
	})
}

// OpenEntity opens the window of an entity, such as a villager or a plugin's figure.
func OpenEntity(a *action.Actor, id int32) (Outcome, error) {
	return open(a, func() error { return clickBare(a, func() (action.Used, error) { return action.UseEntity(a, id, nil) }) })
}

// OpenItem opens what a right click with an item shows, such as a plugin's compass.
func OpenItem(a *action.Actor, item *gamedata.Item) (Outcome, error) {
	return open(a, func() error {
		if err := action.Hold(a, item); err != nil {
			return err
		}
		if action.IsBook(item) {
			a.Screens.Book = cmp.Or(a.Inventory.Held().Details().Book, new(proto.Book))
			return nil
		}
		if action.SpentByUse(item) && !inventory.Precious(a.Inventory.Held()) {
			return fmt.Errorf("a plain %s opens nothing, and a click would use it up", item.Name)
		}
		_, err := action.UseItem(a, item)
		return err
	})
}

func clickBare(a *action.Actor, click func() (action.Used, error)) error {
	if err := action.HoldNothing(a); err != nil {
		return err
	}
	used, err := click()
	if err == nil {
		err = otherEffect{used}
	}
	return err
}

// otherEffect is what a click did, which is a failure only if nothing opens.
type otherEffect struct{ action.Used }

func (e otherEffect) Error() string { return fmt.Sprintf("the click did something else. %v", e.Used) }
func (otherEffect) Unwrap() error   { return action.ErrNoEffect }

func open(a *action.Actor, click func() error) (Outcome, error) {
	if err := a.May(action.Using); err != nil {
		return Outcome{}, err
	}
	action.CloseWindow(a)
	a.Screens.Dismiss()
	said := a.Listen()
	failure := click()
	isOpen := func() bool { return action.OpenScreen(a.Senses) != "" }
	if failure != nil && !errors.Is(failure, action.ErrNoEffect) && !isOpen() {
		return Outcome{}, failure
	}
	defer a.Concentrate()()
	if opened, err := a.Until(openTicks, isOpen); err != nil {
		return Outcome{}, err
	} else if !opened {
		return Outcome{}, fmt.Errorf("nothing opened: %w", cmp.Or(failure, errors.New("the item was used instead")))
	}
	return settle(a, "", said)
}

// settle waits for the content of a window that has just opened, and reports.
func settle(a *action.Actor, did string, said func() []string) (Outcome, error) {
	err := a.Sync()
	if err == nil {
		_, err = a.Until(openTicks, func() bool { return a.Inventory.WindowID() == proto.PlayerWindow || a.Inventory.WindowReady() })
	}
	action.NoteOpenWindow(a.Senses)
	return Outcome{List(a.Senses), did, said()}, err
}

// Close closes what is open, as the Escape key does. In a dialog that presses the button for leaving it.
func Close(a *action.Actor) (Outcome, error) {
	said, what := a.Listen(), action.OpenScreen(a.Senses)
	did := "Closed " + what + "."
	switch {
	case what == "":
		return Outcome{}, nil
	case a.Screens.Dialog.Exists():
		d := openDialog(a.Senses)
		if d.Locked {
			did += " A player could not have, so the server may still be waiting for an answer."
		} else if d.Escape != nil {
			d.StaysOpen = false
			outcome, err := press(a, d, *d.Escape, nil)
			switch {
			case err == nil || action.Fatal(err):
				return outcome, err
			case errors.Is(err, action.ErrForbidden):
				did += " The command of its way out was not run, as this profile may not."
			default: // A faulty dialog must not stay open for good.
				did += fmt.Sprintf(" Its way out was not pressed: %v.", err)
			}
		}
	case a.Screens.Prompt:
		// The answer replaces the sign's text, and the sign may be a real one.
		editor := a.Screens.SignEditor
		a.Send(&proto.SignUpdate{Pos: editor.Pos, Front: editor.Front, Lines: promptLines(a.Senses)})
	case a.Screens.Book == nil:
		action.NoteOpenWindow(a.Senses)
		action.CloseWindow(a)
	}
	a.Screens.Dismiss()
	return settle(a, did, said)
}
