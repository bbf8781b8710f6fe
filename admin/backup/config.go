// Package backup makes, keeps and restores archives of a server's worlds.
// A backup is an ordinary .tar.zst file, which "tar -xf" opens.
package backup

import (
	"errors"
	"fmt"
	"time"
)

// Config is the backups section of config.yml. Start from DefaultConfig.
type Config struct {
	// Every is the time between scheduled backups. Zero makes none.
	Every time.Duration `yaml:"every"`
	// Keep is how many scheduled backups are kept.
	Keep int `yaml:"keep"`
	// KeepManual is how many of those made on request are kept. Neither kind displaces the other.
	KeepManual int `yaml:"keepManual"`
	// ReserveMiB is the free space that a backup or a file tool must leave on its disk.
	ReserveMiB int `yaml:"reserveMiB"`
	// Dir holds the backups. It is relative to the server folder; empty means .mcsteward/backups.
	Dir string `yaml:"dir"`
}

// DefaultConfig returns the settings of a configuration that says nothing.
func DefaultConfig() Config { return Config{Keep: 7, KeepManual: 10, ReserveMiB: 1024} }

// Reserve is ReserveMiB in bytes.
func (c Config) Reserve() int64 { return int64(c.ReserveMiB) << 20 }

// Validate reports the first setting that makes no sense.
func (c Config) Validate() error {
	switch {
	case c.Every != 0 && c.Every < time.Second:
		return fmt.Errorf("every is %s; write a time such as 6h, or 0 for no schedule", c.Every)
	case c.Keep < 1 || c.KeepManual < 1:
		return errors.New("keep and keepManual must be at least 1")
	case c.ReserveMiB < 0 || int64(c.ReserveMiB) > 1<<40:
		return fmt.Errorf("reserveMiB is %d; write the mebibytes to leave free, such as 1024", c.ReserveMiB)
	}
	return nil
}
