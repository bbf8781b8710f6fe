package botkit

import (
	"cmp"
	"fmt"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Summary is a bot in one line.
type Summary struct {
	Name     string `json:"name"`
	Selected bool   `json:"selected"`
	// Position is nil while the bot is not in the world, and Offline then says why.
	Position  *cube.Vec `json:"position,omitempty"`
	Dimension string    `json:"dimension,omitempty"`
	Health    float32   `json:"health,omitempty"`
	Offline   string    `json:"offline,omitempty"`
	Job       string    `json:"job,omitempty"`
}

// Summary describes the bot without waiting for it. Selected is the caller's to set.
func (b *Bot) Summary() Summary {
	summary := Summary{Name: b.name}
	if state, err := b.Presence(); err != nil {
		summary.Offline = err.Error()
	} else {
		position := state.Body.Pos
		summary.Position, summary.Dimension, summary.Health = &position, state.Dimension, state.Health
	}
	if job := b.Job(); job != nil {
		summary.Job = fmt.Sprintf("%d (%s), running for %v", job.ID, job.Name, job.Status().Elapsed.Round(time.Second))
	}
	return summary
}

func (s Summary) String() string {
	name := s.Name
	if s.Selected {
		name += " (selected)"
	}
	if s.Position == nil {
		return fmt.Sprintf("%s is not in the world: %s", name, s.Offline)
	}
	return fmt.Sprintf("%s is at %v in %s, health %.3g; job: %s", name, *s.Position, s.Dimension, s.Health, cmp.Or(s.Job, "none"))
}
