package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// prunedName is a file that lists the latest snapshots that Remove took, one path on a line.
	prunedName = "pruned"
	// maxPruned covers six weeks of hourly pruning during which a copy cannot be reached.
	maxPruned = 1000
)

// SnapshotName returns the name of the snapshot whose file is at path in a store, or "" if that is no snapshot's file.
func SnapshotName(file string) string {
	if match := snapshotPattern.FindStringSubmatch(path.Base(file)); match != nil && path.Dir(file) == snapshotsDir {
		return match[2]
	}
	return ""
}

func (s *Store) prunedPaths() []string {
	list, _ := fs.ReadFile(s.files, prunedName) // Without the list, a copy keeps more than it needs to.
	return strings.Fields(string(list))
}

// Pruned returns the paths of the latest snapshots that were removed on purpose. A copy of the store should keep any other that is gone.
func (s *Store) Pruned() map[string]bool {
	pruned := map[string]bool{}
	for _, file := range s.prunedPaths() {
		pruned[file] = true
	}
	return pruned
}

// notePruned is called with the lock held, before the snapshots are removed.
func (s *Store) notePruned(snapshots []Snapshot) {
	list := s.prunedPaths()
	for _, snapshot := range snapshots {
		if !slices.Contains(list, snapshot.Path()) {
			list = append(list, snapshot.Path())
		}
	}
	list = list[max(0, len(list)-maxPruned):]
	_ = atomicfile.Write(s.path(prunedName), []byte(strings.Join(list, "\n")+"\n"), 0o600) // A full disk must not prevent the pruning that frees it.
}

// MendPack replaces the damaged pack at path with a copy, if that copy is sound.
func (s *Store) MendPack(ctx context.Context, file string, sound io.Reader) error {
	data := make([]byte, maxPackBytes)
	count, err := io.ReadFull(sound, data)
	if err = unlessShort(err); err != nil {
		return err
	}
	name := idOf(data[:count])
	if packPath(name) != file {
		return damaged("the copy of %s does not match its checksum", file)
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// One that has been swept meanwhile is not brought back.
	if _, err := os.Stat(s.path(file)); errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := atomicfile.Write(s.path(file), data[:count], 0o600); err != nil {
		return err
	}
	s.clearDamage(name)
	return s.refresh()
}
