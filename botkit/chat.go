package botkit

import (
	"context"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
)

// ChatQuery selects from what a bot has heard.
type ChatQuery struct {
	// Count bounds the messages.
	Count int
	// After asks for the first messages after that cursor. Nil asks for the latest.
	After *int
	// Wait is how long to wait for a message that is not the bot's own: one
	// after the cursor, or with no cursor the next.
	Wait time.Duration
}

// ChatPage is the answer to a ChatQuery.
type ChatPage struct {
	Messages []client.Entry `json:"messages"`
	// Cursor continues after these messages.
	Cursor int `json:"cursor"`
	// More counts the messages after these, and Missed those before them that were asked for but are no longer kept.
	More   int `json:"more"`
	Missed int `json:"missed"`
}

// ReadChat returns chat, whispers and system messages, oldest first.
func (b *Bot) ReadChat(ctx context.Context, query ChatQuery) (ChatPage, error) {
	// What was heard can be read while the server is away; it may say why.
	if b.Chat.Cursor() == 0 {
		if _, err := b.ready(ctx); err != nil {
			return ChatPage{}, err
		}
	}
	latest := b.Chat.Cursor()
	after := max(0, latest-query.Count)
	if query.After != nil && *query.After <= latest { // A later one is from before a restart.
		after = *query.After
	}
	if query.Wait > 0 {
		if query.After == nil {
			after = latest
		}
		b.awaitOthers(ctx, after, query.Wait)
	}
	kept := b.Chat.Since(after)
	page := ChatPage{Messages: append([]client.Entry{}, kept[:min(query.Count, len(kept))]...), Cursor: after}
	if shown := len(page.Messages); shown > 0 {
		page.Cursor, page.More, page.Missed = page.Messages[shown-1].Cursor, len(kept)-shown, kept[0].Cursor-after-1
	}
	return page, context.Cause(ctx)
}

func (b *Bot) awaitOthers(ctx context.Context, after int, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		heard := b.Chat.Since(after)
		if slices.ContainsFunc(heard, func(entry client.Entry) bool { return entry.Sender != b.name }) {
			return
		}
		if len(heard) > 0 {
			after = heard[len(heard)-1].Cursor
		}
		b.Chat.Wait(ctx, after)
	}
}
