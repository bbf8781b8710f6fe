package cmd

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/gateway"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

func checkCommand(extra tool.Set) *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Validate the configuration, changing nothing", Args: cobra.NoArgs}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		settings, err := loadConfig(*dir)
		if err != nil {
			return err
		}
		if _, err := settings.Grants(tool.Join(catalog.Listing(), extra)); err != nil {
			return err
		}
		if files := settings.Certificates(); settings.SSL.Enabled && files.CertFile != "" {
			if err := certs.CheckFiles(files.CertFile, files.KeyFile); err != nil {
				return err
			}
		}
		if err := settings.Launch().CheckFiles(command.Context(), settings.Dir); err != nil {
			return fmt.Errorf("%s: server: %w", config.Path(settings.Dir), err)
		}
		fmt.Fprintf(command.OutOrStdout(), "The configuration is valid.\nEndpoint: %s\nProfiles: %s\n",
			settings.LocalURL(settings.Port), gateway.DescribeProfiles(settings))
		for _, fault := range slices.Concat(doubts(settings, settings.Launch()), properties.Misreadings(settings.Dir)) {
			fmt.Fprintln(command.OutOrStdout(), "Warning:", fault)
		}
		return nil
	}
	return command
}

// doubts names the valid settings that will not do, in this folder, what their owner expects.
func doubts(settings *config.Config, start launch.Options) (found []string) {
	game, _ := properties.LoadServer(settings.Dir) // Misreadings has its faults.
	if port, _ := game.Port("server-port", wrapper.DefaultPort); port != 0 && port == settings.Port {
		found = append(found, fmt.Sprintf("port in config.yml is the MCP endpoint's, but %d is the game's too; the game's is server-port in server.properties", port))
	}
	if own := start.OwnFlags(settings.Dir); own != "" && (start.Memory != "" || len(start.JVMFlags) > 0) {
		found = append(found, "server.memory and server.jvmFlags in config.yml have no effect, since "+own+" has flags of its own; set them there")
	}
	if dir := settings.Resolve(settings.Backups.Dir); dir != "" {
		if _, err := os.Stat(filepath.Dir(filepath.Clean(dir))); err != nil {
			found = append(found, fmt.Sprintf("no backup can be made, since the folder above backups.dir is missing: %v", err))
		}
	}
	return found
}
