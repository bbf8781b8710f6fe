package cmd

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/mcp/audit"
)

func auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "audit",
		Short:   "Show what was done and by which profile, with masked diffs; needs no running instance",
		Example: "  mcsteward audit --since 12h --profile admin",
		Args:    cobra.NoArgs,
	}
	dir := dirFlag(command)
	var query audit.Query
	since := command.Flags().String("since", "", "an age (15m, 2h, 3d), a time (14:30) or a date (2026-01-31 14:30)")
	command.Flags().StringVar(&query.Profile, "profile", "", "only this profile's calls")
	command.Flags().IntVar(&query.Limit, "limit", 1000, "the most entries to show, the latest; 0 shows all")
	command.RunE = func(command *cobra.Command, _ []string) error {
		folder, err := instanceDir(*dir)
		if err == nil && !hasSettings(folder) {
			_, err = config.Load(folder) // Its error tells the user that mcsteward has not run here.
		}
		if err == nil && *since != "" {
			query.Since, err = logs.ParseSince(*since, time.Now())
		}
		if err != nil {
			return err
		}
		found, err := audit.Read(command.Context(), config.StateDir(folder), query)
		if err != nil {
			return err
		}
		fmt.Fprintln(command.OutOrStdout(), cmp.Or(found.Lines(), "No entries."))
		if found.Cut {
			command.PrintErrf("These are the latest %d entries; --limit 0 shows all.\n", query.Limit)
		}
		if found.Damaged > 0 {
			command.PrintErrf("%d damaged lines could not be read.\n", found.Damaged)
		}
		return nil
	}
	return command
}
