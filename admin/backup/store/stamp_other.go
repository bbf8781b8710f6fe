//go:build !linux && !darwin

package store

import (
	"io/fs"
	"time"
)

func identity(info fs.FileInfo) (inode uint64, changed time.Time) { return 0, info.ModTime() }
