package app

import (
	"fmt"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/app/backups"
	"github.com/mcsteward/mcsteward/app/config"
)

// startUploads keeps the remote in step with the backups. Call it once the console can show what it has to say.
func (in *Instance) startUploads() {
	manager := in.parts.Backups
	uploads := remote.StartUploader(remote.UploaderConfig{
		StateDir: config.StateDir(in.dir), Events: &in.events,
		Source:   func() (remote.Source, error) { return backups.UploadSource(manager.Library(), in.dir) },
		OnNewKey: func() { fmt.Fprintln(in.feed.Notices(), "[mcsteward]", NewKeyNotice(in.dir)) },
	})
	in.onClose(uploads.Close)
	manager.WatchRemote(uploads.Status)
	manager.OnChange(func(backup.Change) { uploads.Wake() })
	in.uploads.Store(uploads)
	in.configureUploads()
}

func (in *Instance) configureUploads() {
	if uploads := in.uploads.Load(); uploads != nil {
		uploads.Configure(in.settings.Load().Remote())
	}
}

// NewKeyNotice tells the owner to keep the key. It does not hold the key, since consoles are logged.
func NewKeyNotice(dir string) string {
	return "IMPORTANT: remote backups are encrypted with a new key that exists only on this machine. Without it, nobody can restore them.\n" +
		"Run this now, and keep what it prints somewhere else, such as in a password manager:\n  " + CommandLine(dir, "backup", "key")
}
