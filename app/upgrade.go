package app

import (
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/app/config"
)

// openUpgrader comes after the doctor, the backups and the count of players.
func (in *Instance) openUpgrader(root *folder.Folder) {
	in.parts.Upgrader = upgrade.New(upgrade.Config{
		Folder: root, Server: in.server, Downtime: in.parts.Downtime(), Backups: in.parts.Backups, Feed: in.feed, Doctor: in.parts.Doctor,
		Setup: in.setup, SetMemory: in.setMemory,
	})
	in.onClose(in.parts.Upgrader.Close)
}

func (in *Instance) setMemory(size string) error {
	return in.gateway.Edit(func(settings *config.Config) (*config.Config, error) {
		return settings.WithText(size, "server", "memory")
	})
}
