// Package program says how a user or a client can start the running program again.
package program

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

// Name is the program's name in docs and messages.
const Name = "mcsteward"

// goRunPath matches the two places of a "go run" binary: the work folder, which
// is deleted at exit, and the build cache, which is trimmed after some days.
var goRunPath = &lazy.Regexp{Pattern: `/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`}

// Temporary reports whether path is a binary that "go run" built.
func Temporary(path string) bool { return goRunPath.MatchString(filepath.ToSlash(path)) }

// Path returns an absolute path that still starts this program after it has ended.
// A temporary binary is copied into keepDir.
func Path(keepDir string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// A link on the PATH outlasts an upgrade that moves the file behind it.
	if link, found := onPath(self); found {
		return link, nil
	}
	if !Temporary(self) {
		return self, nil
	}
	content, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	kept := filepath.Join(keepDir, filepath.Base(self))
	// Windows cannot replace a copy that a client is running.
	if former, err := os.ReadFile(kept); err == nil && bytes.Equal(former, content) {
		return kept, nil
	}
	return kept, atomicfile.Write(kept, content, 0o700)
}

// Typed returns what to type in a shell: Name if that starts this program, and otherwise the quoted Path.
func Typed(keepDir string) string {
	path, err := Path(keepDir)
	if _, found := onPath(path); err != nil || found {
		return Name
	}
	return shellescape.Quote(path)
}

// onPath returns where the PATH has Name, if that is the file at path.
func onPath(path string) (link string, found bool) {
	link, err := exec.LookPath(Name)
	if err != nil {
		return "", false
	}
	// SameFile is false if either is missing.
	linked, _ := os.Stat(link)
	own, _ := os.Stat(path)
	return link, os.SameFile(linked, own)
}
