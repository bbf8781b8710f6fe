package cmd

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/Tnze/go-mc/offline"
	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/join"
)

// botOptions are the flags of the bot command.
type botOptions struct {
	app.BotsOnly
	host string
	port uint16
	obey []string
}

func botCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bot",
		Short: "Serve the bot tools over stdio, for any offline-mode server or world opened to LAN",
		Args:  cobra.NoArgs,
	}
	var o botOptions
	bindDirFlag(command, &o.Dir)
	flags := command.Flags()
	flags.StringVar(&o.host, "host", "localhost", "the game server's host")
	flags.Uint16Var(&o.port, "port", 25565, "its port; a world opened to LAN shows its own in the chat")
	flags.StringVar(&o.Fleet.DefaultBot, "username", "LLMBot", "the bot's player name")
	flags.StringVar(&o.Fleet.Join.Version, "version", "", "the game release to speak, such as 1.21.11 (default: the one that the server asks for)")
	flags.IntVar(&o.Fleet.MaxBots, "max-bots", botkit.DefaultMaxBots, "the most bots at once")
	flags.IntVar(&o.Fleet.Join.ViewDistance, "view-distance", join.DefaultViewDistance, "in chunks, from 2 to 32")
	flags.BoolVar(&o.Rules.AttackPlayers, "attack-players", false, "let bots hit players")
	flags.BoolVar(&o.Fleet.Join.TryUnknownRelease, "try-unknown-release", false, "try a release newer than any that this program knows")
	flags.StringSliceVar(&o.obey, "obey", nil, "players, by exact name or UUID, who may say stop, come, follow and stay to a bot")
	flags.StringVar(&o.Fleet.MemoryDir, "memory", "", "the folder of what the bots remember (default: one for this host and port, among your settings)")
	gameDataFlags(command, &o.GameData)
	command.RunE = func(command *cobra.Command, _ []string) error { return untilInterrupted(command, o.serve) }
	return command
}

func (o *botOptions) serve(ctx context.Context) error {
	if distance := o.Fleet.Join.ViewDistance; distance < 2 || distance > 32 {
		return fmt.Errorf("--view-distance must be from 2 to 32, not %d", distance)
	}
	if o.Fleet.MaxBots < 1 {
		return fmt.Errorf("--max-bots must be at least 1, not %d", o.Fleet.MaxBots)
	}
	if err := join.CheckVersion(o.Fleet.Join.Version); err != nil {
		return fmt.Errorf("--version: %w", err)
	}
	o.Fleet.Join.Address = net.JoinHostPort(o.host, strconv.Itoa(int(o.port)))
	if err := o.listObeyed(); err != nil {
		return err
	}
	// A client may start this program with no home folder. The bots then remember only while it runs.
	if settings, err := os.UserConfigDir(); err == nil && o.Fleet.MemoryDir == "" {
		o.Fleet.MemoryDir = filepath.Join(settings, "mcsteward", "memory", url.QueryEscape(o.Fleet.Join.Address))
	}
	return o.Serve(ctx)
}

// listObeyed takes a name for the UUID that an offline-mode server gives it.
func (o *botOptions) listObeyed() error {
	var players []uuid.UUID
	for _, listed := range o.obey {
		id, err := uuid.Parse(listed)
		if join.IsAccountName(listed) {
			id = offline.NameToUUID(listed)
		} else if err != nil {
			return fmt.Errorf("--obey: %.40q is neither a player's name nor a UUID", listed)
		}
		players = append(players, id)
	}
	o.Fleet.Hooks.Obeys = func(_ context.Context, player uuid.UUID) bool { return slices.Contains(players, player) }
	return nil
}
