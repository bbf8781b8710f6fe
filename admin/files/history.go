package files

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// Older versions give way when a file has too many, or when all files' together pass these bounds.
const (
	versionsAFile   = 20
	maxVersions     = 2000
	maxHistoryBytes = 256 << 20
)

var errNoHistory = errors.New("no version is kept")

// A version is what a file was before a change. It is stored as JSON.
type version struct {
	Path    string `json:"path"`
	Existed bool   `json:"existed"`
	Content []byte `json:"content"`
	// ReplacedBy is the SHA-256 of what the change wrote.
	ReplacedBy string `json:"replacedBy"`
}

// history keeps versions in dir, in files named <serial>-<digest of the path>.json.
// Store.changing guards it.
type history struct{ dir string }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func suffixOf(name string) string { return "-" + digest([]byte(name))[:24] + ".json" }

// stored lists the versions' files, oldest first.
func (h history) stored() []os.DirEntry {
	entries, _ := os.ReadDir(h.dir) // It is made by the first change.
	return slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".json") })
}

// push keeps a version of the file called name, and returns the handle for drop.
func (h history) push(name string, kept version) (string, error) {
	serial := 0
	if stored := h.stored(); len(stored) > 0 {
		digits, _, _ := strings.Cut(stored[len(stored)-1].Name(), "-")
		serial, _ = strconv.Atoi(digits)
	}
	kept.Path = name
	data, err := json.Marshal(kept)
	if err != nil {
		return "", err
	}
	file := fmt.Sprintf("%012d%s", serial+1, suffixOf(name))
	return file, h.write(file, data)
}

func (h history) write(file string, data []byte) error {
	file = filepath.Join(h.dir, file)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(file, data, 0o600)
}

func (h history) latest(name string) (kept version, file string, err error) {
	suffix := suffixOf(name)
	for _, entry := range slices.Backward(h.stored()) {
		if strings.HasSuffix(entry.Name(), suffix) {
			data, err := os.ReadFile(filepath.Join(h.dir, entry.Name()))
			if err == nil {
				err = json.Unmarshal(data, &kept)
			}
			return kept, entry.Name(), err
		}
	}
	return kept, "", errNoHistory
}

func (h history) drop(file string) error { return os.Remove(filepath.Join(h.dir, file)) }

// prune applies the bounds after a change to the file called name.
func (h history) prune(name string) {
	suffix := suffixOf(name)
	var ofFile, all int
	var size int64
	for _, entry := range slices.Backward(h.stored()) {
		isOfFile := strings.HasSuffix(entry.Name(), suffix)
		if isOfFile {
			ofFile++
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		if all++; isOfFile && ofFile > versionsAFile || all > maxVersions || size > maxHistoryBytes {
			_ = h.drop(entry.Name()) // The next change tries again.
		}
	}
}

// keepDisplaced stores content that no tool wrote and an undo is about to replace. It returns the copy's name.
func (h history) keepDisplaced(name string, content []byte) (string, error) {
	file := "displaced/" + time.Now().UTC().Format("20060102-150405.000-") + path.Base(name)
	return path.Join(folder.StateDir, filepath.Base(h.dir), file), h.write(file, content)
}
