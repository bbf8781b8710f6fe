package cmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/wrapper/terminal"
)

func consoleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "console",
		Short: "Join the console of a running instance; Ctrl-C leaves it running",
		Args:  cobra.NoArgs,
	}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		folder, err := instanceDir(*dir)
		if err != nil {
			return err
		}
		conn, err := control.Dial(config.StateDir(folder), control.ConsoleRequest)
		if err != nil {
			return err
		}
		return untilInterrupted(command, func(ctx context.Context) error { return terminal.Join(ctx, conn, os.Stdin, os.Stdout) })
	}
	return command
}
