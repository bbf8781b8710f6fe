package cmd

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog"
)

// botOptions are the flags of the bot command.
type botOptions struct {
	dir      *string
	host     string
	port     uint16
	fleet    botkit.Config
	rules    access.BotRules
	gameData reports.Config
}

func botCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bot",
		Short: "Serve the bot tools over stdio, for any offline-mode server or world opened to LAN",
		Args:  cobra.NoArgs,
	}
	o := botOptions{dir: dirFlag(command)}
	flags := command.Flags()
	flags.StringVar(&o.host, "host", "localhost", "the game server's host")
	flags.Uint16Var(&o.port, "port", 25565, "its port; a world opened to LAN shows its own in the chat")
	flags.StringVar(&o.fleet.DefaultBot, "username", "LLMBot", "the bot's player name")
	flags.IntVar(&o.fleet.MaxBots, "max-bots", botkit.DefaultMaxBots, "the most bots at once")
	flags.IntVar(&o.fleet.Join.ViewDistance, "view-distance", join.DefaultViewDistance, "in chunks, from 2 to 32")
	flags.BoolVar(&o.rules.AttackPlayers, "attack-players", false, "let bots hit players")
	flags.BoolVar(&o.fleet.Join.TryUnknownRelease, "try-unknown-release", false, "try a release newer than any that this program knows")
	gameDataFlags(command, &o.gameData)
	command.RunE = func(command *cobra.Command, _ []string) error { return untilInterrupted(command, o.serve) }
	return command
}

func (o *botOptions) serve(ctx context.Context) error {
	if distance := o.fleet.Join.ViewDistance; distance < 2 || distance > 32 {
		return fmt.Errorf("--view-distance must be from 2 to 32, not %d", distance)
	}
	if o.fleet.MaxBots < 1 {
		return fmt.Errorf("--max-bots must be at least 1, not %d", o.fleet.MaxBots)
	}
	if o.gameData.Jar != "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("--jar needs a cache folder: %w", err)
		}
		o.gameData.CacheDir = filepath.Join(cache, "mcsteward", "gamedata")
	}
	o.fleet.Join.Address = net.JoinHostPort(o.host, strconv.Itoa(int(o.port)))
	o.fleet.Join.Data = reports.NewSource(ctx, o.gameData).Release
	o.fleet.Join.SpareNamesake = true
	root, err := folder.Open(*o.dir)
	if err != nil && *o.dir != "." { // A client may start this program in a folder that it cannot read.
		return err
	} else if err == nil {
		defer root.Close()
		if _, err := root.Stat("server.properties"); err == nil {
			o.fleet.Hooks.CheckName = players.BotGate(root)
		}
	}
	fleet := botkit.NewFleet(o.fleet)
	defer fleet.Close()
	// The bot joins while the client is still introducing itself.
	if _, err := fleet.Bot(botkit.Caller{}, ""); err != nil {
		return err
	}
	service := mcp.NewService(mcp.Options{Catalog: catalog.Bots{Fleet: fleet, AnyCommand: true}.Tools()})
	defer service.Close()
	return service.ServeStdio(ctx, &access.Profile{Name: "stdio", Preset: access.Player, Bots: o.rules})
}
