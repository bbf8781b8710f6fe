//go:build !linux && !darwin

package store

import (
	"io/fs"
	"time"
)

// Identity returns no inode here, and the time of the last write.
func Identity(info fs.FileInfo) (inode uint64, changed time.Time) { return 0, info.ModTime() }
