// Package backup makes, keeps and restores backups of a server: snapshots of its
// folder and its worlds, in a store that package store describes.
package backup

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

// Config is the backups section of config.yml. Start from DefaultConfig.
type Config struct {
	// Every is the time between scheduled backups. Zero makes none.
	Every time.Duration `yaml:"every"`
	// Keep is how many of the latest scheduled backups are kept at least. Older ones thin out by age.
	Keep int `yaml:"keep"`
	// KeepManual is the same for those made on request. Neither kind displaces the other.
	KeepManual int `yaml:"keepManual"`
	// Exclude holds globs of what to leave out. One that starts with "!" brings in what is left out by default.
	Exclude []string `yaml:"exclude"`
	// ReserveMiB is the free space that a backup or a file tool must leave on its disk.
	ReserveMiB int `yaml:"reserveMiB"`
	// Dir holds the backups. It is relative to the server folder; empty means .mcsteward/backups.
	Dir string `yaml:"dir"`
	// Remote is where a copy of the backups goes. Its own Validate checks it.
	Remote remote.Config `yaml:"remote"`
}

// DefaultConfig returns the settings of a configuration that says nothing.
func DefaultConfig() Config {
	return Config{Every: time.Hour, Keep: 7, KeepManual: 10, ReserveMiB: 1024}
}

// Reserve is ReserveMiB in bytes.
func (c Config) Reserve() int64 { return int64(c.ReserveMiB) << 20 }

// otherMachine matches a URL, and the host:path of scp, rsync and rclone, but no drive letter.
var otherMachine = &lazy.Regexp{Pattern: `^(?:[^/\\:]+@)?(?:[A-Za-z][\w.+-]+|\d+(?:\.\d+){3}|\[[\da-fA-F:]+\]):`}

// Validate reports the first setting that makes no sense.
func (c Config) Validate() error {
	switch {
	case c.Every != 0 && c.Every < time.Second:
		return fmt.Errorf("every is %s; write a time such as 1h, or 0 for no schedule", c.Every)
	case c.Keep < 1 || c.KeepManual < 1:
		return errors.New("keep and keepManual must be at least 1")
	case c.ReserveMiB < 0 || int64(c.ReserveMiB) > 1<<40:
		return fmt.Errorf("reserveMiB is %d; write the mebibytes to leave free, such as 1024", c.ReserveMiB)
	case otherMachine.MatchString(strings.TrimSpace(c.Dir)):
		return errors.New(`dir must be a folder on this machine; for another, remove dir and write remote: {url: "sftp://user@host/path"} or "s3://bucket/prefix"`)
	case c.Dir == "~" || strings.HasPrefix(c.Dir, "~/") || strings.HasPrefix(c.Dir, "$"):
		return fmt.Errorf("dir is %q, but no shell expands it; write the whole path", c.Dir)
	}
	return validateGlobs(c.Exclude)
}
