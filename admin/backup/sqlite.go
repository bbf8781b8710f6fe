package backup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/backup/sqlitecopy"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// databases makes consistent copies of the SQLite databases in one snapshot.
type databases struct {
	// dir takes the copies, and makeRoom says whether one fits.
	dir      string
	makeRoom func(bytes int64) error

	// mu makes the copies one by one, and guards the maps.
	mu sync.Mutex
	// copied need no second copy while saving is off. failed are stored as they lie, with their logs.
	copied map[string]bool
	failed map[string]error
}

// fold takes the logs of databases out of sources, since each copy includes what its log holds.
func (d *databases) fold(sources []store.Source) []store.Source {
	logs := map[string][]fs.FileInfo{}
	sources = slices.DeleteFunc(slices.Clone(sources), func(source store.Source) bool {
		for _, suffix := range sqlitecopy.Suffixes {
			name, ok := strings.CutSuffix(source.Name, suffix)
			if path := strings.TrimSuffix(source.Path, suffix); ok && d.failed[name] == nil && !isLink(path) && sqlitecopy.IsDatabase(path) {
				if suffix != "-shm" {
					logs[name] = append(logs[name], source.Info)
				}
				return true
			}
		}
		return false
	})
	for i, source := range sources {
		sources[i].Companions, sources[i].Keep = logs[source.Name], d.copied[source.Name]
	}
	return sources
}

// substitute implements store.Options.Substitute.
func (d *databases) substitute(ctx context.Context, source store.Source) (string, error) {
	if !sqlitecopy.IsDatabase(source.Path) {
		return "", nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failed[source.Name] != nil {
		return "", nil
	}
	copyPath := filepath.Join(d.dir, fmt.Sprint(atomicfile.TempPrefix, "database-", len(d.copied)))
	err := d.makeRoom(source.Info.Size())
	if err == nil {
		err = sqlitecopy.Copy(ctx, source.Path, copyPath)
	}
	if err != nil {
		_ = os.Remove(copyPath) // The next start tries again.
		d.failed[source.Name] = err
		return "", context.Cause(ctx)
	}
	d.copied[source.Name] = true
	return copyPath, nil
}
