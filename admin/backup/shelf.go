package backup

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

const (
	extension  = ".tar.zst"
	timeLayout = "2006-01-02T15-04-05.000Z"
	// partialName is the backup being written. There is only ever one.
	partialName = atomicfile.TempPrefix + "backup"
)

// Kind says why a backup exists, and so which retention it falls under.
type Kind string

// The kinds of backup.
const (
	Scheduled Kind = "scheduled"
	Manual    Kind = "manual"
	// Kept is a backup that the owner has renamed. It is never removed.
	Kept Kind = "kept"
)

// Backup is one archive.
type Backup struct {
	// Name is the file's name without its extension.
	Name string
	Kind Kind
	Time time.Time
	// Size is in bytes, compressed.
	Size int64
}

// A shelf is the folder that holds the backups.
type shelf string

func (s shelf) path(name string) string { return filepath.Join(string(s), name+extension) }
func (s shelf) partial() string         { return filepath.Join(string(s), partialName) }

// list returns the backups, newest first.
func (s shelf) list() ([]Backup, error) {
	entries, err := os.ReadDir(string(s))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var backups []Backup
	for _, entry := range entries {
		name, isArchive := strings.CutSuffix(entry.Name(), extension)
		info, err := os.Stat(s.path(name))
		if !isArchive || err != nil || !info.Mode().IsRegular() {
			continue
		}
		found := Backup{Name: name, Kind: Kept, Time: info.ModTime(), Size: info.Size()}
		for _, kind := range []Kind{Scheduled, Manual} {
			if created, err := time.Parse(timeLayout+"-"+string(kind), name); err == nil {
				found.Kind, found.Time = kind, created
			}
		}
		backups = append(backups, found)
	}
	slices.SortFunc(backups, func(a, b Backup) int { return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.Name, b.Name)) })
	return backups, nil
}

// find takes a backup's name, with or without the extension.
func (s shelf) find(name string) (Backup, error) {
	backups, err := s.list()
	if err != nil {
		return Backup{}, err
	}
	names := make([]string, len(backups))
	for i, backup := range backups {
		if names[i] = backup.Name; backup.Name == strings.TrimSuffix(strings.TrimSpace(name), extension) {
			return backup, nil
		}
	}
	return Backup{}, fmt.Errorf("backup_list shows no backup called %.100q%s", name, suggest.Hint(name[:min(len(name), 100)], names))
}

// newBackup returns a backup whose name is free.
func (s shelf) newBackup(kind Kind) Backup {
	for created := time.Now().UTC().Truncate(time.Millisecond); ; created = created.Add(time.Millisecond) {
		name := created.Format(timeLayout) + "-" + string(kind)
		if _, err := os.Lstat(s.path(name)); err != nil {
			return Backup{Name: name, Kind: kind, Time: created}
		}
	}
}

// prune removes the oldest backups of newest's kind, so that keep are left, and returns their names.
// newest itself stays even if the clock has been set back.
func (s shelf) prune(newest Backup, keep int) (removed []string) {
	backups, _ := s.list() // Keeping too many does no harm.
	for _, backup := range backups {
		if backup.Kind != newest.Kind || backup.Name == newest.Name {
			continue
		}
		if keep--; keep > 0 {
			continue
		}
		if err := os.Remove(s.path(backup.Name)); err != nil {
			slog.Warn("an old backup could not be removed", "error", err)
		} else {
			removed = append(removed, backup.Name)
		}
	}
	return removed
}

// claim marks a shelf outside stateDir as this server's. Two servers that shared one would remove each other's backups.
func (s shelf) claim(stateDir string) error {
	if isWithin(string(s), stateDir) {
		return os.MkdirAll(string(s), 0o700)
	}
	// With a missing parent, a disk that is not mounted would be taken for an empty one.
	if err := os.Mkdir(string(s), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("backups.dir: %w", err)
	}
	ours, err := readOrCreate(filepath.Join(stateDir, "backup-id"), rand.Text())
	if err != nil {
		return err
	}
	mark := filepath.Join(string(s), ".mcsteward-server")
	theirs, err := readOrCreate(mark, ours)
	if err == nil && theirs != ours {
		return fmt.Errorf("%s holds another server's backups; give each its own backups.dir or, if it is this one's, delete %s", s, mark)
	}
	return err
}

func readOrCreate(path, content string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return content, atomicfile.Write(path, []byte(content), 0o600)
	}
	return string(data), err
}
