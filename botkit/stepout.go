package botkit

import (
	"errors"
	"time"

	"github.com/mcsteward/mcsteward/botkit/client"
)

// stepOutTime covers the five seconds for which players must sleep, on a slow server too.
const stepOutTime = 12 * time.Second

var errSteppedOut = errors.New("left the server for a few seconds, so that the players in bed can skip the night")

// idleAwake counts the bots that keep the night from passing, and could stop that.
func (f *Fleet) idleAwake() (count int) {
	for _, bot := range f.Bots(Caller{}) {
		state, err := bot.Presence()
		if err != nil || state.GameMode == client.Creative || state.GameMode == client.Spectator {
			continue // It has no reflexes, and would stay.
		}
		if state.Dimension == "overworld" && !state.Sleeping && bot.Job() == nil {
			count++
		}
	}
	return count
}
