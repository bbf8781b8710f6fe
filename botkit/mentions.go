package botkit

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
)

// urgentFor is how long a mention that has not been delivered still ends a wait.
const urgentFor = time.Minute

// hearing is what the bots of a fleet have been told.
type hearing struct {
	// mentions holds the whispers to any bot, and the chat with its name.
	mentions client.Journal

	mu sync.Mutex
	// delivered holds each caller's cursor in mentions.
	delivered map[string]int
	// spoken is closed when any bot hears anything. It is nil while nobody waits.
	spoken chan struct{}
}

// heard is called on the bot's loop.
func (b *Bot) heard(entry client.Entry) {
	h := &b.fleet.hearing
	if entry.To != "" {
		h.mentions.Add(entry)
		b.takeOrder(entry)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.spoken != nil {
		close(h.spoken)
		h.spoken = nil
	}
}

// WatchChat calls changed with the name of each bot that has heard something, until ctx ends. Lines that come together may share a call.
func (f *Fleet) WatchChat(ctx context.Context, changed func(bot string)) {
	told := map[*Bot]int{}
	for {
		spoken, cursors := f.hearing.next(), map[*Bot]int{}
		f.mu.Lock()
		bots := slices.Clone(f.bots)
		f.mu.Unlock()
		for _, bot := range bots {
			if cursors[bot] = bot.Chat.Cursor(); cursors[bot] != told[bot] {
				changed(bot.name)
			}
		}
		told = cursors
		select {
		case <-spoken:
		case <-ctx.Done():
			return
		}
	}
}

func (h *hearing) next() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.spoken == nil {
		h.spoken = make(chan struct{})
	}
	return h.spoken
}

// TakeMentions returns what has been said to the caller's bots since it last asked, oldest first.
// Each entry's To names the bot.
func (f *Fleet) TakeMentions(caller Caller) (mentions []client.Entry) {
	h := &f.hearing
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, entry := range h.mentions.Since(h.delivered[caller.Name]) {
		if h.delivered[caller.Name] = entry.Cursor; caller.MayUseBot(entry.To) == nil {
			mentions = append(mentions, entry)
		}
	}
	return mentions
}

// AwaitMention returns true once TakeMentions has something recent for the caller, or false when ctx ends.
// What bots of the fleet say to each other does not count.
func (f *Fleet) AwaitMention(ctx context.Context, caller Caller) bool {
	f.hearing.mu.Lock()
	mentions, delivered := &f.hearing.mentions, f.hearing.delivered[caller.Name]
	f.hearing.mu.Unlock()
	for cursor := delivered; ctx.Err() == nil; mentions.Wait(ctx, cursor) {
		for _, entry := range mentions.Since(cursor) {
			if cursor = entry.Cursor; caller.MayUseBot(entry.To) == nil && !f.has(entry.Sender) && time.Since(entry.Time) < urgentFor {
				return true
			}
		}
	}
	return false
}

func (f *Fleet) has(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.named(name) != nil
}
