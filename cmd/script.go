package cmd

import (
	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/botkit/script"
)

// scriptEngineCommand is the child process in which run_code's JavaScript runs.
func scriptEngineCommand() *cobra.Command {
	return &cobra.Command{
		Use:    script.ChildArgument,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(*cobra.Command, []string) error { return script.Serve() },
	}
}
