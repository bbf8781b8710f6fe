package proto

import (
	"cmp"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Details holds the components that few stacks have. Its texts are a player's or a plugin's words.
type Details struct {
	// ItemName replaces the item's own name, where CustomName does not.
	ItemName Text
	Lore     []Text
	// Stored are the enchantments of an enchanted book.
	Stored []Enchantment
	// Potion is one of gamedata.Potions, or "".
	Potion string
	Book   *Book
}

// Book is what is written in a book. Only a signed one has a title and an author.
type Book struct {
	Signed        bool
	Title, Author string
	Pages         []Text
}

// Details returns the stack's rarer components.
func (s Stack) Details() Details {
	if s.Extra == nil {
		return Details{}
	}
	return *s.Extra
}

// Name returns the name that a player or a plugin gave the stack, or "".
func (s Stack) Name() string {
	if s.CustomName != "" || s.Extra == nil {
		return s.CustomName
	}
	title := ""
	if s.Extra.Book != nil {
		title = s.Extra.Book.Title
	}
	return cmp.Or(title, s.Extra.ItemName.String())
}

// components names those to write.
func (d *Details) components() (names []string) {
	add := func(present bool, name string) {
		if present {
			names = append(names, name)
		}
	}
	add(!d.ItemName.IsZero(), "item_name")
	add(len(d.Lore) > 0, "lore")
	add(len(d.Stored) > 0, "stored_enchantments")
	add(d.Potion != "", "potion_contents")
	add(d.Book != nil && !d.Book.Signed, "writable_book_content")
	add(d.Book != nil && d.Book.Signed, "written_book_content")
	return names
}

func (d *Details) layout(w *wire, component string) {
	switch component {
	case "item_name":
		w.text(&d.ItemName)
	case "lore":
		list(w, &d.Lore, (*wire).text)
	case "stored_enchantments":
		w.enchantments(&d.Stored)
	case "potion_contents":
		if id, known := gamedata.Potions().ID(d.Potion); w.flag(known) {
			store(w, &d.Potion, gamedata.Potions().Name(w.number(id)))
		}
		if w.writing {
			if w.padding(2); w.protocol >= v1_21_2 { // no colour and no effects of its own
				w.padding(1) // no name
			}
		}
	default:
		store(w, &d.Book, &Book{Signed: component == "written_book_content"})
		d.Book.layout(w)
	}
}

// layout passes over the form of each text that a chat filter would show.
func (b *Book) layout(w *wire) {
	filtered := func(skip shape) {
		if w.flag(false) {
			skip(w)
		}
	}
	if !b.Signed {
		list(w, &b.Pages, func(w *wire, page *Text) {
			text := page.tag.Text()
			w.string(&text)
			store(w, page, Plain(text))
			filtered(skipBytes)
		})
		return
	}
	w.string(&b.Title)
	filtered(skipBytes)
	w.string(&b.Author)
	w.number(0) // how many copies removed from the original
	list(w, &b.Pages, func(w *wire, page *Text) {
		w.text(page)
		filtered(skipTag)
	})
	w.flag(true) // selectors are resolved
}

// Typed returns a plain component's text as it was typed, § codes included.
func (t Text) Typed() string { return t.tag.Text() }

func (w *wire) enchantments(all *[]Enchantment) {
	list(w, all, func(w *wire, e *Enchantment) {
		w.varInt(&e.ID)
		w.varInt(&e.Level)
	})
	if w.protocol < v1_21_5 {
		w.flag(true) // shown in the tooltip
	}
}
