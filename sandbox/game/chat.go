package game

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/registry"
)

// Speech is something said by a player, or by the console.
type Speech struct {
	// From is nil unless a player speaks.
	From       *Player
	Name, Text string
	Signed     bool
}

// maxUnacknowledged is the game's 4,096, less the 20 places that its window starts with.
const maxUnacknowledged = 4076

// Print logs a system message.
func (g *Game) Print(text string) {
	if g.Data.Protocol >= protocolSystemChatLabel {
		text = "System chat: " + text
	}
	g.Log.Info("%s", text)
}

// Broadcast sends a system message to the console and every player.
func (g *Game) Broadcast(message lang.Message) {
	g.Print(message.English)
	g.sendAll(g.Players, &proto.SystemChat{Content: message.Text()})
}

// Tell sends the player a system message.
func (p *Player) Tell(text proto.Text) { p.game.sendAll(p.self(), &proto.SystemChat{Content: text}) }

// self returns the player in a list, for sendAll. That drops a message that is too long to encode, and keeps the connection.
func (p *Player) self() []*Player {
	if p.gone {
		return nil
	}
	return []*Player{p}
}

// hint shows a message above the hotbar.
func (p *Player) hint(message lang.Message) {
	p.send(&proto.SystemChat{Content: message.Text(), Overlay: true})
}

// Say is heard by everyone. chatType is registry.Chat, Emote or Announcement.
func (g *Game) Say(speech Speech, chatType int) {
	layout := [...]string{registry.Chat: "<%s> %s", registry.Emote: "* %s %s", registry.Announcement: "[%s] %s"}[chatType]
	if !speech.Signed {
		layout = "[Not Secure] " + layout
	}
	g.Log.Info(layout, speech.Name, speech.Text)
	for _, p := range slices.Clone(g.Players) {
		p.Hear(speech, chatType, "")
	}
}

// Hear delivers speech to one player. target is who an outgoing whisper is for.
func (p *Player) Hear(speech Speech, chatType int, target string) {
	envelope := proto.Envelope{Type: chatType, Name: proto.Plain(speech.Name)}
	if target != "" {
		envelope.Target = proto.Plain(target)
	}
	if speech.From == nil || len(utf16.Encode([]rune(speech.Text))) > proto.MaxChatLength {
		p.game.sendAll(p.self(), &proto.DisguisedChat{Content: proto.Plain(speech.Text), Envelope: envelope})
		return
	}
	p.send(&proto.PlayerChat{
		GlobalIndex: p.chatIndex, Sender: speech.From.UUID, Signed: speech.Signed,
		Message: speech.Text, Time: time.Now().UnixMilli(), Envelope: envelope,
	})
	if p.chatIndex++; !speech.Signed {
		return
	}
	if p.unacknowledged++; p.unacknowledged > maxUnacknowledged {
		p.kick(lang.New("multiplayer.disconnect.too_many_pending_chats", "Too many unacknowledged chat messages"), "no chat_ack")
	}
}

func (p *Player) handleChat(packet *proto.Chat) {
	if !p.acknowledgeChat(packet.Offset) || !p.legal(packet.Message) {
		return
	}
	if p.game.SecureChat && !packet.Signed {
		refusal := lang.New("chat.disabled.missingProfileKey", "Chat disabled due to missing profile public key. Please try reconnecting.")
		p.game.Log.Warn("Failed to update secure chat state for %s: '%s'", p.Name, refusal.English)
		p.Tell(refusal.Text())
		return
	}
	p.game.Say(Speech{p, p.Name, packet.Message, packet.Signed && p.game.Settings.OnlineMode}, registry.Chat)
	p.countSpam(&p.limits.chatSpam)
}

func (p *Player) handleCommand(command string) {
	if !p.legal(command) {
		return
	}
	p.game.RunCommand(p, command)
	if p.game.Data.Protocol >= protocolSplitSpam {
		p.countSpam(&p.limits.commandSpam)
	} else {
		p.countSpam(&p.limits.chatSpam)
	}
}

// acknowledgeChat takes a count of signed messages, and reports whether so many were outstanding.
func (p *Player) acknowledgeChat(offset int) bool {
	if offset < 0 || offset > p.unacknowledged {
		p.kick(lang.New("multiplayer.disconnect.chat_validation_failed", "Chat message validation failure"), "acknowledged messages that were never signed")
	}
	p.unacknowledged -= offset
	return !p.gone
}

func (p *Player) legal(text string) bool {
	illegal := strings.ContainsFunc(text, func(r rune) bool { return r == '§' || r < ' ' || r == 0x7F })
	if illegal {
		p.kick(lang.New("multiplayer.disconnect.illegal_characters", "Illegal characters in chat"), fmt.Sprintf("%q", text))
	}
	return !illegal
}
