package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/vouch"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// Bots configures the bots.
type Bots struct {
	// Name is the bot that joins at the first call.
	Name string `yaml:"name"`
	Max  int    `yaml:"max"`
	// ViewDistance is in chunks; 0 means the default.
	ViewDistance      int      `yaml:"viewDistance"`
	Vouch             bool     `yaml:"vouch"`
	SessionServer     string   `yaml:"sessionServer"`
	TransferHosts     []string `yaml:"transferHosts"`
	TryUnknownRelease bool     `yaml:"tryUnknownRelease"`
	ProtectedAreas    []Area   `yaml:"protectedAreas"`
	// Obey lists the players, by name or UUID, who may give the bots simple orders in chat.
	Obey []string `yaml:"obey"`
}

// Area is a box between two corners, each [x, y, z].
type Area struct {
	Name      string `yaml:"name"`
	Dimension string `yaml:"dimension"`
	From      []int  `yaml:"from"`
	To        []int  `yaml:"to"`
}

func defaultBots() Bots { return Bots{Name: "Steward", Max: 10} }

// Areas returns the protected areas.
func (b Bots) Areas() []action.Area {
	areas := make([]action.Area, len(b.ProtectedAreas))
	for i, a := range b.ProtectedAreas {
		areas[i] = action.Area{
			Name: a.Name, Dimension: a.Dimension,
			From: cube.Pos{X: a.From[0], Y: a.From[1], Z: a.From[2]}, To: cube.Pos{X: a.To[0], Y: a.To[1], Z: a.To[2]},
		}
	}
	return areas
}

func (c *Config) checkBots() error {
	b := c.Bots
	switch {
	case !logline.IsPlayerName(b.Name):
		return c.wrong(errors.New("must be a player name: up to 16 letters, digits and underscores"), "bots", "name")
	case b.Max < 1:
		return c.wrong(errors.New("must be at least 1"), "bots", "max")
	case b.ViewDistance != 0 && (b.ViewDistance < 2 || b.ViewDistance > 32):
		return c.wrong(errors.New("must be from 2 to 32 chunks"), "bots", "viewDistance")
	}
	if _, err := vouch.ChooseUpstream(b.SessionServer, ""); err != nil {
		return c.wrong(err, "bots", "sessionServer")
	}
	for _, player := range b.Obey {
		if !logline.IsPlayerName(player) && uuid.Validate(player) != nil {
			return c.wrong(fmt.Errorf("%.40q is neither a player's name nor a UUID", player), "bots", "obey")
		}
	}
	for i, area := range b.ProtectedAreas {
		if len(area.From) != 3 || len(area.To) != 3 {
			return c.wrong(fmt.Errorf("area %d needs from: [x, y, z] and to: [x, y, z]", i+1), "bots", "protectedAreas")
		}
		// A misspelt dimension would protect nothing, and say nothing.
		if !slices.Contains([]string{"", "overworld", "the_nether", "the_end"}, area.Dimension) && !strings.Contains(area.Dimension, ":") {
			return c.wrong(fmt.Errorf("the dimension of area %d must be overworld, the_nether, the_end, or a full id such as mymod:moon", i+1), "bots", "protectedAreas")
		}
	}
	return nil
}
