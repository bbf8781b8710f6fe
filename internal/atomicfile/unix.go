//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"syscall"
)

// inheritOwner gives temp the owner of the file that it replaces, or else of its
// folder, so that a write by root leaves nothing that the server's user cannot open.
func inheritOwner(root *os.Root, name string, temp *os.File) {
	info, err := root.Stat(name)
	if err != nil {
		if info, err = root.Stat(filepath.Dir(name)); err != nil {
			return
		}
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = temp.Chown(int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
}
