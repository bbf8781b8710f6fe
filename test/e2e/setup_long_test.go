//go:build long && unix

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// The first run links into a folder that Go deletes, and the second may start from the build cache.
func TestASetupFromGoRunNamesALastingCopy(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", "")
	kept := filepath.Join(dir, ".mcsteward", "mcsteward")
	for range 2 {
		printed := goTool(t, testkit.Root(t), "run", "./cmd/mcsteward", "connect", "claude-code", "--dir", dir)
		if !regexp.MustCompile(`-- '?` + regexp.QuoteMeta(kept)).MatchString(printed) {
			t.Errorf("the set-up is:\n%s", printed)
		}
		testkit.Contains(t, succeed(t, exec.Command(kept, "--version")), "mcsteward")
	}
}
