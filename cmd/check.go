package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/notify"
	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/gateway"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func checkCommand(extra []tool.Tool) *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Validate the configuration, changing nothing", Args: cobra.NoArgs}
	dir := dirFlag(command)
	sendTest := command.Flags().Bool("notify", false, "also send a test message to each entry under notify")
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
		if *sendTest {
			return testNotifications(command, settings.Notify)
		}
		if len(settings.Notify) > 0 {
			fmt.Fprintln(command.OutOrStdout(), "Notifications were not tried; check --notify sends a test.")
		}
		return nil
	}
	return command
}

func testNotifications(command *cobra.Command, targets []notify.Target) error {
	if len(targets) == 0 {
		return errors.New("there is nowhere to send a test; add a webhook under notify in config.yml")
	}
	lines, err := notify.SendTest(command.Context(), targets)
	fmt.Fprintln(command.OutOrStdout(), strings.Join(lines, "\n"))
	return err
}
