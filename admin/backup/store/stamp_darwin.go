package store

import (
	"io/fs"
	"syscall"
	"time"
)

// Identity returns a file's inode, and the time of its last change that no program can set back.
func Identity(info fs.FileInfo) (inode uint64, changed time.Time) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino, time.Unix(stat.Ctimespec.Unix())
	}
	return 0, info.ModTime()
}
