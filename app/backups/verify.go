package backups

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
)

// Progress is told how much is done, of how much. It is called from several goroutines.
type Progress func(done, total int64)

// Verified is what was found in one group.
type Verified struct {
	store.Report
	Archives int
}

// Verify reads every byte of a group. An archive that is damaged is reported like a snapshot that has lost everything.
func (b *Backups) Verify(ctx context.Context, group Group, progress Progress) (v Verified, err error) {
	options := store.VerifyOptions{Progress: progress}
	if group.copy != nil {
		v.Report, err = group.copy.Verify(ctx, options)
		return v, err
	}
	local, err := b.Library.Store()
	if err == nil {
		v.Report, err = local.Verify(ctx, options)
	}
	if err != nil && !errors.Is(err, store.ErrNoStore) {
		return v, err
	}
	for _, archive := range group.Backups {
		if archive.Kind != backup.Archive {
			continue
		}
		v.Archives, v.Bytes = v.Archives+1, v.Bytes+archive.Size
		if err := readArchive(ctx, b.Library.ArchivePath(archive.Name)); ctx.Err() != nil {
			return v, context.Cause(ctx)
		} else if err != nil {
			v.Affected = append(v.Affected, store.Affected{Snapshot: archive.Name, Files: []string{fmt.Sprintf("the whole archive (%v)", err)}})
		}
	}
	return v, nil
}

func readArchive(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	plain, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer plain.Close()
	archive := tar.NewReader(plain)
	if _, err = archive.Next(); errors.Is(err, io.EOF) {
		return errors.New("it is empty")
	}
	for err == nil {
		_, err = archive.Next()
	}
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, plain) // The last checksum follows the archive's end.
	}
	return err
}

// Repair uploads the named files of a remote group again, and whatever else it lacks. The group must be this server's present copy.
func (b *Backups) Repair(ctx context.Context, group Group, damaged []string, progress Progress) error {
	source, err := UploadSource(b.Library, b.Settings.Dir)
	if err != nil {
		return err
	} else if source.Store == nil || group.copy == nil || b.remote.Folder(source) != group.copy.Folder {
		return errors.New("it was not uploaded from the backups in this folder, so it cannot be repaired from here")
	}
	if _, err = b.remote.Sync(ctx, source, remote.SyncOptions{Again: damaged, Progress: progress}); err != nil {
		return err
	}
	return group.copy.Reopen()
}
