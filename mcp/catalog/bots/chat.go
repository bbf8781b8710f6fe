package bots

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func chatTools() []botTool {
	return []botTool{
		callTool(about{
			Name: "send_chat", Toolset: access.BotBasics, Aliases: []string{"say"}, Effect: tool.Changes,
			Description: "Say something in chat, also during a job. A leading / makes it a command: by default only travel such as /home, /spawn, /warp NAME and /tpa PLAYER, if the server has them.",
			Options:     func() access.Options { return new(chatOptions) },
			Example:     `send_chat("Hello!")`,
		}, []tool.Property{botArgument}, sendChat),
		callTool(about{
			Name: "read_chat", Toolset: access.BotBasics, Effect: tool.Reads, Long: true,
			Description: "Read the latest chat, whispers and system messages, or those after a cursor; can wait for a new one.",
			Example:     `const {cursor} = read_chat(); read_chat({cursor, wait: 1}).messages`,
		}, []tool.Property{botArgument}, readChat),
	}
}

type sayArgs struct {
	Message string `json:"message"`
}

type said struct{ action.Said }

func (s said) String() string {
	switch {
	case len(s.Replies) > 0:
		return "Sent the command. The server said:\n" + tool.Quote(strings.Join(s.Replies, "\n"))
	case s.Command:
		return "Sent the command. The server has said nothing to it so far."
	case s.Queued > 0:
		return fmt.Sprintf("Sent %d lines; %d more will follow, about one a second.", s.Sent, s.Queued)
	case s.Sent > 1:
		return fmt.Sprintf("Sent, in %d lines.", s.Sent)
	}
	return "Sent."
}

func sendChat(ctx context.Context, c *botCall, in sayArgs) (out said, err error) {
	bot, err := c.bot()
	if err != nil {
		return out, err
	}
	err = bot.DoAside(ctx, c.caller, func(a *action.Actor) (err error) {
		out.Said, err = action.Say(a, in.Message)
		return err
	})
	for i, reply := range out.Replies {
		out.Replies[i] = c.Profile.Logs.Mask(reply)
	}
	return out, err
}

type readChatArgs struct {
	Count  int     `json:"count" default:"10" min:"1"`
	Cursor *int    `json:"cursor" min:"0"`
	Wait   float64 `json:"wait,omitempty" doc:"seconds" min:"0"`
}

type chatPage struct{ botkit.ChatPage }

func (p chatPage) String() string {
	footer := fmt.Sprintf("cursor=%d", p.Cursor)
	if p.More > 0 {
		footer += fmt.Sprintf("; %d more follow", p.More)
	}
	if p.Missed > 0 {
		footer += fmt.Sprintf("; %d earlier ones are no longer kept", p.Missed)
	}
	if len(p.Messages) == 0 {
		return "No messages. " + footer
	}
	lines := make([]string, len(p.Messages))
	for i, entry := range p.Messages {
		lines[i] = chatLine(entry)
	}
	return tool.Quote(strings.Join(lines, "\n")) + "\n" + footer
}

// chatLine indents any further lines of a message, so that they cannot pass for another's.
func chatLine(entry client.Entry) string {
	line := "[system] " + entry.Text
	switch entry.Kind {
	case client.Chat:
		line = fmt.Sprintf("<%s> %s", entry.Sender, entry.Text)
	case client.Whisper:
		line = fmt.Sprintf("[whisper] <%s> %s", entry.Sender, entry.Text)
	}
	return strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == '\n' || r == '\r' }), "\n    ")
}

func readChat(ctx context.Context, c *botCall, in readChatArgs) (chatPage, error) {
	bot, err := c.bot()
	if err != nil {
		return chatPage{}, err
	}
	wait := time.Duration(min(in.Wait, tool.Patience.Seconds()) * float64(time.Second))
	page, err := bot.ReadChat(ctx, botkit.ChatQuery{Count: in.Count, After: in.Cursor, Wait: wait})
	page.Messages = slices.Clone(page.Messages)
	for i, entry := range page.Messages {
		page.Messages[i].Text = c.Profile.Logs.Mask(entry.Text)
	}
	return chatPage{page}, err
}
