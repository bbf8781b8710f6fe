package wrapper

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// LockFile is the file in the state folder that LockFolder locks.
const LockFile = "lock"

// ErrFolderInUse means that another mcsteward holds the folder's lock.
var ErrFolderInUse = errors.New(`another mcsteward is already running in this folder; "mcsteward console" joins it`)

// LockFolder claims the server whose state is kept in stateDir, which it creates
// if need be. The claim lasts until release is called or the process ends.
func LockFolder(stateDir string) (release func(), err error) {
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(stateDir, LockFile))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("locking the folder: %w", err)
	case !locked:
		return nil, ErrFolderInUse
	}
	return func() { lock.Close() }, nil
}

// WorldInUse reports whether any process has a world of the server folder dir open.
func WorldInUse(dir string) bool {
	_, held := worldHolder(dir)
	return held
}

// worldHolder describes the process that has a world open.
func worldHolder(dir string) (holder string, held bool) {
	pid, held := worldLockPID(dir)
	if pid > 0 {
		return fmt.Sprintf("process %d", pid), held
	}
	return "another process", held
}

// worldLockPID finds the process that has locked a session.lock; pid is not positive if
// that is unknown. The file itself outlives its server, and means nothing.
func worldLockPID(dir string) (pid int, held bool) {
	// Whatever cannot be read here, the game's own check of the lock still stands.
	settings, _ := properties.LoadServer(dir)
	entries, _ := os.ReadDir(dir)
	worlds := []string{settings.String("level-name", "world")}
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			worlds = append(worlds, entry.Name())
		}
	}
	for _, world := range worlds {
		if !filepath.IsAbs(world) {
			world = filepath.Join(dir, world)
		}
		if pid, held := lockHolder(filepath.Join(world, "session.lock")); held {
			return pid, true
		}
	}
	return 0, false
}
