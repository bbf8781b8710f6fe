//go:build unix

package diagnose

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// blockedTest returns a test for what the server's user may not write, or nil if that user is root.
// A server that we started runs as we do. Another is taken to run as the owner of its folder.
func blockedTest(dir string, root fs.FileInfo, isOurChild bool) func(name string, info fs.FileInfo) bool {
	ownerOf := func(info fs.FileInfo) uint32 { return info.Sys().(*syscall.Stat_t).Uid }
	switch user := ownerOf(root); {
	case isOurChild && os.Geteuid() != 0:
		return func(name string, _ fs.FileInfo) bool {
			err := unix.Access(filepath.Join(dir, name), unix.W_OK)
			return errors.Is(err, unix.EACCES) || errors.Is(err, unix.EROFS)
		}
	case isOurChild || user == 0:
		return nil
	default:
		// Since the user is a guess, only root's files and the user's own read-only ones count.
		return func(_ string, info fs.FileInfo) bool {
			return ownerOf(info) == user && info.Mode()&0o200 == 0 || ownerOf(info) == 0 && info.Mode()&0o022 == 0
		}
	}
}
