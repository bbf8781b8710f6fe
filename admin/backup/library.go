package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

const timeLayout = "2006-01-02T15-04-05.000Z"

var (
	// ErrUnknown is the cause when no backup has a name.
	ErrUnknown = errors.New("there is no backup called")
	// ErrArchive is the cause when something needs a snapshot, and is given an archive.
	ErrArchive = errors.New("is an archive of the worlds, which can only be restored whole or world by world; tar -xf opens it")
)

// Kind says why a backup exists, and so which retention it falls under.
type Kind string

// The kinds of backup.
const (
	Scheduled Kind = "scheduled"
	Manual    Kind = "manual"
	// Before is made before a risky change.
	Before Kind = "before"
	// Archive is a .tar.zst file of the worlds, as earlier releases made them. It is never removed.
	Archive Kind = "archive"
)

// Backup is a snapshot or an archive.
type Backup struct {
	Name  string
	Kind  Kind
	Label string
	Time  time.Time
	// Size is the bytes of an archive, or those that a snapshot added to the store.
	Size int64
	// Snapshot is nil for an archive.
	Snapshot *store.Snapshot
}

// Library is the folder that holds a server's backups. It needs no running instance.
type Library struct {
	serverDir, dir string
}

// OpenLibrary returns the backups of the server in serverDir. There need not be any.
func OpenLibrary(serverDir string, config Config) Library {
	if config.Dir == "" {
		return Library{serverDir, filepath.Join(serverDir, folder.StateDir, "backups")}
	}
	return Library{serverDir, absolute(serverDir, config.Dir)}
}

// Dir returns the folder.
func (l Library) Dir() string { return l.dir }

func (l Library) stateDir() string { return filepath.Join(l.serverDir, folder.StateDir) }

// ArchivePath returns the file of an archive.
func (l Library) ArchivePath(name string) string { return filepath.Join(l.dir, name+archiveExtension) }

// Store opens the store, or returns store.ErrNoStore.
func (l Library) Store() (*store.Store, error) { return store.Open(l.dir) }

func (l Library) snapshots() ([]store.Snapshot, error) {
	s, err := l.Store()
	if errors.Is(err, store.ErrNoStore) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.Snapshots()
}

// List returns the snapshots, the last made first, and then the archives.
func (l Library) List() ([]Backup, error) {
	snapshots, err := l.snapshots()
	if err != nil {
		return nil, err
	}
	archives, err := l.archives()
	return append(Listed(snapshots), archives...), err
}

// Listed returns a store's snapshots as backups, the last made first.
func Listed(snapshots []store.Snapshot) (backups []Backup) {
	for _, s := range slices.Backward(snapshots) {
		backups = append(backups, Backup{s.Name, Kind(s.Kind), s.Label, s.Time, s.Added, &s})
	}
	return backups
}

func (l Library) archives() (found []Backup, err error) {
	entries, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name, isArchive := strings.CutSuffix(entry.Name(), archiveExtension)
		info, err := os.Stat(l.ArchivePath(name))
		if !isArchive || err != nil || !info.Mode().IsRegular() {
			continue
		}
		created, err := time.Parse(timeLayout, name[:min(len(name), len(timeLayout))])
		if err != nil {
			created = info.ModTime()
		}
		found = append(found, Backup{Name: name, Kind: Archive, Time: created, Size: info.Size()})
	}
	sorting.Stable(found, func(a, b Backup) int { return b.Time.Compare(a.Time) })
	return found, nil
}

// Find takes a backup's name, its label, or "latest".
func (l Library) Find(name string) (Backup, error) {
	backups, err := l.List()
	if err != nil {
		return Backup{}, err
	}
	return Find(backups, name)
}

// Find is Library.Find among backups in the order of Library.List.
func Find(backups []Backup, name string) (Backup, error) {
	wanted := strings.TrimSpace(name)
	var names []string
	for _, backup := range backups {
		if backup.Name == strings.TrimSuffix(wanted, archiveExtension) {
			return backup, nil
		}
		names = append(names, backup.Name)
	}
	for _, backup := range backups {
		// The backup from before a restore is the state that was just given up, so a second try must not pick it.
		if backup.Label != "" && strings.EqualFold(backup.Label, wanted) || wanted == Latest && backup.Kind != Before {
			return backup, nil
		} else if backup.Label != "" {
			names = append(names, backup.Label)
		}
	}
	hint := suggest.Hint(name[:min(len(name), 100)], names)
	if len(backups) == 0 {
		hint = ", since none has been made yet"
	} else if wanted == Latest {
		hint = ", since that passes over those made before a change; the newest of them is " + backups[0].Name
	}
	return Backup{}, fmt.Errorf("%w %.100q%s", ErrUnknown, name, hint)
}

// Latest is the name that stands for the newest backup that was not made before a change.
const Latest = "latest"

// View opens a snapshot, by a name that Find takes, as a read-only file system.
func (l Library) View(name string) (*store.View, error) {
	backup, err := l.Find(name)
	if err != nil {
		return nil, err
	}
	return l.viewOf(backup)
}

func (l Library) viewOf(backup Backup) (*store.View, error) {
	if backup.Snapshot == nil {
		return nil, fmt.Errorf("%s %w", backup.Name, ErrArchive)
	}
	s, err := l.Store()
	if err != nil {
		return nil, err
	}
	return s.View(*backup.Snapshot)
}

// Remove deletes a backup, whatever retention says, and returns the bytes freed. It is for the owner alone.
func (l Library) Remove(ctx context.Context, backup Backup) (freed int64, err error) {
	if backup.Snapshot == nil {
		return backup.Size, os.Remove(l.ArchivePath(backup.Name))
	}
	s, err := l.Store()
	if err != nil {
		return 0, err
	}
	all, err := s.Snapshots()
	if err != nil {
		return 0, err
	}
	// Its record is what keeps the earlier backups.
	if slices.ContainsFunc(l.openLosses(all), func(loss store.Snapshot) bool { return loss.Name == backup.Name }) {
		return 0, fmt.Errorf("%s records a loss; accept that first, with mcsteward backup accept-loss", backup.Name)
	}
	if err := s.Remove(ctx, *backup.Snapshot); err != nil {
		return 0, err
	}
	return s.Sweep(ctx, nil)
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
