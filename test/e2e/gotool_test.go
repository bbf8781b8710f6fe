//go:build peers || long

package e2e

import (
	"os/exec"
	"testing"
)

// goTool runs the go command in dir and returns what it printed. It has no deadline, since a cold build is slow.
func goTool(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %q: %v\n%s", args, err, output)
	}
	return string(output)
}
