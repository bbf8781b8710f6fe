package proto

import (
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const (
	// MaxChatLength is the longest message, in UTF-16 units.
	MaxChatLength = 256

	signatureSize = 256
)

// SystemChat is a message with no sender: a command's reply, a death, or any
// chat that a plugin has formatted.
type SystemChat struct {
	Content Text
	// Overlay puts it above the hotbar, not in the chat.
	Overlay bool
}

func (p *SystemChat) layout(w *wire) {
	w.text(&p.Content)
	w.bool(&p.Overlay)
}

// CustomChatType is the Type of a message whose format the server sent inline.
const CustomChatType = -1

// Envelope says how a message was sent, and the names to show with it.
type Envelope struct {
	// Type is an id in the registry chat_type, or CustomChatType.
	Type int
	// Name is the sender's display name, which teams and plugins can alter.
	Name Text
	// Target is the recipient of an outgoing whisper, or a team.
	Target Text
}

func (w *wire) envelope(e *Envelope) {
	store(w, &e.Type, w.number(e.Type+1)-1)
	if e.Type == CustomChatType {
		w.chatFormat() // for showing
		w.chatFormat() // for narrating
	}
	w.text(&e.Name)
	w.optionalText(&e.Target)
}

func (w *wire) chatFormat() {
	w.string(new("chat.type.text"))
	list(w, &[]int{0, 2}, (*wire).varInt) // the arguments: sender, content
	w.nbt(new(nbt.Compound()))
}

// PlayerChat is a message from a player. Signatures are neither kept nor checked.
type PlayerChat struct {
	// GlobalIndex counts the PlayerChat packets sent to this client; Index, the sender's.
	GlobalIndex, Index int
	Sender             uuid.UUID
	// Signed messages count towards ChatAck.
	Signed bool
	// Message is what was typed.
	Message string
	// Time is in milliseconds since 1970.
	Time int64
	// Decorated is what the server would rather show, if anything.
	Decorated Text
	Envelope
}

func (p *PlayerChat) layout(w *wire) {
	const partlyFiltered = 2
	if w.protocol >= v1_21_5 {
		w.varInt(&p.GlobalIndex)
	}
	w.uuid(&p.Sender)
	w.varInt(&p.Index)
	w.signature(&p.Signed)
	w.limitedString(&p.Message, MaxChatLength)
	w.int64(&p.Time)
	w.padding(8)           // salt
	for range w.count(0) { // messages that the sender had seen
		if cached := w.number(0) != 0; !cached {
			w.take(signatureSize)
		}
	}
	w.optionalText(&p.Decorated)
	if w.number(0) == partlyFiltered {
		w.skipBitSet()
	}
	w.envelope(&p.Envelope)
}

func (w *wire) signature(signed *bool) {
	if w.bool(signed); *signed {
		w.padding(signatureSize)
	}
}

// DisguisedChat is chat that no player has sent, such as the console's `say`.
type DisguisedChat struct {
	Content Text
	Envelope
}

func (p *DisguisedChat) layout(w *wire) {
	w.text(&p.Content)
	w.envelope(&p.Envelope)
}

// Chat is a client's message. A server kicks for §, DEL or a control character.
type Chat struct {
	Message string
	// Time is in milliseconds since 1970.
	Time   int64
	Signed bool
	// Offset is as in ChatAck.
	Offset int
}

func (p *Chat) layout(w *wire) {
	w.limitedString(&p.Message, MaxChatLength)
	w.int64(&p.Time)
	w.padding(8) // salt
	w.signature(&p.Signed)
	w.lastSeen(&p.Offset)
}

func (w *wire) lastSeen(offset *int) {
	w.varInt(offset)
	w.padding(3) // which of the last 20 messages were seen
	if w.protocol >= v1_21_5 {
		w.padding(1) // a checksum of zero is not checked
	}
}

// ChatCommand is a command without its slash. It is always written unsigned.
type ChatCommand struct{ Command string }

func (*ChatCommand) nameIn(int) string { return "chat_command" }

func (p *ChatCommand) layout(w *wire) {
	w.string(&p.Command)
	if w.name == "chat_command_signed" {
		w.take(8 + 8) // time and salt
		for range w.count(0) {
			skipBytes(w)
			w.take(signatureSize)
		}
		w.lastSeen(new(int))
	}
}

// ChatAck counts the signed messages received since the last count. A server
// kicks when 4,096 are outstanding, or when more are counted than it sent.
type ChatAck struct{ Offset int }

func (p *ChatAck) layout(w *wire) { w.varInt(&p.Offset) }
