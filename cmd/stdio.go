package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/mcp/bridge"
)

func stdioCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "stdio",
		Short: "Bridge a client that speaks only stdio to a running endpoint",
		Args:  cobra.NoArgs,
	}
	flags := addEndpointFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return untilInterrupted(command, func(ctx context.Context) error { return bridge.Serve(ctx, flags.locate) })
	}
	return command
}
