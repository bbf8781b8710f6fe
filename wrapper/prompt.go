package wrapper

import (
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	startPoll = 250 * time.Millisecond
	// promptAfter is how long a start must be silent to count as waiting for input.
	promptAfter = 500 * time.Millisecond
	// silentAfter is how long a start must be silent for its status to show the last lines.
	silentAfter      = 5 * time.Second
	printedLineCount = 10
)

var question = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(press|hit) \W?(any|a key|enter|return)|[(\[]y(es)?/no?[)\]]|\btype \W?(i agree|yes|true)\b`)
})

// watchStart says in the status why a start makes no progress: a script that
// waits for a key, or a launcher that prints nothing while it downloads.
func (r *run) watchStart() {
	launched := time.Now()
	ticker := time.NewTicker(startPoll)
	defer ticker.Stop()
	var seemedToWait time.Time // the time of the last output, if the poll before this one found it waiting
	for r.s.Status().State == Starting {
		select {
		case <-r.ctx.Done():
			return
		case <-ticker.C:
		}
		last, at := r.output.LastLine()
		if at.IsZero() {
			at = launched
		}
		// It takes two polls, since output may be on its way while the processes are looked at.
		seems := time.Since(at) > promptAfter && r.waitsForInput(last, at)
		waits := seems && seemedToWait.Equal(at)
		if seemedToWait = (time.Time{}); seems {
			seemedToWait = at
		}
		var printed []string
		if waits {
			r.output.PublishUnfinished()
		}
		silent := time.Since(at) > silentAfter
		if waits || silent {
			printed = r.output.Recent(printedLineCount)
		}
		r.locked(func() { r.reportStart(waits, silent, printed) })
	}
}

// waitsForInput judges by the last line, printed at that time, and by what the processes are doing.
func (r *run) waitsForInput(last string, at time.Time) bool {
	traits, asks := r.output.Traits(), question().MatchString(last)
	if !asks && (traits.Headers || strings.Contains(last, "Picked up JDK_JAVA_OPTIONS") || strings.HasPrefix(last, "Downloading ")) {
		return false // The server has been launched, and reads its console long before it can take a command.
	}
	var answered bool
	r.locked(func() { answered = r.answeredAt.After(at) })
	return asks && !answered && !traits.Minecraft || r.process.readsTerminal()
}

// reportStart needs the lock.
func (r *run) reportStart(waits, silent bool, printed []string) {
	status := &r.s.status
	if r.s.run != r || status.State != Starting {
		return
	}
	if waits && len(r.heldLines) > 0 { // As on a terminal, what was typed ahead is the answer.
		_ = r.answerPrompt(r.heldLines[0]) // Nothing else fills the queue before the server is ready.
		r.heldLines = r.heldLines[1:]
		return
	}
	var detail string
	switch {
	case waits:
		detail = "it waits for input, which only the owner can give, at the console"
	case silent && r.output.Traits().Headers:
		detail = `it has printed no "Done" line, and nothing for some time`
	case silent:
		detail = "it has logged nothing yet; a launcher may be downloading the game"
	}
	if waits == status.WaitsForInput && detail == status.Detail && slices.Equal(printed, status.Printed) {
		return
	}
	if waits && !status.WaitsForInput {
		slog.Warn(`The start waits for input. Type the answer here, or "mcp server stop"`)
	}
	r.s.enter(Starting, detail)
	status.WaitsForInput, status.Printed = waits, printed
}

// answerPrompt needs the lock.
func (r *run) answerPrompt(line string) error {
	r.answeredAt = time.Now()
	r.s.enter(Starting, "")
	return r.session.AnswerPrompt(line)
}
