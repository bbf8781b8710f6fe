//go:build !linux

package script

import "os"

func ownProgram() (string, error) { return os.Executable() }

// confine has nothing to add here to the engine's own limits.
func confine() {}
