//go:build unix

package store

import (
	"os"
	"syscall"
)

// lock uses fcntl, as the JVM does; flock would not be seen by a real server.
func lock(file *os.File) error {
	return syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK})
}
