package proto

import (
	"bytes"
	"slices"
	"unicode/utf16"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// The limits of signs and books. Lengths are in UTF-16 units.
const (
	SignLines    = 4
	MaxSignLine  = 384
	MaxBookPages = 100
	MaxBookPage  = 1024
	MaxBookTitle = 32
)

// BlockEntityData gives what a client is told of one block entity.
type BlockEntityData struct {
	Pos cube.Pos
	// Type is an id in the registry block_entity_type, and NBT a tag in the form of the wire.
	Type int
	NBT  []byte
}

func (p *BlockEntityData) layout(w *wire) {
	w.pos(&p.Pos)
	w.varInt(&p.Type)
	w.rest(&p.NBT)
}

// IsSign reports whether the block entity has a sign's text.
func (p *BlockEntityData) IsSign() bool {
	return bytes.Contains(p.NBT, []byte("front_text")) || bytes.Contains(p.NBT, []byte("back_text"))
}

// signsOfColumn reads on a copy of the wire: a block entity that cannot be read must not cost the bot its land.
func (w *wire) signsOfColumn(column *LevelChunk) {
	if w.writing {
		list(w, &column.Signs, func(w *wire, sign *BlockEntityData) {
			w.byte(new(byte(sign.Pos.X&15<<4 | sign.Pos.Z&15)))
			w.int16(&sign.Pos.Y)
			w.varInt(&sign.Type)
			w.rest(&sign.NBT)
		})
		return
	}
	r := *w
	for n := r.count(0); n > 0 && r.err == nil; n-- {
		across := int(r.fixed(0, 1))
		entity := BlockEntityData{Pos: cube.Pos{X: int(column.X)<<4 | across>>4, Z: int(column.Z)<<4 | across&15}}
		r.int16(&entity.Pos.Y)
		r.varInt(&entity.Type)
		if entity.NBT = r.skipNBT(); entity.IsSign() {
			entity.NBT = bytes.Clone(entity.NBT)
			column.Signs = append(column.Signs, entity)
		}
	}
	w.data = r.data
}

// Sign is what a sign says. Its lines are a player's or a plugin's words.
type Sign struct {
	Front, Back [SignLines]string
	// Waxed says that it can no longer be changed, and Acts that a click on it runs a command or the like.
	Waxed, Acts bool
}

// Side returns the lines of the front or the back.
func (s *Sign) Side(front bool) *[SignLines]string {
	if front {
		return &s.Front
	}
	return &s.Back
}

func signSideName(front bool) string {
	if front {
		return "front_text"
	}
	return "back_text"
}

// SignFromTag reads a sign's block entity as that protocol has it. Before 1.21.5 its lines are JSON.
func SignFromTag(protocol int, tag nbt.Tag) Sign {
	sign := Sign{Waxed: tag.Get("is_waxed").Bool()}
	for _, front := range []bool{true, false} {
		for i := range SignLines {
			line := Text{tag.Get(signSideName(front), "messages").Index(i)}
			if protocol < v1_21_5 {
				if parsed, err := TextFromJSON(line.tag.Text()); err == nil {
					line = parsed
				}
			}
			sign.Side(front)[i] = line.String()
			sign.Acts = sign.Acts || line.tag.Get("clickEvent").Exists() || line.tag.Get("click_event").Exists()
		}
	}
	return sign
}

// Tag returns the sign's block entity as that protocol has it.
func (s Sign) Tag(protocol int) nbt.Tag {
	fields := []nbt.Field{nbt.F("is_waxed", nbt.Bool(s.Waxed))}
	for _, front := range []bool{true, false} {
		var lines []nbt.Tag
		for line := range slices.Values(s.Side(front)[:]) {
			if protocol < v1_21_5 {
				line = Plain(line).JSON()
			}
			lines = append(lines, nbt.String(line))
		}
		fields = append(fields, nbt.F(signSideName(front), nbt.Compound(nbt.F("messages", nbt.List(lines...)))))
	}
	return nbt.Compound(fields...)
}

// OpenSignEditor lets the player write on a side of a sign. Plugins also use it to ask for a line of text.
type OpenSignEditor struct {
	Pos   cube.Pos
	Front bool
}

func (p *OpenSignEditor) layout(w *wire) {
	w.pos(&p.Pos)
	w.bool(&p.Front)
}

// SignUpdate answers OpenSignEditor.
type SignUpdate struct {
	Pos   cube.Pos
	Front bool
	Lines [SignLines]string
}

func (p *SignUpdate) layout(w *wire) {
	if w.pos(&p.Pos); w.protocol < v26_3 {
		w.bool(&p.Front)
	}
	for i := range p.Lines {
		w.limitedString(&p.Lines[i], MaxSignLine)
	}
	if w.protocol >= v26_3 {
		w.bool(&p.Front)
	}
}

// OpenBook shows the book in a hand. A plugin puts one there for just that moment.
type OpenBook struct{ Hand Hand }

func (p *OpenBook) layout(w *wire) { enum(w, &p.Hand, OffHand) }

// EditBook replaces the pages of the book and quill in a hotbar slot, and with a Title signs it.
type EditBook struct {
	Slot  int
	Pages []string
	Title *string
}

func (p *EditBook) layout(w *wire) {
	w.varInt(&p.Slot)
	if list(w, &p.Pages, func(w *wire, page *string) { w.limitedString(page, MaxBookPage) }); len(p.Pages) > MaxBookPages {
		w.failf("a book has more than %d pages", MaxBookPages)
	}
	optional(w, &p.Title, func(w *wire, title *string) { w.limitedString(title, MaxBookTitle) })
}

// TextLength returns the length of text as the game counts it, in UTF-16 units.
func TextLength(text string) (units int) {
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}
