package client

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// chatAckEvery is how many signed messages the game's own client lets gather before it counts them.
const chatAckEvery = 64

func (c *Client) handleChat(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *proto.SystemChat:
		c.systemChat(packet)
	case *proto.DisguisedChat:
		c.hear(c.entryFor(packet.Envelope, packet.Name.String(), packet.Content.String()), false)
	case *proto.PlayerChat:
		c.playerChat(packet)
	default:
		return false
	}
	return true
}

// systemChat names no sender even where the text does, since any text can be made to.
func (c *Client) systemChat(packet *proto.SystemChat) {
	text := packet.Content.String()
	c.countSleepers(packet.Content)
	// Plugins redraw the line above the hotbar all the time; the game's own notices there are translated.
	if text != "" && (!packet.Overlay || packet.Content.Key() != "") {
		key := packet.Content.Key()
		c.hear(Entry{Kind: System, Text: text}, key == "" || strings.HasPrefix(key, "chat.type.text"))
	}
}

// countSleepers reads the notice that the game shows when someone lies down or gets up.
func (c *Client) countSleepers(notice proto.Text) {
	switch notice.Key() {
	case "sleep.skipping_night":
		c.SleepersLacking = 0
	case "sleep.players_sleeping":
		var counts [2]int // asleep, and needed
		for i, arg := range notice.Args()[:min(len(notice.Args()), len(counts))] {
			counts[i], _ = strconv.Atoi(arg.String()) // What is no number counts as 0.
		}
		if c.SleepersLacking = 0; counts[0] > 0 {
			c.SleepersLacking = max(counts[1]-counts[0], 0)
		}
	}
}

func (c *Client) playerChat(packet *proto.PlayerChat) {
	if packet.Signed {
		if c.unackedChat++; c.unackedChat == chatAckEvery {
			c.write(&proto.ChatAck{Offset: c.unackedChat})
			c.unackedChat = 0
		}
	}
	entry := c.entryFor(packet.Envelope, cmp.Or(c.playerName(packet.Sender), packet.Name.String()), packet.Message)
	entry.SenderID = packet.Sender
	if entry.Kind != Whisper || !c.Whispered(packet.Sender, entry.Text) {
		c.hear(entry, false)
	}
}

func (c *Client) entryFor(envelope proto.Envelope, sender, text string) Entry {
	switch c.Registries.Name("chat_type", envelope.Type) {
	case "msg_command_incoming":
		return Entry{Kind: Whisper, Sender: sender, Text: text}
	case "msg_command_outgoing":
		return Entry{Kind: System, Text: "You whisper to " + envelope.Target.String() + ": " + text}
	}
	return Entry{Kind: Chat, Sender: sender, Text: text}
}
