package health

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// signs are what the server's output has shown since they were last taken.
type signs struct {
	// alive tells of a line that only a ticking server writes.
	alive bool
	// behind is the most that it said it had fallen behind.
	behind time.Duration
	// tickCommand tells that /tick has changed how it ticks.
	tickCommand bool
	// saving holds from the start of a save-all to its end.
	saving bool
}

// logSigns passes signs from the log's reader to the run.
type logSigns struct {
	mu sync.Mutex
	signs
}

func (l *logSigns) take() signs {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.signs
	l.signs = signs{saving: taken.saving}
	return taken
}

func (w *Watcher) readLog(ctx context.Context, feed *console.Subscription) {
	defer feed.Close()
	for line := range feed.Lines(ctx) {
		w.log.note(line)
	}
}

var (
	tickWords = []string{"The game is", "tick rate to", "Sprint completed"}
	// signWords spare most lines of a flood from being parsed.
	signWords = append([]string{"Sav", "Unable to save", "keep up", "logged in with", "Done ("}, tickWords...)
)

func (l *logSigns) note(line string) {
	for _, word := range signWords {
		if strings.Contains(line, word) {
			l.noteRecord(logline.Parse(line))
			return
		}
	}
}

func (l *logSigns) noteRecord(record logline.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	starts := func(prefixes ...string) bool { return affix.HasPrefix(record.Message, prefixes...) }
	switch event := record.Event(); {
	case event.Kind == logline.Lag:
		l.alive, l.behind = true, max(l.behind, time.Duration(event.Number)*time.Millisecond)
	case event.Kind == logline.Login || event.Kind == logline.Done:
		l.alive, l.saving = true, false
	case starts("Saving the game"):
		l.saving = true
	case starts("Saved the game", "Unable to save the game"):
		l.saving = false
	case slices.ContainsFunc(tickWords, func(word string) bool { return strings.Contains(record.Message, word) }):
		l.tickCommand = true // A player's command is logged in brackets, so the words may stand anywhere.
	}
}
