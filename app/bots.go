package app

import (
	"io"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/catalog/bots"
)

// openBots makes the instance's fleet. No bot joins until one is needed.
func (in *Instance) openBots() {
	source := in.options.GameData
	source.ServerDir, source.CacheDir = in.dir, filepath.Join(config.StateDir(in.dir), "gamedata")
	settings := in.settings.Load().Bots
	fleet := botkit.NewFleet(botkit.Config{
		Join:       join.Options{Data: reports.NewSource(in.ctx, source).Release, ViewDistance: settings.ViewDistance},
		DefaultBot: settings.Name, MaxBots: settings.Max, Jobs: &in.jobs,
		ProtectedAreas: func() []action.Area { return in.settings.Load().Bots.Areas() },
		Hooks: botkit.Hooks{
			CheckName: in.parts.Players.AdmitBot, Prepare: in.host.Prepare, Explain: in.host.Explain, Removed: in.host.Removed,
			Needed: in.wakeForBot, Say: in.host.Say, Whispered: in.host.Whispered, ExplainRefusal: in.host.ExplainRefusal, SpawnProtection: in.host.SpawnProtection,
		},
	})
	in.onClose(fleet.Close)
	in.fleet, in.parts.Bots = fleet, bots.Bots{Fleet: fleet, Schematics: in.openFile, Locate: in.parts.Players.Locate}
}

// JoinDefaultBot brings the default bot in without waiting for a call that needs it.
func (in *Instance) JoinDefaultBot() error {
	_, err := in.fleet.Bot(botkit.Caller{}, "")
	return err
}

func (in *Instance) openFile(path string) (io.ReadCloser, error) {
	root, err := folder.Open(in.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Open(path)
}

// botGauges tell whether the host keeps up with its bots.
func botGauges(fleet *botkit.Fleet) []mcp.Gauge {
	var bots, ticks, late int64
	for _, bot := range fleet.Bots(botkit.Caller{}) {
		if state, err := bot.Presence(); err == nil {
			bots, ticks, late = bots+1, ticks+state.Now, late+state.LateTicks
		}
	}
	return []mcp.Gauge{
		{Name: "bots", Help: "Bots in the world.", Value: float64(bots)},
		{Name: "bot_ticks", Help: "Ticks that those bots have run since they joined.", Value: float64(ticks)},
		{Name: "bot_late_ticks", Help: "Ticks that they skipped, or began over 25 ms late.", Value: float64(late)},
	}
}
