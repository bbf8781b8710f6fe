package wrapper

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lockHolder reads the file, which Windows refuses while it is locked.
func lockHolder(path string) (pid int, held bool) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = file.Read(make([]byte, 1))
	}
	return 0, errors.Is(err, windows.ERROR_LOCK_VIOLATION) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
