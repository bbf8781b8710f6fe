package backup

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// resolveLinks returns path with links resolved, also where they lead to something that does not exist.
func resolveLinks(path string) string {
	hopsLeft := 32
	var resolve func(string) string
	resolve = func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		} else if filepath.Dir(path) == path {
			return path
		}
		path = filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
		if target, err := os.Readlink(path); err == nil && hopsLeft > 0 {
			hopsLeft--
			return resolve(absolute(filepath.Dir(path), target))
		}
		return path
	}
	return resolve(path)
}

func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// isBelow is isWithin for the slash-separated names in a backup.
func isBelow(name, dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isReachable(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func isSameFile(a, b string) bool {
	first, err := os.Lstat(a)
	second, secondErr := os.Lstat(b)
	return err == nil && secondErr == nil && os.SameFile(first, second)
}

// shortPath returns path from the server folder if it lies inside, so that it stays true when the folder is moved.
func (m *Manager) shortPath(path string) string {
	for _, dir := range []string{m.folder.Dir(), resolveLinks(m.folder.Dir())} {
		if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
			return short
		}
	}
	return path
}

// longPath is the reverse of shortPath.
func (m *Manager) longPath(path string) string { return absolute(resolveLinks(m.folder.Dir()), path) }

func size(bytes int64) string { return humanize.IBytes(uint64(max(0, bytes))) }

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}
