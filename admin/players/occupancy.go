package players

import (
	"context"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/wrapper"
)

// Occupancy counts the people on a server. Our own bots are not people.
type Occupancy struct {
	Directory *Directory
	// Bots names the bots that there are now.
	Bots func() []string
}

// People goes by the log, and sends no command.
func (o Occupancy) People() int { return o.people(o.Directory.Tracked()) }

// ConfirmEmpty asks the server, since a plugin can hide a join from the log. It is false if there is no answer.
func (o Occupancy) ConfirmEmpty(ctx context.Context) bool {
	online := o.Directory.Online(ctx)
	return online.State == wrapper.Running && !online.Unconfirmed && o.people(online) == 0
}

func (o Occupancy) people(online Online) int {
	count, bots := max(online.Count, len(online.Players)), o.Bots()
	for _, session := range online.Players {
		if slices.ContainsFunc(bots, func(bot string) bool { return strings.EqualFold(bot, session.Name) }) {
			count--
		}
	}
	return count
}
