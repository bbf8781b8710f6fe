//go:build unix

package sqlitecopy

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// lockCommands gives Linux's F_OFD_GETLK and F_OFD_SETLK, whose locks belong to one handle, or else those of POSIX.
func lockCommands() (get, set int) {
	if runtime.GOOS == "linux" {
		return 36, 37
	}
	return unix.F_GETLK, unix.F_SETLK
}

func setLock(file *os.File, lock unix.Flock_t) error {
	_, set := lockCommands()
	err := unix.FcntlFlock(file.Fd(), set, &lock)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) || errors.Is(err, unix.EINTR) {
		return errLocked
	}
	return err
}

func readLock(file *os.File, start, length int64) error {
	return setLock(file, unix.Flock_t{Type: unix.F_RDLCK, Start: start, Len: length})
}

func unlock(file *os.File, start, length int64) error {
	return setLock(file, unix.Flock_t{Type: unix.F_UNLCK, Start: start, Len: length})
}

func isWriteLocked(file *os.File, at int64) bool {
	get, _ := lockCommands()
	lock := unix.Flock_t{Type: unix.F_RDLCK, Start: at, Len: 1}
	return unix.FcntlFlock(file.Fd(), get, &lock) == nil && lock.Type != unix.F_UNLCK
}
