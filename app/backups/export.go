package backups

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// advancing turns runs of bytes into progress.
func advancing(total int64, progress Progress) func(bytes int64) {
	var done atomic.Int64
	return func(bytes int64) { progress(done.Add(bytes), total) }
}

// Export writes a backup as an ordinary tar.zst.
func (b *Backups) Export(ctx context.Context, found Found, out io.Writer, progress Progress) error {
	if found.Snapshot == nil {
		archive, err := os.Open(b.Library.ArchivePath(found.Name))
		if err != nil {
			return err
		}
		defer archive.Close()
		_, err = io.Copy(out, archive)
		return err
	}
	view, err := b.view(found)
	if err != nil {
		return err
	}
	return view.Export(ctx, out, advancing(view.Snapshot.Bytes, progress))
}

// ExportFile is Export to a new file, which gets its name only once it is whole.
func (b *Backups) ExportFile(ctx context.Context, found Found, path string, progress Progress) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, fmt.Errorf("%s is there already; name a new file, such as server.tar.zst", path))
	}
	if b.Settings.Exposes(path) {
		if err := config.RefuseRoot(b.Settings.Dir); err != nil {
			return err
		}
	}
	out, err := os.CreateTemp(filepath.Dir(path), atomicfile.TempPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(out.Name())
	if err := errors.Join(b.Export(ctx, found, out, progress), out.Sync(), out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), path)
}
