package game

import (
	"cmp"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// setDetail is SetComponent for lore, potions and books.
func (g *Game) setDetail(stack *proto.Stack, name string, value nbt.Tag) (known bool) {
	details := stack.Details()
	raw := func(tag nbt.Tag) nbt.Tag { // Such a text may come with its filtered form.
		if tag.Get("raw").Exists() {
			return tag.Get("raw")
		}
		return tag
	}
	switch name {
	case "lore":
		for line := range value.Items() {
			details.Lore = append(details.Lore, proto.Plain(plainName(line)))
		}
	case "potion_contents":
		details.Potion = bare(cmp.Or(value.Get("potion").Text(), value.Text()))
		if _, exists := gamedata.Potions().ID(details.Potion); !exists {
			return false
		}
	case "stored_enchantments":
		var book proto.Stack
		if !g.SetComponent(&book, "enchantments", value) {
			return false
		}
		details.Stored = book.Enchantments
	case "writable_book_content", "written_book_content":
		details.Book = &proto.Book{Signed: name == "written_book_content", Title: raw(value.Get("title")).Text(), Author: value.Get("author").Text()}
		for page := range value.Get("pages").Items() {
			text := raw(page).Text()
			if details.Book.Signed && (text == "" || g.Data.Protocol < protocolEquipmentTag) {
				text = plainName(raw(page))
			}
			details.Book.Pages = append(details.Book.Pages, proto.Plain(text))
		}
	default:
		return false
	}
	stack.Extra = &details
	return true
}

// detailTags returns the components that setDetail reads.
func (g *Game) detailTags(details proto.Details) (fields []nbt.Field) {
	add := func(name string, value nbt.Tag) { fields = append(fields, nbt.F(namespace+name, value)) }
	texts := func(all []proto.Text, components bool) nbt.Tag {
		var tags []nbt.Tag
		for _, text := range all {
			if components && g.Data.Protocol < protocolEquipmentTag {
				tags = append(tags, nbt.String(text.JSON()))
			} else {
				tags = append(tags, nbt.String(text.String()))
			}
		}
		return nbt.List(tags...)
	}
	if len(details.Lore) > 0 {
		add("lore", texts(details.Lore, true))
	}
	if details.Potion != "" {
		add("potion_contents", nbt.Compound(nbt.F("potion", idTag(details.Potion))))
	}
	if len(details.Stored) > 0 {
		add("stored_enchantments", g.components(proto.Stack{Enchantments: details.Stored})[0].Value)
	}
	if book := details.Book; book != nil && book.Signed {
		add("written_book_content", nbt.Compound(nbt.F("title", nbt.String(book.Title)), nbt.F("author", nbt.String(book.Author)), nbt.F("pages", texts(book.Pages, true))))
	} else if book != nil {
		add("writable_book_content", nbt.Compound(nbt.F("pages", texts(book.Pages, false))))
	}
	return fields
}
