package remote

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

func (s *syncer) remove(ctx context.Context, name string) error {
	err := s.backend.Remove(ctx, path.Join(s.Synced.Folder, name))
	if err == nil {
		delete(s.sizes, name)
	}
	return err
}

// removeLeftovers removes the parts of files that broken uploads have left. They only waste space.
func (s *syncer) removeLeftovers(ctx context.Context) {
	for name := range s.sizes {
		if strings.HasPrefix(path.Base(name), atomicfile.TempPrefix) && s.remove(ctx, name) != nil {
			return
		}
	}
}

// goneHere returns the files on the remote that are not in the local listing.
func (s *syncer) goneHere() []string {
	gone := maps.Clone(s.sizes)
	for _, file := range s.local {
		delete(gone, file.Path)
	}
	return slices.Sorted(maps.Keys(gone))
}

// noteRemoteOnly finds the snapshots that vanished here without being pruned, and holds the packs that they may need.
// It returns the ones that were pruned.
func (s *syncer) noteRemoteOnly() (pruned []string) {
	wasPruned, remoteOnly, anyNew := s.Store.Pruned(), map[string]bool{}, false
	for _, name := range s.goneHere() {
		if wasPruned[name] {
			pruned = append(pruned, name)
		} else if store.SnapshotName(name) != "" {
			remoteOnly[name], anyNew = true, anyNew || !s.ledger.RemoteOnly[name]
		}
	}
	if s.ledger.RemoteOnly = remoteOnly; len(remoteOnly) == 0 {
		clear(s.ledger.Held)
	}
	for name := range s.sizes {
		if anyNew && isPack(name) {
			s.ledger.Held[name] = true
		}
	}
	return pruned
}

// prune follows the local store's pruning. Call it only once all of s.local is on the remote.
func (s *syncer) prune(ctx context.Context) error {
	doomed := s.noteRemoteOnly()
	for _, name := range s.goneHere() {
		if s.ledger.Own[name] && !s.ledger.Held[name] {
			doomed = append(doomed, name)
		}
	}
	for _, set := range []map[string]bool{s.ledger.Own, s.ledger.Held, s.ledger.Flawed} {
		maps.DeleteFunc(set, func(name string, _ bool) bool { return s.sizes[name] == 0 })
	}
	if err := s.ledger.save(s.StateDir); err != nil || len(doomed) == 0 {
		return err
	}
	if !slices.ContainsFunc(s.local, func(file store.File) bool { return isSnapshot(file.Path) }) {
		return errors.New("there is no backup left here")
	}
	// A pack that is missing here may have been lost, and not swept. Then the remote has the only copy.
	report, err := s.Store.Check(ctx)
	if err != nil {
		return err
	} else if !report.Sound() {
		return errors.New("some local backups are damaged or incomplete, and the remote may have what they lack")
	}
	// The check speaks for the listing only if nothing has changed since. Such a change brings another sync.
	if now, err := s.Store.Files(); err != nil || !slices.Equal(now, s.local) {
		return err
	}
	for _, name := range doomed {
		if err := s.remove(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
