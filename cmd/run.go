package cmd

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

func runCommand(extra tool.Set) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [-- COMMAND...]",
		Short: "Run the server in a folder, with its console, the MCP endpoint and bots",
	}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 && command.ArgsLenAtDash() != 0 {
			return errors.New("put -- before the server's command, and name the folder with --dir")
		}
		in, err := openInstance(*dir)
		if err != nil {
			return err
		}
		defer in.close()
		return in.supervise(extra, func(ctx context.Context) (launch.Command, error) {
			options := in.settings.Load().Launch()
			if len(args) > 0 {
				options.Command = args
			}
			return launch.Find(ctx, in.dir, options)
		}, func() {})
	}
	return command
}

// supervise runs the server that find names until a signal comes. started is called once it is on its way.
func (in *instance) supervise(extra tool.Set, find func(context.Context) (launch.Command, error), started func()) error {
	settings := in.settings.Load().Server
	supervisor := wrapper.New(wrapper.Config{
		Dir: in.dir, Command: find, Feed: in.feed,
		Restart: settings.Restart, StopTimeout: settings.StopTimeout, TermTimeout: settings.TermTimeout,
		Probe: func(ctx context.Context) error {
			_, err := in.ping(ctx)
			return err
		},
	})
	in.server = supervisor
	if err := in.openTools(extra); err != nil {
		return err
	}
	return in.serve(func() {
		if err := supervisor.Start(); err != nil {
			slog.Error("the server was not started", "error", err)
		}
		started()
	})
}
