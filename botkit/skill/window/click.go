package window

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/dialog"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
)

// replyTicks is how long the bot waits for a plugin's next screen. Many open it a tick or two later.
const replyTicks = 6

// Click is one step in what is open. It has a slot or an item, or a button, or text.
type Click struct {
	// Slot is one of the window's own. Item names its content instead.
	Slot         *int
	Item         string
	Right, Shift bool
	// Put names an item of the bot's, of which Count go into Slot instead.
	Put   string
	Count int
	// Button is a dialog's, by label or number, or the number of a window's from 1.
	Button string
	// Inputs are a dialog's, by key.
	Inputs map[string]string
	// Text is typed into an anvil's name field or on a sign that the server opened.
	Text *string
}

// Do makes the click, and returns what is open after it.
func (c Click) Do(a *action.Actor) (Outcome, error) {
	if err := a.May(action.Using); err != nil {
		return Outcome{}, err
	}
	defer a.Concentrate()()
	said, opened := a.Listen(), a.Screens.Opened
	var did string
	var err error
	switch kind := List(a.Senses).Kind; {
	case kind == "":
		err = ErrNothingOpen
	case kind == KindBook:
		err = errors.New("a book has nothing to click")
	case kind == KindDialog && c.Button == "":
		err = errors.New("a click in a dialog needs a button")
	case kind == KindDialog:
		d := openDialog(a.Senses)
		button, err := d.Button(c.Button)
		if err != nil {
			return Outcome{}, err
		}
		return press(a, d, button, c.Inputs)
	case kind == KindPrompt:
		did, err = c.typeOnSign(a)
	case len(c.Inputs) > 0:
		err = errors.New("only a dialog has inputs")
	default:
		did, err = c.inWindow(a, kind)
	}
	if err != nil && !errors.Is(err, action.ErrWindowClosed) { // A menu often answers by closing.
		return Outcome{}, err
	}
	return awaitReply(a, did, opened, said)
}

func awaitReply(a *action.Actor, did string, opened int, said func() []string) (Outcome, error) {
	if _, err := a.Until(replyTicks, func() bool { return a.Screens.Opened != opened }); err != nil {
		return Outcome{}, err
	}
	return settle(a, did, said)
}

// press sends a button's command as the caller's own, so the caller's rules for commands decide.
func press(a *action.Actor, d dialog.Dialog, button dialog.Button, inputs map[string]string) (Outcome, error) {
	outcome, err := d.Press(button, inputs)
	if err != nil {
		return Outcome{}, err
	}
	said, opened, did := a.Listen(), a.Screens.Opened, fmt.Sprintf("Pressed %.64q.", button.Label)
	switch {
	case outcome.Command != "":
		if _, err := action.Say(a, "/"+outcome.Command); err != nil {
			return Outcome{}, fmt.Errorf("the button %.64q runs the command %.300q: %w", button.Label, "/"+outcome.Command, err)
		}
	case outcome.Answer != nil:
		a.Send(outcome.Answer)
	}
	if outcome.Next.Exists() {
		a.Screens.Dialog = outcome.Next
	} else if !d.StaysOpen && a.Screens.Opened == opened {
		a.Screens.Dismiss()
	}
	return awaitReply(a, did, opened, said)
}

func (c Click) typeOnSign(a *action.Actor) (string, error) {
	if c.Text == nil {
		return "", errors.New("the open sign takes text")
	}
	if err := a.MayChange(a.Screens.SignEditor.Pos); errors.Is(err, action.ErrForbidden) { // The sign may be a real one.
		return "", err
	}
	lines, err := action.SignLines("", *c.Text)
	if err != nil {
		return "", err
	}
	a.Send(&proto.SignUpdate{Pos: a.Screens.SignEditor.Pos, Front: a.Screens.SignEditor.Front, Lines: lines})
	a.Screens.Dismiss()
	return "Typed the text.", nil
}

func (c Click) inWindow(a *action.Actor, kind string) (did string, err error) {
	// The bot cannot tell a menu's button from an item that a click would take.
	if err := a.May(action.Transferring); err != nil {
		return "", err
	}
	if err := cmp.Or(action.MayWorkInWindow(a.Senses), mayWorkIn(a.Senses)); err != nil {
		return "", err
	}
	onSlot := c.Slot != nil || c.Item != ""
	switch {
	case !a.Inventory.WindowReady():
		return "", errors.New("the server has not sent the window's content")
	case c.Button != "" && (onSlot || c.Text != nil), c.Slot != nil && c.Item != "":
		return "", errors.New("give only one of a slot, an item and a button")
	case c.Button != "":
		number, err := strconv.Atoi(c.Button)
		if err != nil || number < 1 || number > maxButton {
			return "", fmt.Errorf("a window's button is a number from 1, not %.40q; a menu's entries are its slots", c.Button)
		}
		return fmt.Sprintf("Pressed button %d.", number), action.Request(a, &proto.ContainerButtonClick{Window: a.Inventory.WindowID(), Button: number - 1})
	case c.Text != nil && kind != "anvil":
		return "", errors.New("of the windows, only an anvil's takes text")
	case c.Text != nil:
		if err := station.CheckName(*c.Text); err != nil {
			return "", err
		}
		if err := action.Request(a, &proto.RenameItem{Name: *c.Text}); err != nil || !onSlot {
			return "Typed the text.", err
		}
	case !onSlot:
		return "", errors.New("a click needs a slot, or the item in one")
	}
	return c.onSlot(a)
}

// maxButton is far more than any window has.
const maxButton = 10_000

// mayWorkIn keeps clicks from doing what the caller may not ask for directly.
func mayWorkIn(s action.Senses) error {
	window := s.Inventory.Window()
	if _, furnace := window.Furnace(); furnace {
		return s.May(action.Smelting)
	}
	if slotRoles(window.Menu) != "" {
		return s.May(action.Crafting)
	}
	return nil
}

func (c Click) onSlot(a *action.Actor) (did string, err error) {
	plan := a.Inventory.Plan()
	slot, err := c.findSlot(a.Senses, plan.In(plan.Theirs()))
	if err != nil {
		return "", err
	}
	if c.Put == "" {
		// With nowhere to put it down, what was lifted would fall to the ground when the window closes.
		if stack := plan.Slots[slot]; !c.Shift && (plan.OwnTitle || plan.Menu == "merchant") && plan.Room(plan.Ours(), stack) < stack.Count {
			return "", errors.New("the inventory has no room for what is in that slot")
		}
		plan.Click(slot, c.Right, c.Shift)
		if err = action.ClickSlots(a, plan); err == nil && !a.Inventory.Cursor().Empty() {
			return "", putBack(a, slot)
		}
		return fmt.Sprintf("Clicked slot %d.", slot), err
	}
	choice, err := action.Choose(a.Senses, c.Put, a.Inventory.Carried(), "the bot")
	if err != nil {
		return "", err
	}
	count := cmp.Or(c.Count, 1)
	if fit := plan.Transfer(plan.Ours(), inventory.Only(slot), choice.Matches, count); fit < count {
		return "", fmt.Errorf("only %d of the bot's %s can go into slot %d, not %d", fit, choice.Label, slot, count)
	}
	_, moved, err := action.MoveItems(a, plan, choice.Matches, action.Lost)
	if err == nil && moved == 0 {
		err = fmt.Errorf("slot %d does not take %s", slot, choice.Label)
	}
	return fmt.Sprintf("Put %d %s into slot %d.", moved, choice.Label, slot), err
}

// putBack returns to its slot what a click has lifted and the inventory has no room for. A
// chest with a name looks like a menu, whose entries do not come loose, until it is clicked.
func putBack(a *action.Actor, slot int) error {
	plan := a.Inventory.Plan()
	plan.Click(slot, false, false)
	if err := action.ClickSlots(a, plan); err != nil {
		return err
	}
	if !a.Inventory.Cursor().Empty() {
		return cause.Errorf(cause.InventoryFull, "the inventory has no room for what came out of slot %d, which falls to the ground when the window closes", slot)
	}
	return cause.Errorf(cause.InventoryFull, "the inventory has no room for all that was in slot %d, so the rest is back there", slot)
}

func (c Click) findSlot(s action.Senses, slots []proto.Stack) (int, error) {
	if c.Slot != nil {
		if *c.Slot < 0 || *c.Slot >= len(slots) {
			return 0, fmt.Errorf("the window has the slots 0 to %d, not %d", len(slots)-1, *c.Slot)
		}
		return *c.Slot, nil
	}
	// In a menu the name on an entry counts before the kind of its icon.
	choice, named := action.ByName(s, `"`+c.Item+`"`, slots)
	if !named {
		var err error
		if choice, err = action.Choose(s, c.Item, slots, "the window"); err != nil {
			return 0, err
		}
	}
	found := -1
	for slot, stack := range slots {
		switch {
		case stack.Count == 0 || !choice.Matches(stack):
		case found < 0:
			found = slot
		case !stack.SameKind(slots[found]):
			return 0, fmt.Errorf("%s is in slots %d and %d, which differ; give the slot", choice.Label, found, slot)
		}
	}
	return found, nil
}
