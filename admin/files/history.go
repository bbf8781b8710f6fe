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

// Older versions are dropped when a file has too many, or when those of all files pass these bounds.
// A file's first version does not count towards versionsAFile, and is the last to be dropped.
const (
	versionsAFile   = 20
	maxVersions     = 2000
	maxHistoryBytes = 256 << 20
)

// A version is what a file was before a change. It is stored as JSON.
type version struct {
	Path    string `json:"path"`
	Existed bool   `json:"existed"`
	Content []byte `json:"content"`
	// ReplacedBy is the SHA-256 of what the change wrote, or "" if it removed the file.
	ReplacedBy string `json:"replacedBy"`
	// Unasked tells that the change needed neither approval nor unsafeWrites. Keys are
	// then the settings that it changed, if the file is one of the server's own.
	Unasked bool     `json:"unasked,omitempty"`
	Keys    []string `json:"keys,omitempty"`
	// Approved tells that the change needed the owner's approval.
	Approved bool `json:"approved,omitempty"`
	// Skipped counts the later changes whose versions were dropped, and which this one now stands for too.
	Skipped int `json:"skipped,omitempty"`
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
	entries, _ := os.ReadDir(h.dir) // The folder does not exist before the first change.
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
	file := fmt.Sprintf("%012d%s", serial+1, suffixOf(name))
	return file, h.save(file, kept)
}

func (h history) save(file string, kept version) error {
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return h.write(file, data)
}

func (h history) load(file string) (kept version, err error) {
	data, err := os.ReadFile(filepath.Join(h.dir, file))
	if err == nil {
		err = json.Unmarshal(data, &kept)
	}
	return kept, err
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
			// JSON stores each byte that is not UTF-8 as U+FFFD, and so does the conversion to runes.
			if kept, err = h.load(entry.Name()); err == nil && kept.Path != string([]rune(name)) {
				err = errors.New("it is not a version of this file")
			}
			if err != nil {
				err = fmt.Errorf("the earlier version in %s cannot be read: %w; once the owner deletes it, the change before it can be undone", h.shown(entry.Name()), err)
			}
			return kept, entry.Name(), err
		}
	}
	return kept, "", ErrNoHistory
}

func (h history) drop(file string) error { return os.Remove(filepath.Join(h.dir, file)) }

// prune applies the bounds after a change to the file called name. What it cannot drop, the next change tries again.
func (h history) prune(name string) {
	ofFile := slices.DeleteFunc(h.stored(), func(entry os.DirEntry) bool { return !strings.HasSuffix(entry.Name(), suffixOf(name)) })
	for i := 1; i < len(ofFile)-versionsAFile; i++ {
		_ = h.merge(ofFile[0].Name(), ofFile[i].Name())
	}

	stored := h.stored()
	var firsts, later []os.DirEntry
	var size int64
	seen := map[string]bool{}
	for i, entry := range stored {
		size += sizeOf(entry)
		switch _, suffix, _ := strings.Cut(entry.Name(), "-"); {
		case i == len(stored)-1: // The change that was just made can always be undone.
		case seen[suffix]:
			later = append(later, entry)
		default:
			firsts, seen[suffix] = append(firsts, entry), true
		}
	}
	for i, entry := range slices.Concat(later, firsts) {
		if len(stored)-i <= maxVersions && size <= maxHistoryBytes {
			return
		}
		size -= sizeOf(entry)
		_ = h.drop(entry.Name())
	}
}

func sizeOf(entry os.DirEntry) int64 {
	info, err := entry.Info()
	if err != nil {
		return 0
	}
	return info.Size()
}

// merge drops a file's second version, and lets its first stand for both changes.
func (h history) merge(firstFile, secondFile string) error {
	first, errFirst := h.load(firstFile)
	second, errSecond := h.load(secondFile)
	if errFirst == nil && errSecond == nil {
		follows := first.ReplacedBy == digestIf(second.Existed, second.Content)
		first.Unasked = first.Unasked && second.Unasked && follows
		first.Approved = first.Approved || second.Approved
		first.Keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(first.Keys, second.Keys))))
		first.ReplacedBy, first.Skipped = second.ReplacedBy, first.Skipped+1+second.Skipped
		if err := h.save(firstFile, first); err != nil {
			return err
		}
	}
	return h.drop(secondFile)
}

// keepCopy stores content for the owner, beyond the bounds on versions. It returns the copy's name.
func (h history) keepCopy(name string, content []byte) (string, error) {
	file := "displaced/" + time.Now().UTC().Format("20060102-150405.000-") + path.Base(name)
	return h.shown(file), h.write(file, content)
}

// shown returns the path of a file of the history within the server's folder.
func (h history) shown(file string) string {
	return path.Join(folder.StateDir, filepath.Base(h.dir), file)
}
