package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/gateway"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func checkCommand(extra []tool.Tool) *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Validate the configuration, changing nothing", Args: cobra.NoArgs}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		settings, err := loadConfig(*dir)
		if err != nil {
			return err
		}
		warnings, err := app.Check(command.Context(), settings, extra)
		if err != nil {
			return err
		}
		fmt.Fprintf(command.OutOrStdout(), "The configuration is valid.\nEndpoint: %s\nProfiles: %s\n",
			settings.LocalURL(settings.Port), gateway.DescribeProfiles(settings))
		for _, fault := range warnings {
			fmt.Fprintln(command.OutOrStdout(), "Warning:", fault)
		}
		return nil
	}
	return command
}
