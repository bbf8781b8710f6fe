//go:build windows

package atomicfile

import "os"

// inheritOwner does nothing: a new file takes its folder's access list.
func inheritOwner(*os.Root, string, *os.File) {}

// syncFolder does nothing: Windows cannot flush a folder.
func syncFolder(*os.Root, string) error { return nil }
