// Package cmd is the mcsteward command line: flags, signals, and the wiring of the parts.
package cmd

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/internal/version"
)

// Main runs the command line and exits.
func Main() {
	root := &cobra.Command{
		Use:           "mcsteward",
		Short:         "Run a Minecraft server, with admin tools and bots for AI clients over MCP",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand()
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "mcsteward:", err)
		os.Exit(1)
	}
}

// dirFlag adds --dir to a command that acts on a server.
func dirFlag(command *cobra.Command) *string {
	dir := command.Flags().String("dir", ".", "the server's folder")
	_ = command.MarkFlagDirname("dir") // The flag exists.
	return dir
}
