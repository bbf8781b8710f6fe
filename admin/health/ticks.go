package health

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// Ticks is how long the last hundred ticks took, in milliseconds.
type Ticks struct {
	Average float64
	// P95 and P99 are 0 if the server gave none.
	P95, P99 float64
	// Budget is what a tick may take: 50, unless the tick rate was changed.
	Budget float64
	// Mode is "frozen" or "sprinting" after those /tick commands, and otherwise "".
	Mode string
	// Time is when the server said so.
	Time time.Time
}

// PerSecond is the tick rate that the average allows.
func (t Ticks) PerSecond() float64 { return 1000 / max(t.Average, t.Budget) }

// Overloaded tells that the server cannot keep its tick rate.
func (t Ticks) Overloaded() bool { return t.Average > t.Budget }

// tickFigure is bounded, so that no figure or rate is infinite. The host's locale may give it a decimal comma.
const tickFigure = `(\d{1,12}(?:[.,]\d{0,20})?) ?ms`

var (
	averageLine     = &lazy.Regexp{Pattern: `^Average time per tick: ` + tickFigure + `(?: \(Target: ` + tickFigure + `)?`}
	percentilesLine = &lazy.Regexp{Pattern: `^Percentiles: .*P95: ` + tickFigure + `,? P99: ` + tickFigure}
)

// AskTicks asks the server for its tick times, which writes six lines to its log. They are nil if it does not say.
// What it answers, or that it does not, enters the verdict.
func (w *Watcher) AskTicks(ctx context.Context) (ticks *Ticks, unanswered bool) {
	since := w.config.Server.Status().Since
	reply, err := w.config.Server.Run(ctx, "tick query", console.Options{Timeout: 5 * time.Second, Background: true})
	if unanswered = errors.Is(err, console.ErrNoAnswer); err != nil && !unanswered {
		return nil, false
	}
	if ticks = parseTicks(reply.Text()); ticks != nil {
		ticks.Time = time.Now()
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if now := w.present(); now.since.Equal(since) {
		if now.missedQuery = unanswered; !unanswered {
			now.Ticks, now.lagging, now.answered = ticks, ticks != nil && ticks.Overloaded() && ticks.Mode != "sprinting", true
			now.TicksOutdated = false
		}
	}
	return ticks, unanswered
}

func parseTicks(reply string) *Ticks {
	// RCON joins the messages of a reply with nothing between them.
	reply = strings.NewReplacer("Average time", "\nAverage time", "Percentiles:", "\nPercentiles:").Replace(reply)
	number := func(text string) float64 {
		value, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // An absent one is 0.
		return value
	}
	var ticks Ticks
	for line := range strings.SplitSeq(reply, "\n") {
		if match := averageLine.FindStringSubmatch(line); match != nil {
			if ticks.Average, ticks.Budget = number(match[1]), number(match[2]); ticks.Budget == 0 {
				ticks.Budget = 50
			}
		} else if match := percentilesLine.FindStringSubmatch(line); match != nil {
			ticks.P95, ticks.P99 = number(match[1]), number(match[2])
		}
		for _, mode := range []string{"frozen", "sprinting"} {
			if strings.HasPrefix(line, "The game is "+mode) {
				ticks.Mode = mode
			}
		}
	}
	if ticks.Budget == 0 {
		return nil
	}
	return &ticks
}
