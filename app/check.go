package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// Check reports why an instance could not run with settings, and otherwise what is doubtful in them. It changes nothing.
func Check(ctx context.Context, settings *config.Config, extra []tool.Tool) (warnings []string, err error) {
	builtin, err := withExtra(catalog.Listing(), extra)
	if err != nil {
		return nil, err
	}
	if _, err := settings.Grants(builtin); err != nil {
		return nil, err
	}
	if files := settings.Certificates(); settings.SSL.Enabled && files.CertFile != "" {
		if err := certs.CheckFiles(files.CertFile, files.KeyFile); err != nil {
			return nil, err
		}
	}
	if err := settings.Launch().CheckFiles(ctx, settings.Dir); err != nil {
		return nil, fmt.Errorf("%s: server: %w", config.Path(settings.Dir), err)
	}
	return append(settingWarnings(settings, settings.Launch()), properties.Misreadings(settings.Dir)...), nil
}

// settingWarnings names the valid settings that will not do, in this folder, what their owner expects.
func settingWarnings(settings *config.Config, start launch.Options) (found []string) {
	game, _ := properties.LoadServer(settings.Dir) // properties.Misreadings reports this file's faults.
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
