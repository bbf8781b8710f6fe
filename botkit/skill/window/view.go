// Package window reads and works whatever the server has open for a bot: a
// block's window, a plugin's menu, a dialog, a book, or a sign to type on.
package window

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/dialog"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// The kinds of View that are not a window.
const (
	KindDialog = "dialog"
	KindBook   = "book"
	KindPrompt = "sign"
)

// View is what is open. All text in it is a player's or a plugin's.
type View struct {
	// Kind is one of the constants, the name of a menu such as generic_9x3, or "" if nothing is open.
	Kind  string `json:"kind"`
	Title string `json:"title,omitempty"`
	// Size counts the window's own slots, and Slots lists those that hold something.
	Size       int               `json:"size,omitempty"`
	Slots      action.ItemStacks `json:"slots,omitempty"`
	Unreadable int               `json:"unreadableSlots,omitempty"`

	Offers        []station.Offer        `json:"offers,omitempty"`
	EnchantOffers []station.EnchantOffer `json:"enchantOffers,omitempty"`
	// Cost is the levels that an anvil asks.
	Cost   int              `json:"cost,omitempty"`
	Dialog *dialog.Dialog   `json:"dialog,omitempty"`
	Book   *action.BookText `json:"book,omitempty"`
}

func openDialog(s action.Senses) dialog.Dialog {
	return dialog.Parse(s.Screens.Dialog, func(name string) nbt.Tag {
		return s.Registries.Dialog(slices.Index(s.Registries.Names("dialog"), name))
	})
}

// promptLines returns what stands on the sign that the server has opened.
func promptLines(s action.Senses) [proto.SignLines]string {
	sign, _ := s.Sign(s.Screens.SignEditor.Pos)
	lines := *sign.Side(s.Screens.SignEditor.Front)
	for i, line := range lines {
		lines[i] = brief.Text(line, proto.MaxSignLine/2) // A longer one could not be sent back.
	}
	return lines
}

// List returns what is open.
func List(s action.Senses) View {
	window := s.Inventory.Window()
	switch {
	case s.Screens.Dialog.Exists():
		return View{Kind: KindDialog, Dialog: new(openDialog(s))}
	case s.Screens.Book != nil:
		return View{Kind: KindBook, Book: action.ReadBook(s.Screens.Book)}
	case s.Screens.Prompt:
		lines := promptLines(s)
		return View{Kind: KindPrompt, Title: strings.TrimRight(strings.Join(lines[:], "\n"), "\n")}
	case window.ID == proto.PlayerWindow:
		return View{}
	}
	contents := action.ContentsOf(s, window.In(window.Theirs()))
	view := View{
		Kind: cmp.Or(window.Menu, "mount"), Title: window.Title, Size: window.Carried,
		Slots: contents.Items, Unreadable: contents.Unreadable, Offers: station.Offers(s),
	}
	switch window.Menu {
	case "enchantment":
		view.EnchantOffers = station.EnchantOffers(s)
	case "anvil":
		view.Cost = s.Inventory.AnvilCost()
	case "lectern":
		view.Book = action.ReadBook(s.Inventory.WindowSlot(0).Details().Book)
	}
	return view
}

// slotRoles names the slots of the windows in which they differ.
func slotRoles(kind string) string {
	return map[string]string{
		"anvil": "0 item, 1 material, 2 result", "brewing_stand": "0 to 2 bottles, 3 ingredient, 4 fuel",
		"cartography_table": "0 map, 1 material, 2 result", "crafting": "0 result, 1 to 9 the grid by rows",
		"enchantment": "0 item, 1 lapis_lazuli", "grindstone": "0 and 1 items, 2 result", "loom": "0 banner, 1 dye, 2 pattern, 3 result",
		"smithing": "0 template, 1 item, 2 material, 3 result", "stonecutter": "0 input, 1 result",
	}[kind]
}

func (v View) String() string {
	switch v.Kind {
	case "":
		return "Nothing is open."
	case KindDialog:
		return v.Dialog.String()
	case KindBook:
		return v.Book.String()
	case KindPrompt:
		return fmt.Sprintf("A sign to type on, which reads %.400q.", v.Title)
	}
	lines := []string{fmt.Sprintf("Window %.200q (%s), with %d slots", v.Title, v.Kind, v.Size)}
	if roles := slotRoles(v.Kind); roles != "" {
		lines[0] += ": " + roles
	}
	lines = append(lines, slotLines(v.Slots)...)
	for _, offer := range v.Offers {
		lines = append(lines, offer.String())
	}
	for _, offer := range v.EnchantOffers {
		lines = append(lines, offer.String())
	}
	if v.Cost > 0 {
		lines = append(lines, fmt.Sprintf("The result costs %d levels.", v.Cost))
	}
	if v.Unreadable > 0 {
		lines = append(lines, fmt.Sprintf("%d slots could not be read.", v.Unreadable))
	}
	if v.Book != nil {
		lines = append(lines, v.Book.String())
	}
	return strings.Join(lines, "\n")
}

// slotLines gives equal stacks one line, since menus fill their gaps with dozens of panes.
func slotLines(stacks action.ItemStacks) (lines []string) {
	var texts []string
	slots := map[string][]string{}
	for _, stack := range stacks {
		text := stack.WithLore()
		if slots[text] == nil {
			texts = append(texts, text)
		}
		slots[text] = append(slots[text], fmt.Sprint(stack.Slot))
	}
	for _, text := range texts {
		lines = append(lines, fmt.Sprintf("slot %s: %s", strings.Join(slots[text], ", "), text))
	}
	return lines
}
