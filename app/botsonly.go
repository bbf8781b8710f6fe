package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/bots"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
)

// BotsOnly serves the bot tools on standard input and output, for a server that mcsteward does not look after.
type BotsOnly struct {
	// Dir is the server's folder if it is on this machine, so that no bot takes a player's name.
	Dir      string
	Fleet    botkit.Config
	Rules    access.BotRules
	GameData reports.Config
}

// Serve returns when the client leaves or ctx ends.
func (o BotsOnly) Serve(ctx context.Context) error {
	if o.GameData.Jar != "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("--jar needs a cache folder: %w", err)
		}
		o.GameData.CacheDir = filepath.Join(cache, "mcsteward", "gamedata")
	}
	o.Fleet.Join.Data = reports.NewSource(ctx, o.GameData).Release
	o.Fleet.Join.SpareNamesake = true
	root, err := folder.Open(o.Dir)
	if err != nil && o.Dir != "." { // A client may start this program in a folder that it cannot read.
		return err
	} else if err == nil {
		defer root.Close()
		if _, err := root.Stat("server.properties"); err == nil {
			o.Fleet.Hooks.CheckName = players.BotGate(root)
		}
	}
	fleet := botkit.NewFleet(o.Fleet)
	defer fleet.Close()
	// The bot joins while the client is still introducing itself.
	if _, err := fleet.Bot(botkit.Caller{}, ""); err != nil {
		return err
	}
	dispatcher := dispatch.New(dispatch.Config{Catalog: bots.Bots{Fleet: fleet, AnyCommand: true}.Tools()})
	defer dispatcher.Close()
	return mcp.NewService(dispatcher, nil).ServeStdio(ctx, &access.Profile{Name: "stdio", Preset: access.Player, Bots: o.Rules})
}
