package store

import (
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lock takes the whole file, as the JVM does.
func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, math.MaxUint32, math.MaxInt32, &windows.Overlapped{})
}
