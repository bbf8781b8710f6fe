//go:build long && linux

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// usersFolder returns a server's folder that belongs to another account than root.
func usersFolder(t *testing.T) string {
	if os.Geteuid() != 0 {
		t.Skip("needs root, to act in another account's folder")
	}
	dir := serverFolder(t, "", "level-type=flat")
	succeed(t, unprivileged(t, command(t, dir, "check")))
	return dir
}

func rootsFiles(t *testing.T, dir string) (names []string) {
	testkit.Check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Sys().(*syscall.Stat_t).Uid == 0 {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func TestRootWritesNothingInAUsersFolder(t *testing.T) {
	t.Parallel()
	dir := usersFolder(t)
	for _, words := range [][]string{
		{"run", "--", binary(t), "sandbox"}, {"demo"}, {"attach", "--rcon", "127.0.0.1:1"}, {"sandbox"}, {"init", "--port", "0"}, {"init", "--dir", "new/below"},
	} {
		refused := finish(t, command(t, dir, words...))
		if testkit.Contains(t, refused.stderr, "Nothing was written", "sudo -u ", "MCSTEWARD_ALLOW_ROOT=1"); refused.code != 78 {
			t.Errorf("%s ended with %d", words[0], refused.code)
		}
	}
	for _, words := range [][]string{{"key"}, {"verify"}, {"restore", "latest"}, {"remove", "any"}, {"accept-loss"}} {
		refusedWith(t, command(t, dir, append([]string{"backup"}, words...)...), "Nothing was written")
	}
	// These work under sudo: they only read, or keep the file's owner.
	for _, words := range [][]string{{"check"}, {"token", "new"}, {"connect", "cursor"}} {
		succeed(t, command(t, dir, words...))
	}
	if left := rootsFiles(t, dir); left != nil {
		t.Errorf("root left %v", left)
	}
}

func TestAContainersRootMayBeAllowedAndTheUserIsToldOfItsFiles(t *testing.T) {
	t.Parallel()
	dir := usersFolder(t)
	asUser := unprivileged(t, command(t, dir, "run", "--", binary(t), "sandbox"))
	asRoot := command(t, dir, "run", "--", binary(t), "sandbox")
	asRoot.Env = append(asRoot.Env, "MCSTEWARD_ALLOW_ROOT=1")
	s := startCommand(t, asRoot)
	s.awaitReady()
	s.stop()
	testkit.Contains(t, finish(t, asUser).stderr, "belongs to root", "sudo chown -R ")
}
