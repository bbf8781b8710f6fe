package bothost

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// whisperQueue is how many whispers may wait for an answer; more are dropped.
const whisperQueue = 32

// PlayerAccess is the player profile, the only one that can be asked about in the game.
type PlayerAccess struct {
	// Status says in a line whether and where the endpoint listens.
	Status func() string
	// Token returns the profile's token. NewToken replaces it first.
	Token, NewToken func() (string, error)
}

type whisper struct {
	sender  uuid.UUID
	request string
}

// Say shows a bot's line to everyone, as chat would. The words are a component's
// plain text, so they cannot become a selector, a link or a command.
func (h *Host) Say(ctx context.Context, name, text string) error {
	if h.connectionOf(name).transferred {
		return errors.New("the server that the bot was transferred to takes only signed chat, and bots cannot sign")
	}
	if err := h.tellraw(ctx, "@a", proto.Translate("chat.type.text", proto.Plain(name), proto.Plain(text))); err != nil {
		return fmt.Errorf("this server takes only signed chat, and its console did not pass the line on: %w", err)
	}
	slog.Info("bot chat", "bot", name, "text", text) // The server does not log tellraw.
	return nil
}

// tellraw keeps the server's reply out of its error, since a reply can quote the message.
func (h *Host) tellraw(ctx context.Context, audience string, message proto.Text) error {
	reply, err := h.config.Server.Run(ctx, "tellraw "+audience+" "+message.JSON(), console.Options{Background: true, Timeout: commandTimeout})
	if text := reply.Text(); err == nil && (strings.Contains(text, console.SyntaxMark) || strings.Contains(text, "No player was found")) {
		return errors.New("tellraw was refused")
	}
	return err
}

// Whispered takes "mcp status", "mcp token" and "mcp newtoken". Only online
// mode makes a sender's UUID proof of who sent it.
func (h *Host) Whispered(name string, sender uuid.UUID, text string) (consumed bool) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) != 2 || words[0] != "mcp" || !h.connectionOf(name).verified {
		return false
	}
	if request := words[1]; request != "status" && request != "token" && request != "newtoken" {
		return false
	}
	select {
	case h.whispers <- whisper{sender, words[1]}:
	default:
	}
	return true
}

func (h *Host) answerWhispers(ctx context.Context) {
	for {
		select {
		case w := <-h.whispers:
			if err := safe.Call("an operator's whisper", func() error { return h.answer(ctx, w) }); err != nil {
				slog.Warn("a whisper went unanswered", "request", w.request, "cause", err)
			}
		case <-ctx.Done():
			return
		}
	}
}

// answer goes through the console, so the token passes through no bot and its chat.
func (h *Host) answer(ctx context.Context, w whisper) error {
	name, isOperator := h.config.Players.OnlineOperator(ctx, w.sender)
	// The game takes no UUID here, and any other kind of name could read as a selector.
	if !isOperator || !regexp.MustCompile(`^[\w.]{1,16}$`).MatchString(name) {
		return nil
	}
	slog.Info("an operator asked in the game", "operator", name, "request", "mcp "+w.request)
	return h.tellraw(ctx, name, h.config.Access.answer(w.request))
}

func (a PlayerAccess) answer(request string) proto.Text {
	if request == "status" {
		return proto.Plain("[mcp] " + a.Status())
	}
	get, label := a.Token, "[mcp] The player token (click to copy): "
	if request == "newtoken" {
		get, label = a.NewToken, "[mcp] The new player token (click to copy): "
	}
	token, err := get()
	if err != nil {
		return proto.Plain("[mcp] " + err.Error())
	}
	return proto.Copyable(label+token, token)
}
