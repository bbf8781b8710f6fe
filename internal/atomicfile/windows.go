//go:build windows

package atomicfile

import "os"

// inheritOwner does nothing: a new file takes its folder's access list.
func inheritOwner(*os.Root, string, *os.File) {}
