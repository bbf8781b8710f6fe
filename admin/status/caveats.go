package status

import (
	"context"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/gamesettings"
	"github.com/mcsteward/mcsteward/internal/properties"
)

func (m *Monitor) gameServer(ctx context.Context) gamesettings.Server {
	software := m.identify(ctx, m.config.Server.Status())
	return gamesettings.Server{Flavour: software.Flavour, Release: software.Release, Bukkit: software.Bukkit}
}

// CommandCaveat says how a console command falls short on this server, or, if it was rejected, what to do instead.
func (m *Monitor) CommandCaveat(ctx context.Context, command string, rejected bool) (gamesettings.Caveat, bool) {
	if !gamesettings.MayHaveCaveat(command) {
		return gamesettings.Caveat{}, false
	}
	if rejected {
		return m.gameServer(ctx).OfRejected(command)
	}
	settings, _ := properties.LoadServer(m.config.Dir) // An unreadable file has no keys.
	return m.gameServer(ctx).OfCommand(command, settings.String("difficulty", ""))
}

// PropertyCaveats runs change, and says how what that did to server.properties falls short on this server.
func (m *Monitor) PropertyCaveats(ctx context.Context, change func()) []gamesettings.Caveat {
	before, _ := properties.LoadServer(m.config.Dir) // An unreadable file has no keys.
	change()
	after, _ := properties.LoadServer(m.config.Dir)
	world := after.String("level-name", "world")
	if !filepath.IsAbs(world) {
		world = filepath.Join(m.config.Dir, world)
	}
	_, noWorld := os.Stat(world)
	return m.gameServer(ctx).OfProperties(before, after, noWorld == nil)
}
