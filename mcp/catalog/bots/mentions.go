package bots

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	// mentionsShown and mentionBytes bound what players can add to one result.
	mentionsShown = 5
	mentionBytes  = 400
	// mentionGrace is how long the call that began a job waits whatever is said. Otherwise any
	// player could turn the result of each short action into a job that has yet to be waited for.
	mentionGrace = 2 * time.Second
)

func (b Bots) chatResource() tool.Resource {
	return tool.Resource{
		Path: "bot/chat", Tool: "read_chat", Param: "bot",
		Description: "The latest chat that a bot has heard. Subscribers hear of each new line.",
		Watch:       func(ctx context.Context, changed func(string)) { b.Fleet.WatchChat(ctx, changed) },
		// Even the moment of a whisper is told only to those who may read it.
		Concerns: func(profile *access.Profile, subscribed, heard string) bool {
			bot, _, _ := b.Fleet.Find(b.CallerOf(profile), subscribed)
			return bot != nil && bot.Name() == heard
		},
	}
}

// listens reports whether a model reads this call's result, and may read chat.
func (c *botCall) listens() bool {
	return c.script == nil && !c.InBackground && !c.Polled && !c.ForResource && c.Profile.Grants(c.shared.access["read_chat"])
}

// mentioned returns a channel that is closed, after grace at the earliest, once
// a player has said something to the caller's bots that the caller has not been told.
func (c *botCall) mentioned(ctx context.Context, grace time.Duration) <-chan struct{} {
	if !c.listens() {
		return nil
	}
	spoken := make(chan struct{})
	safe.Go("waiting for a mention", func() {
		select {
		case <-time.After(grace):
		case <-ctx.Done():
		}
		if c.shared.Fleet.AwaitMention(ctx, c.caller) {
			close(spoken)
		}
	})
	return spoken
}

// withMentions adds to a result, or to a failure, what players have said to the caller's bots since its last call.
func (c *botCall) withMentions(ctx context.Context, result tool.Result, err error) (tool.Result, error) {
	// Nobody reads the result of a call that was given up, and perhaps nobody the last page of a long one.
	if !c.listens() || ctx.Err() != nil || len(result.Text) > tool.MaxText-2*mentionsShown*mentionBytes {
		return result, err
	}
	mentions := c.shared.Fleet.TakeMentions(c.caller)
	if page, ok := result.Data.(chatPage); ok {
		mentions = slices.DeleteFunc(mentions, func(mention client.Entry) bool {
			return slices.ContainsFunc(page.Messages, func(shown client.Entry) bool {
				return shown.To == mention.To && shown.Time.Equal(mention.Time)
			})
		})
	}
	switch {
	case len(mentions) == 0:
	case err != nil:
		err = fmt.Errorf("%w\n%s", err, c.describeMentions(mentions))
	default:
		result.Text += "\n" + c.describeMentions(mentions)
	}
	return result, err
}

func (c *botCall) describeMentions(mentions []client.Entry) string {
	earlier := max(0, len(mentions)-mentionsShown)
	var lines []string
	for _, entry := range mentions[earlier:] {
		entry.Text = brief.Text(mask.Secrets(c.Profile.Logs.Mask(entry.Text)), mentionBytes)
		lines = append(lines, fmt.Sprintf("to %s, %s: %s", entry.To, duration.Ago(entry.Time), chatLine(entry)))
	}
	text := "Said to a bot meanwhile:\n" + tool.Quote(strings.Join(lines, "\n"))
	if earlier > 0 {
		text += fmt.Sprintf("\n%d earlier ones are left out; read_chat has the last 500 lines.", earlier)
	}
	return text
}
