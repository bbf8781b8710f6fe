//go:build unix

package folder

import (
	"io/fs"
	"os"
	"syscall"
)

const neverWait = syscall.O_NONBLOCK | syscall.O_NOCTTY

func mayHaveOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Nlink > 1
}

func isAlias(string) bool { return false }

// GiveOwner gives name the owner of like, so that root makes nothing that the server's user cannot change.
func GiveOwner(root *os.Root, name string, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		_ = root.Lchown(name, int(stat.Uid), int(stat.Gid)) // Not every file system has owners.
	}
}
