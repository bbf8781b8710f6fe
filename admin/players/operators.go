package players

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
)

// SpawnProtectionBinds reports whether ops.json names anyone, which turns spawn protection on, but not this player.
func (d *Directory) SpawnProtectionBinds(name string) bool {
	var operators []listEntry
	return readJSON(d.dir.FS(), "ops.json", &operators) == nil && len(operators) > 0 &&
		!slices.ContainsFunc(operators, func(operator listEntry) bool { return strings.EqualFold(operator.Name, name) })
}

// OnlineOperator returns the name of the player with that UUID, if they are online and an operator.
func (d *Directory) OnlineOperator(ctx context.Context, id uuid.UUID) (name string, ok bool) {
	if _, listed := loadRoster(d.dir.FS()).operators.find(Identity{UUID: id}); !listed {
		return "", false
	}
	for _, session := range d.Online(ctx).Players {
		if session.UUID == id {
			return session.Name, true
		}
	}
	return "", false
}

// Among reports whether a list of UUIDs and names holds a player. A name counts only if the
// server's user cache gives it that UUID, since plugins let players take any name in chat.
func (d *Directory) Among(list []string, player uuid.UUID) bool {
	cache := sync.OnceValue(func() []listEntry { return loadRoster(d.dir.FS()).cache.entries })
	return slices.ContainsFunc(list, func(listed string) bool {
		if id, err := uuid.Parse(listed); err == nil {
			return id == player
		}
		return slices.ContainsFunc(cache(), func(e listEntry) bool { return strings.EqualFold(e.Name, listed) && e.identity().UUID == player })
	})
}
