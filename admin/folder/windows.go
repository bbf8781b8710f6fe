//go:build windows

package folder

import (
	"io/fs"
	"os"
	"strings"
)

const neverWait = 0

func mayHaveOtherNames(fs.FileInfo) bool { return true }

// isAlias reports whether Windows may take base for another file's name:
// a data stream, a short name such as PLUGIN~1, or one with a trailing dot or space.
func isAlias(base string) bool {
	_, tail, _ := strings.Cut(base, "~")
	isShort := tail != "" && tail[0] >= '0' && tail[0] <= '9'
	return isShort || strings.Contains(base, ":") || strings.TrimRight(base, ". ") != base
}

// GiveOwner does nothing: on Windows a new file inherits its folder's permissions.
func GiveOwner(*os.Root, string, fs.FileInfo) {}
