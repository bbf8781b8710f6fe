package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
)

// Remote returns backups.remote with its path resolved.
func (c *Config) Remote() remote.Config {
	settings := c.Backups.Remote
	if rest, fromHome := strings.CutPrefix(settings.IdentityFile, "~/"); fromHome {
		home, _ := os.UserHomeDir() // Without one, the file is not found.
		settings.IdentityFile = filepath.Join("/", home, rest)
	}
	settings.IdentityFile = c.Resolve(settings.IdentityFile)
	return settings
}

func (c *Config) checkRemote() error {
	settings := c.Remote()
	if err := settings.Validate(); err != nil {
		return c.wrong(err, "backups", "remote")
	}
	if settings.IdentityFile != "" && c.Exposes(settings.IdentityFile) {
		return c.wrong(errors.New("it lies in the server folder, where backups and file tools would reach it; move it into .mcsteward, or elsewhere"), "backups", "remote", "identityFile")
	}
	return nil
}

// Exposes reports whether path lies in the server folder, and outside the state folder that no tool or backup reads.
func (c *Config) Exposes(path string) bool {
	within := func(dir string) bool {
		dir, _ = filepath.Abs(dir) // It fails only without a working folder.
		path, _ = filepath.Abs(path)
		rest, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rest)
	}
	return within(c.Dir) && !within(StateDir(c.Dir))
}
