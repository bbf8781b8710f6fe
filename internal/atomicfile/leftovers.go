package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// abandonedAfter is longer than any writer pauses. A newer temporary file may be another process's.
const abandonedAfter = time.Hour

// RemoveLeftovers removes the temporary files that killed writers have left in dir and in the folders directly below it.
func RemoveLeftovers(dir string) {
	for _, below := range removeLeftoversIn(dir) {
		removeLeftoversIn(below)
	}
}

func removeLeftoversIn(dir string) (folders []string) {
	entries, _ := os.ReadDir(dir) // Then there is nothing to remove.
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		} else if strings.HasPrefix(entry.Name(), TempPrefix) {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
				_ = os.Remove(filepath.Join(dir, entry.Name())) // It only wastes space.
			}
		}
	}
	return folders
}
