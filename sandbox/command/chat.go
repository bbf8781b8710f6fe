package command

import (
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/registry"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

// firstSNBTTextProtocol is that of 1.21.5, from which components in commands are SNBT and not JSON.
const firstSNBTTextProtocol = 770

// speech has a sender only if a player typed it. `execute as` changes only the name that is shown.
func (s *source) speech(text string) game.Speech {
	return game.Speech{From: s.typist, Name: s.name, Text: text}
}

func parseSay(p *parser) action { return p.broadcast(registry.Announcement) }

func parseMe(p *parser) action { return p.broadcast(registry.Emote) }

func (p *parser) broadcast(chatType int) action {
	text := p.message()
	return func(s *source) error {
		s.Game.Say(s.speech(text), chatType)
		return nil
	}
}

func parseMessage(p *parser) action {
	who, text := p.targets(syntax.Players), p.message()
	return who.on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			if s.typist != nil {
				s.typist.Hear(s.speech(text), registry.WhisperOut, e.Name)
			} else {
				s.reply(lang.New("commands.message.display.outgoing", "You whisper to %s: %s", e.Name, text))
			}
			e.Player.Hear(s.speech(text), registry.WhisperIn, "")
		}
		return nil
	})
}

func parseTellRaw(p *parser) action {
	who, text := p.targets(syntax.Players), p.component()
	return who.on(func(_ *source, found []*game.Entity) error {
		for _, e := range found {
			e.Player.Tell(text)
		}
		return nil
	})
}

func (p *parser) component() proto.Text {
	spelling, start := p.Data()
	text, err := proto.TextFromJSON(spelling)
	if p.game.Data.Protocol >= firstSNBTTextProtocol {
		var tag nbt.Tag
		tag, err = nbt.Parse(spelling)
		text = proto.TextFromTag(tag)
	}
	if err != nil {
		p.FailAt(start, lang.New("argument.component.invalid", "Invalid chat component: %s", err))
	}
	return text
}
