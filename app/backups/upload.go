package backups

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/app/config"
)

// UploadSource returns what there is to upload from the server in dir.
func UploadSource(library backup.Library, dir string) (source remote.Source, err error) {
	source.StateDir = config.StateDir(dir)
	if source.Store, err = library.Store(); errors.Is(err, store.ErrNoStore) {
		return source, nil
	} else if err == nil {
		source.Server, err = library.ServerID()
	}
	return source, err
}

// Key returns the key of a server that has a configuration. It makes one if there is none.
func Key(settings *config.Config) (key remote.Key, made bool, err error) {
	if err := config.RefuseRoot(settings.Dir); err != nil {
		return key, false, err
	}
	return remote.EnsureKey(config.StateDir(settings.Dir))
}

// Upload brings the remote up to date, after any upload that an instance has under way. It calls onNewKey if it makes a key.
func Upload(ctx context.Context, settings *config.Config, onNewKey func(), progress Progress) (remote.Synced, error) {
	if !settings.Remote().IsSet() {
		return remote.Synced{}, fmt.Errorf("there is no remote; under backups in %s, write remote: {url: \"s3://bucket/prefix\"} or \"sftp://user@host/path\"", config.Path(settings.Dir))
	}
	key, made, err := Key(settings)
	if err != nil {
		return remote.Synced{}, err
	} else if made {
		onNewKey()
	}
	source, err := UploadSource(backup.OpenLibrary(settings.Dir, settings.Backups), settings.Dir)
	if err != nil {
		return remote.Synced{}, err
	}
	return remote.Upload(ctx, settings.Remote(), key, source, remote.SyncOptions{Progress: progress})
}
