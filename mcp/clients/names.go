package clients

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

// Cursor and Gemini CLI allow about 60 characters for an entry's name and a tool's together.
const (
	maxFolderLetters = 10
	maxNameLength    = 25
)

var (
	notInName = &lazy.Regexp{Pattern: `[^a-z0-9]+`}
	validName = regexp.MustCompile(fmt.Sprintf(`^[A-Za-z0-9][A-Za-z0-9_-]{0,%d}$`, maxNameLength-1))
)

// DefaultName names the server in dir, as in minecraft-survival-3f2a. The digits differ for folders
// of the same name, and for the same path at another address, which is empty for this machine.
func DefaultName(dir, address string) string {
	if real, err := filepath.EvalSymlinks(dir); err == nil {
		dir = real
	}
	folder := strings.NewReplacer("minecraft", "", "mcsteward", "").Replace(strings.ToLower(filepath.Base(dir)))
	folder = strings.Trim(notInName.ReplaceAllString(folder, "-"), "-")
	sum := sha256.Sum256([]byte(address + dir))
	return notInName.ReplaceAllString(fmt.Sprintf("minecraft-%.*s-%x", maxFolderLetters, folder, sum[:2]), "-")
}

// CheckName fails unless every client takes name as the start of an entry's.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%q cannot name an entry; use up to %d ASCII letters, digits and hyphens, as in survival-2", name, maxNameLength)
	}
	return nil
}

// name avoids underscores, which Gemini CLI reads as the end of a server's name.
func (e Entry) name() string { return strings.ReplaceAll(e.Server+"-"+e.Profile, "_", "-") }
