package app

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"

	"github.com/google/uuid"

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
	settings, memoryDir := in.settings.Load().Bots, filepath.Join(config.StateDir(in.dir), "memory")
	fleet := botkit.NewFleet(botkit.Config{
		Join:       join.Options{Data: reports.NewSource(in.ctx, source).Release, ViewDistance: settings.ViewDistance},
		DefaultBot: settings.Name, MaxBots: settings.Max, Jobs: &in.jobs,
		MemoryDir: memoryDir, SpawnedFile: filepath.Join(memoryDir, "spawned.json"),
		ProtectedAreas: func() []action.Area { return in.settings.Load().Bots.Areas() },
		Hooks: botkit.Hooks{
			CheckName: in.parts.Players.AdmitBot, Prepare: in.host.Prepare, Explain: in.host.Explain, Removed: in.host.Removed,
			Needed: in.wakeForBot, Say: in.host.Say, Whispered: in.host.Whispered, ExplainRefusal: in.host.ExplainRefusal, SpawnProtection: in.host.SpawnProtection,
			Obeys: in.botsObey, Locate: in.parts.Players.Locate,
		},
	})
	in.onClose(fleet.Close)
	in.fleet, in.parts.Bots = fleet, bots.Bots{Fleet: fleet, Schematics: in.openFile, Locate: in.parts.Players.Locate}
}

func (in *Instance) botsObey(_ context.Context, player uuid.UUID) bool {
	return in.parts.Players.Among(in.settings.Load().Bots.Obey, player)
}

// bringBotsBack starts those that were spawned before a restart, and the default one if players may give it orders.
func (in *Instance) bringBotsBack() {
	spawnBot, _ := in.dispatcher.Catalog().Find("spawn_bot")
	err := in.fleet.Rejoin(func(name string) (botkit.Caller, bool) {
		profile := in.dispatcher.ProfileNamed(name)
		if name == consoleProfile {
			profile = in.owner.Profile()
		}
		if profile == nil || !profile.GrantsInScripts(spawnBot.Access()) {
			return botkit.Caller{}, false
		}
		return in.parts.Bots.CallerOf(profile), true
	})
	if len(in.settings.Load().Bots.Obey) > 0 {
		err = errors.Join(err, in.JoinDefaultBot())
	}
	if err != nil {
		slog.Warn("not every bot has come back", "error", err)
	}
}

// JoinDefaultBot brings the default bot in without waiting for a call that needs it.
func (in *Instance) JoinDefaultBot() error {
	_, err := in.fleet.Bot(botkit.Caller{}, in.settings.Load().Bots.Name)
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
