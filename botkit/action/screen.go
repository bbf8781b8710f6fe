package action

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// menuPatienceTicks is how long an idle bot puts off what can wait, so as to keep a menu open.
const menuPatienceTicks = 60 * 20

// OpenScreen words what the server has open for the bot and no action is using, or returns "".
func OpenScreen(s Senses) string {
	switch screens := s.Screens; {
	case screens.Dialog.Exists():
		return fmt.Sprintf("the dialog %.64q", proto.TextFromTag(screens.Dialog.Get("title")).String())
	case screens.Book != nil:
		return "a book"
	case screens.Prompt:
		return "a sign to type on"
	case s.Inventory.WindowID() != proto.PlayerWindow && !screens.Working:
		return fmt.Sprintf("the window %.64q", s.Inventory.Window().Title)
	}
	return ""
}

// WindowInUse reports whether a reflex that can wait should, since it would close a window that someone is using.
func (s Situation) WindowInUse() bool {
	return s.Inventory.WindowID() != proto.PlayerWindow && (s.Screens.Working || s.Concentrating || !s.Busy && s.IdleTicks < menuPatienceTicks)
}

// OpenWindow walks to a block that has a window, opens it and leaves it open.
func OpenWindow(a *Actor, pos cube.Pos) error {
	if err := a.approachWindow(pos); err != nil {
		return err
	}
	defer a.Concentrate()()
	if err := a.openWindow(pos); err != nil {
		return err
	}
	a.Screens.Block = &pos
	return nil
}

// MayWorkInWindow returns an error if the open window is that of a protected block.
func MayWorkInWindow(s Senses) error {
	if pos := s.Screens.Block; pos != nil {
		return mayReachInto(s, *pos)
	}
	return nil
}

// NoteOpenWindow has the bot remember what the container holds whose window was left open.
func NoteOpenWindow(s Senses) {
	if pos := s.Screens.Block; pos != nil {
		noteWindow(s, *pos)
	}
}

// noteWindow is noteContainer, which remembers a large chest once, whichever half was opened.
func noteWindow(s Senses, pos cube.Pos) {
	if other, joined := s.Data.OtherHalf(pos, s.World.Block(pos)); joined && s.Inventory.WindowReady() {
		s.memory.saved().Drop(placeOf(s.State), memory.Container, other)
	}
	noteContainer(s, pos)
}

// HasWindow reports whether a click on a block of that kind opens a window that the bot can work in.
func HasWindow(block *gamedata.Block) bool {
	_, station := block.Station()
	return station || block.Is(gamedata.Container)
}

// SpentByUse reports whether a right click eats, drinks or throws the item.
func SpentByUse(item *gamedata.Item) bool {
	return consumable(item) || item.Is(gamedata.Missile) || slices.Contains([]string{"ender_pearl", "ender_eye", "experience_bottle", "wind_charge"}, item.Name)
}

// Listen returns a function that gives the server's messages to the bot from now on.
func (a *Actor) Listen() (said func() []string) {
	heard := a.pilot.client.Chat.Cursor()
	return func() []string { return a.serverSaid(heard) }
}

// Request sends a packet about the open window, and returns once the inventory shows what came of it.
func Request(a *Actor, packet proto.Packet) error {
	window := a.Inventory.WindowID()
	a.Send(packet)
	if err := a.Sync(); err != nil {
		return err
	}
	if a.Inventory.WindowID() != window {
		return ErrWindowClosed
	}
	return nil
}

// DropRecipe is client.Client.DropRecipe.
func (a *Actor) DropRecipe(recipe *gamedata.Recipe) bool { return a.pilot.client.DropRecipe(recipe) }

// screenEffects reports on what a right click has opened.
func (w *useWatch) screenEffects() []Effect {
	switch editor := w.Screens.SignEditor; {
	case w.Screens.Opened == w.before.Screens.Opened && w.Inventory.WindowID() == w.before.Inventory.WindowID():
	case editor != nil && !w.Screens.Prompt:
		sign, _ := w.Sign(editor.Pos)
		return []Effect{effectf("the sign %v", signTextOf(sign))}
	case w.openedStorage():
		return []Effect{WindowOpened}
	case OpenScreen(w.Senses) != "":
		return []Effect{effectf("it opened %s", OpenScreen(w.Senses))}
	}
	return nil
}

// openedStorage reports whether the click opened a block's own window, for which other actions
// exist. Anything else may be a plugin's menu, which could not be had again once it is closed.
func (w *useWatch) openedStorage() bool {
	return len(w.blocks) > 0 && w.KindAt(w.blocks[0]).Is(gamedata.Container) &&
		w.Inventory.WindowID() != w.before.Inventory.WindowID() && w.Inventory.Window().OwnTitle
}

// closeStorage notes the container that the click has opened, and closes it unless it may be a menu.
func (w *useWatch) closeStorage() {
	if len(w.blocks) == 0 || !HasWindow(w.KindAt(w.blocks[0])) || w.Inventory.WindowID() == w.before.Inventory.WindowID() {
		return
	}
	w.Screens.Block = &w.blocks[0]
	NoteOpenWindow(w.Senses)
	if w.openedStorage() {
		CloseWindow(w.Actor)
	}
}
