//go:build !unix

package sqlitecopy

import (
	"errors"
	"os"
)

var errNoLocks = errors.New("it is in use, and its locks are not supported on this system")

func readLock(*os.File, int64, int64) error { return errNoLocks }
func unlock(*os.File, int64, int64) error   { return errNoLocks }
func isWriteLocked(*os.File, int64) bool    { return false }
