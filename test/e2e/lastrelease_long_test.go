//go:build long && unix

package e2e

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// lastRelease is the commit whose users are promised that their data and programs keep working.
const lastRelease = "f4f72a6c89b828fce45eeb4dafa1dae40613cfbd"

// release is the source and the binary of the last release.
type release struct{ source, binary string }

func TestPromisesToUsersOfTheLastRelease(t *testing.T) {
	t.Parallel()
	last := buildLastRelease(t)
	t.Run("stored data opens", last.testStoredData)
	t.Run("documented programs work", last.testPrograms)
	t.Run("documented configurations load", last.testConfigurations)
	t.Run("commands and flags stay", last.testCommands)
}

func buildLastRelease(t *testing.T) release {
	root := testkit.Root(t)
	if exec.Command("git", "-C", root, "cat-file", "-e", lastRelease+"^{commit}").Run() != nil {
		t.Skipf("needs git and the commit %s, which a shallow clone or a source archive lacks", lastRelease)
	}
	packed, err := exec.Command("git", "-C", root, "archive", "--format=zip", "-0", lastRelease).Output()
	testkit.Check(t, err)
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	testkit.Check(t, err)
	last := release{source: t.TempDir(), binary: filepath.Join(t.TempDir(), "mcsteward")}
	testkit.Check(t, os.CopyFS(last.source, files))
	goTool(t, last.source, "build", "-buildvcs=false", "-ldflags=-w", "-o", last.binary, "./cmd/mcsteward")
	return last
}

// command is the package's command, for the last release's binary.
func (r release) command(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := command(t, dir, args...)
	cmd.Path = r.binary
	return cmd
}
