//go:build unix

package folder

import "golang.org/x/sys/unix"

// FreeSpace returns the bytes that an ordinary user may still write on the disk of dir.
func FreeSpace(dir string) (int64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	return int64(uint64(stat.Bavail) * uint64(stat.Bsize)), err //nolint:unconvert // The types differ by system.
}
