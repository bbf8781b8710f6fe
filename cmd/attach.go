package cmd

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const rconPasswordVariable = "MCSTEWARD_RCON_PASSWORD"

func attachCommand(extra []tool.Tool) *cobra.Command {
	command := &cobra.Command{
		Use:   "attach",
		Short: "Serve the endpoint and bots beside a server that something else started",
		Args:  cobra.NoArgs,
	}
	options := instanceFlags(command, extra)
	address := command.Flags().String("rcon", "", "RCON's host[:port], if not as in server.properties; "+rconPasswordVariable+" overrides the password")
	gameDataFlags(command, &options.GameData)
	command.AddCommand(saveOnGuardCommand())
	command.RunE = func(*cobra.Command, []string) error {
		return withInstance(options, func(in *app.Instance) error {
			rcon := app.RCON{Address: *address, Password: os.Getenv(rconPasswordVariable)}
			if err := in.Attach(rcon, saveOnGuardFor(in.Dir(), *address)); err != nil {
				return err
			}
			return serve(in, nil)
		})
	}
	return command
}
