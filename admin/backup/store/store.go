// Package store keeps snapshots of a folder, addressed by content.
//
// A snapshot names a tree of folders. Their listings and their files are cut into
// blobs, which are named by their SHA-256 and gathered in packs. Region files are
// cut at the game's chunks, so that a snapshot adds only the chunks that changed.
// Packs and snapshot files never change once they have their names.
// docs/backup-format.md describes every byte.
package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

const (
	formatVersion = 1

	packsDir     = "packs"
	snapshotsDir = "snapshots"
	damagedDir   = "damaged"
	lockName     = "lock"
)

var (
	// ErrNoStore says that a folder holds no store.
	ErrNoStore = errors.New("there is no backup store here")
	// ErrNewerFormat says that a later release has written the store.
	ErrNewerFormat = errors.New("a newer mcsteward made these backups; upgrade to use them")
	// ErrDamaged is wrapped by every error that damaged or missing data causes.
	ErrDamaged = errors.New("the backup is damaged")

	errReadOnly = errors.New("this backup store can only be read")

	// The marker is an empty file. Its name holds the version and the store's id, so it has no bytes to damage.
	markerPattern = &lazy.Regexp{Pattern: `^store-v(\d{1,6})-([A-Z2-7]{26})$`}
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, args...))
}

// workers leaves the other cores to the game. Each holds a region and a compressor, about 40 MiB with the collector's share.
func workers() int { return min(runtime.GOMAXPROCS(0), 3) }

// Store is an open store. It is safe for concurrent use, also by several
// processes: writers take turns, and readers need no lock. It holds no open files.
type Store struct {
	files fs.FS
	// dir is empty for a store that can only be read.
	dir string
	id  string

	// refreshing lets one goroutine at a time read the folder of packs.
	refreshing sync.Mutex
	mu         sync.RWMutex
	index      *index
}

// Open opens the store in dir, or returns ErrNoStore.
func Open(dir string) (*Store, error) {
	s, err := OpenFS(os.DirFS(dir))
	if err != nil {
		return nil, err
	}
	s.dir = dir
	return s, nil
}

// OpenFS opens a store for reading only. Its packs must implement io.ReaderAt.
func OpenFS(files fs.FS) (*Store, error) {
	entries, err := readDir(files, ".")
	if err != nil {
		return nil, err
	}
	s := &Store{files: files, index: newIndex(nil)}
	for _, entry := range entries {
		if match := markerPattern.FindStringSubmatch(entry.Name()); match != nil {
			if version, _ := strconv.Atoi(match[1]); version > formatVersion {
				return nil, ErrNewerFormat
			}
			s.id = match[2]
		}
	}
	// A copy that has dropped the empty marker still holds the backups.
	if snapshots, _ := readDir(files, snapshotsDir); s.id == "" && len(snapshots) == 0 {
		return nil, ErrNoStore
	}
	return s, nil
}

// Create opens the store in dir, which must exist, and makes one if there is none.
func Create(ctx context.Context, dir string) (*Store, error) {
	if s, err := Open(dir); err == nil && s.id != "" || err != nil && !errors.Is(err, ErrNoStore) {
		return s, err
	}
	unlock, err := (&Store{dir: dir}).lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if s, err := Open(dir); err == nil && s.id != "" {
		return s, nil
	}
	if err := atomicfile.Write(filepath.Join(dir, markerName(rand.Text())), nil, 0o600); err != nil {
		return nil, err
	}
	return Open(dir)
}

func markerName(id string) string { return fmt.Sprintf("store-v%d-%s", formatVersion, id) }

// ID tells this store from one that was made later in the same folder.
func (s *Store) ID() string { return s.id }

func (s *Store) path(name string) string { return filepath.Join(s.dir, filepath.FromSlash(name)) }

// lock waits for the other writers, and removes the half-written files that a kill has left.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	if s.dir == "" {
		return nil, errReadOnly
	}
	lock := flock.New(s.path(lockName))
	if locked, err := lock.TryLockContext(ctx, 50*time.Millisecond); !locked {
		return nil, errors.Join(err, context.Cause(ctx))
	}
	for _, dir := range []string{packsDir, snapshotsDir} {
		if err := os.Mkdir(s.path(dir), 0o700); err == nil {
			atomicfile.SyncFolder(os.Open, s.dir)
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, errors.Join(err, lock.Unlock())
		}
		entries, _ := os.ReadDir(s.path(dir)) // The writer meets the same error.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) {
				_ = os.Remove(s.path(dir + "/" + entry.Name())) // It only wastes space.
			}
		}
	}
	return func() { _ = lock.Unlock() }, nil // Closing the file releases it in any case.
}

// readDir takes a missing folder for an empty one.
func readDir(files fs.FS, name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}
