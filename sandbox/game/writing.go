package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// The ids of signs in the registry block_entity_type.
const (
	signType        = 7
	hangingSignType = 8
)

// signs holds a level's signs that have text. They are not saved.
type signs struct {
	texts map[cube.Pos]proto.Sign
	// changed are those of which the players have yet to be told.
	changed []cube.Pos
}

// Sign returns what the sign at pos says.
func (l *Level) Sign(pos cube.Pos) proto.Sign { return l.signs.texts[pos] }

// SetSign changes the sign at pos, if there is one.
func (l *Level) SetSign(pos cube.Pos, sign proto.Sign) {
	if !l.Block(pos).Is("*_sign") {
		return
	}
	if l.signs.texts == nil {
		l.signs.texts = map[cube.Pos]proto.Sign{}
	}
	l.signs.texts[pos], l.signs.changed = sign, append(l.signs.changed, pos)
	delete(l.frames, pos.Column())
}

func (l *Level) signData(pos cube.Pos) proto.BlockEntityData {
	data := proto.BlockEntityData{Pos: pos, Type: signType}
	if l.Block(pos).Is("*_hanging_sign") {
		data.Type = hangingSignType
	}
	data.NBT, _ = nbt.Append(nil, l.Sign(pos).Tag(l.game.Data.Protocol)) // A line is far shorter than a tag may be.
	return data
}

func (l *Level) signsIn(column cube.ColumnPos) (all []proto.BlockEntityData) {
	for pos := range l.signs.texts {
		if pos.Column() == column {
			all = append(all, l.signData(pos))
		}
	}
	return all
}

func (l *Level) announceSigns() {
	for _, pos := range l.signs.changed {
		for _, p := range l.players {
			if p.chunks.sent[pos.Column()] && l.Block(pos).Is("*_sign") {
				p.send(new(l.signData(pos)))
			}
		}
	}
	l.signs.changed = nil
}

// editSign opens the editor. It is always for the front, whichever side the player faces.
func (p *Player) editSign(b blocks.Block) {
	if sign := p.Level.Sign(b.Pos); b.Is("*_sign") && !sign.Waxed && p.mayBuild() {
		p.Level.SetSign(b.Pos, sign)
		p.editing = &b.Pos
		p.resend(b.Pos)
		p.send(&proto.OpenSignEditor{Pos: b.Pos, Front: true})
	}
}

func (p *Player) writeSign(update *proto.SignUpdate) {
	sign := p.Level.Sign(update.Pos)
	if p.editing == nil || *p.editing != update.Pos || sign.Waxed {
		p.game.Log.Warn("Player %s just tried to change non-editable sign", p.Name)
		return
	}
	for i, line := range update.Lines {
		sign.Side(update.Front)[i] = proto.Plain(line).String()
	}
	p.editing = nil
	p.Level.SetSign(update.Pos, sign)
}

func (p *Player) editBook(edit *proto.EditBook) {
	if (edit.Slot < 0 || edit.Slot >= menu.HotbarSlots) && edit.Slot != menu.OffHandSlot {
		return
	}
	stack, book := &p.Inventory.Slots[edit.Slot], &proto.Book{}
	if !p.game.Data.Item(stack.Item).Is(gamedata.Writable) {
		return
	}
	for _, page := range edit.Pages {
		book.Pages = append(book.Pages, proto.Plain(page))
	}
	if edit.Title != nil {
		stack.Item = p.game.Data.Items.Named("written_book").ID
		book.Signed, book.Title, book.Author = true, *edit.Title, p.Name
	}
	details := stack.Details()
	details.Book = book
	stack.Extra, stack.Patch = &details, ""
}
