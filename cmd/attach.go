package cmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/bothost"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/attach"
)

const rconPasswordVariable = "MCSTEWARD_RCON_PASSWORD"

func attachCommand(extra tool.Set) *cobra.Command {
	command := &cobra.Command{
		Use:   "attach",
		Short: "Serve the endpoint and bots beside a server that something else started",
		Args:  cobra.NoArgs,
	}
	dir := dirFlag(command)
	address := command.Flags().String("rcon", "", "RCON's host[:port], if not as in server.properties; "+rconPasswordVariable+" overrides the password")
	var gameData reports.Config
	gameDataFlags(command, &gameData)
	command.AddCommand(deputyCommand())
	command.RunE = func(*cobra.Command, []string) error {
		in, err := openInstance(*dir)
		if err != nil {
			return err
		}
		defer in.close()
		server, err := attach.Open(attach.Config{
			Dir: in.dir, Feed: in.feed, Address: *address, Password: os.Getenv(rconPasswordVariable),
			Ping: func(ctx context.Context, address string) error {
				_, err := bothost.Ping(ctx, in.dir, address)
				return err
			},
		})
		if err != nil {
			return needsOwner{err}
		}
		in.server, in.gameData = server, gameData
		if err := in.openTools(extra); err != nil {
			return err
		}
		in.admin.Backups.SetDeputy(deputyFor(in.dir, *address))
		return in.serve(func() {})
	}
	return command
}
