package app

import (
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/upgrade"
)

// openUpgrader comes after the doctor, the backups and the count of players.
func (in *Instance) openUpgrader(root *folder.Folder) {
	in.parts.Upgrader = upgrade.New(upgrade.Config{
		Folder: root, Server: in.server, Downtime: in.parts.Downtime(), Backups: in.parts.Backups, Feed: in.feed, Doctor: in.parts.Doctor, Setup: in.setup,
	})
	in.onClose(in.parts.Upgrader.Close)
}
