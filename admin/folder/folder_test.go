//go:build unix

package folder_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const forbidden = "forbidden"

// trapped returns a server folder full of ways to the files that hold forbidden.
func trapped(t testing.TB) *folder.Folder {
	base := t.TempDir()
	dir := filepath.Join(base, "server")
	testkit.WriteFiles(t, base, map[string]string{
		"outside.txt": forbidden, "server-2/a.txt": forbidden, "server/.mcsteward/config.yml": forbidden,
		"server/.mcsteward/deep/key": forbidden, "server/sub/.mcsteward/config.yml": forbidden, "server/linked-in.yml": forbidden,
		"server/a.txt": "a", "server/sub/b.txt": "b",
	})
	for link, target := range map[string]string{
		"up": "..", "out": "../outside.txt", "absolute-out": filepath.Join(base, "outside.txt"), "top": "/",
		"state": ".mcsteward", "sub/config": "../state/config.yml", "loop": "loop", "self": ".", "dangling": ".mcsteward/new",
		"in": "sub/b.txt", "absolute-in": filepath.Join(dir, "sub"), "to-pipe": "pipe", ".mcsteward/ca.pem": "../linked-in.yml",
	} {
		testkit.Check(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	testkit.Check(t, os.Link(filepath.Join(dir, ".mcsteward/deep/key"), filepath.Join(dir, "hard")))
	testkit.Check(t, os.Link(filepath.Join(dir, "a.txt"), filepath.Join(dir, "twin")))
	testkit.Check(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o644))
	return open(t, dir)
}

func open(t testing.TB, dir string) *folder.Folder {
	server, err := folder.Open(dir)
	testkit.Check(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

func TestNamesThatStayInside(t *testing.T) {
	server := trapped(t)
	for name, want := range map[string]string{
		"a.txt": "a", "./sub/../a.txt": "a", `sub\b.txt`: "b", "in": "b", "self/absolute-in/b.txt": "b", "twin": "a",
		filepath.Join(server.Dir(), "a.txt"): "a",
	} {
		if data, err := server.ReadFile(name, 10); string(data) != want {
			t.Errorf("%s: %q, %v", name, data, err)
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	server := trapped(t)
	for want, names := range map[error][]string{
		folder.ErrOutside: {"../outside.txt", `..\outside.txt`, "up/outside.txt", "out", "absolute-out", "top/x", server.Dir() + "-2/a.txt"},
		folder.ErrPrivate: {
			".mcsteward/config.yml", ".MCSteward/config.yml", ".mcſteward/x", "sub/../.mcsteward", "state/config.yml",
			"sub/config", "dangling", "hard", "linked-in.yml", "sub/.mcsteward/config.yml",
		},
		folder.ErrNotRegular: {"pipe", "to-pipe", "sub", "."},
		folder.ErrNotFolder:  {"pipe/x", "a.txt/x"},
		fs.ErrNotExist:       {"no", "no/such"},
	} {
		for _, name := range names {
			if _, err := server.Open(name); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", name, err, want)
			}
		}
	}
	if _, err := server.ReadDir("pipe"); !errors.Is(err, folder.ErrNotFolder) {
		t.Errorf("listing a pipe: %v", err)
	}
	if _, err := server.ReadFile("a.txt", 0); err == nil {
		t.Error("the limit did not hold")
	}
}

func TestStateFolderThatIsALink(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"data/config.yml": forbidden})
	testkit.Check(t, os.Symlink("data", filepath.Join(dir, folder.StateDir)))
	if _, err := open(t, dir).Open("data/config.yml"); !errors.Is(err, folder.ErrPrivate) {
		t.Error(err)
	}
}

func TestRenameNeverReplaces(t *testing.T) {
	server := trapped(t)
	for _, names := range [][2]string{{"a.txt", "twin"}, {".mcsteward", "x"}, {"a.txt", "state/x"}, {"state/config.yml", "x"}, {"a.txt", "../x"}, {".", "x"}} {
		if server.Rename(names[0], names[1]) == nil {
			t.Errorf("renamed %v", names)
		}
	}
	testkit.Check(t, server.Rename("a.txt", "sub/c.txt"))
}

func TestALinkSwappedInAfterTheCheckIsNotFollowed(t *testing.T) {
	server := trapped(t)
	in := func(name string) string { return filepath.Join(server.Dir(), name) }
	file, err := server.Locate("a.txt")
	testkit.Check(t, err)
	defer file.Close()
	fresh, err := server.Locate("sub/config.yml")
	testkit.Check(t, err)
	defer fresh.Close()
	unmade, err := server.Locate("new/config.yml")
	testkit.Check(t, err)
	defer unmade.Close()
	testkit.Check(t, errors.Join(os.Remove(in("a.txt")), os.Symlink(".mcsteward/config.yml", in("a.txt")),
		os.Rename(in("sub"), in("moved")), os.Symlink(".mcsteward", in("sub")), os.Symlink(".mcsteward", in("new"))))

	if data, err := file.ReadFile(100); err == nil {
		t.Errorf("read %q", data)
	}
	testkit.Check(t, fresh.Write([]byte("x"), 0o644))
	if unmade.Write([]byte("x"), 0o644) == nil {
		t.Error("wrote through a new link")
	}
	checkUntouched(t, server)
}

func checkUntouched(t testing.TB, server *folder.Folder) {
	for _, name := range []string{"../outside.txt", ".mcsteward/config.yml", "linked-in.yml", "hard"} {
		if data, _ := os.ReadFile(filepath.Join(server.Dir(), name)); string(data) != forbidden {
			t.Fatalf("%s now holds %q", name, data)
		}
	}
	for _, dir := range []string{"..", ".mcsteward"} {
		if entries, _ := os.ReadDir(filepath.Join(server.Dir(), dir)); len(entries) != 3 {
			t.Fatalf("%s now holds %v", dir, entries)
		}
	}
}

func checkConfined(t *testing.T, server *folder.Folder, name string, write bool) {
	if data, _ := server.ReadFile(name, 100); string(data) == forbidden {
		t.Fatalf("%q reads a forbidden file", name)
	}
	entries, _ := server.ReadDir(name)
	for _, entry := range entries {
		if n := entry.Name(); n == folder.StateDir || n == "ca.pem" || n == "server-2" && !write {
			t.Fatalf("%q lists %s", name, n)
		}
	}
	if place, err := server.Locate(name); err == nil {
		defer place.Close()
		if write && place.Write([]byte("x"), 0o644) == nil {
			checkUntouched(t, server)
			testkit.Check(t, place.Remove())
		}
	}
}

func TestNoPathEscapes(t *testing.T) {
	parts := strings.Fields(". .. .. sub self up state out top hard pipe loop dangling config absolute-in server .mcsteward config.yml outside.txt deep key")
	random := rand.New(rand.NewPCG(5, 6))
	server := trapped(t)
	for i := range 3000 {
		name := []string{"", "", "/", server.Dir() + "/"}[random.IntN(4)]
		for range 1 + random.IntN(4) {
			name += parts[random.IntN(len(parts))] + []string{"/", "//", `\`}[random.IntN(3)]
		}
		checkConfined(t, server, strings.TrimRight(name, `/\`), i > 2850)
	}
}

func FuzzConfinement(f *testing.F) {
	for _, name := range []string{"a.txt", "up/server/.mcsteward/config.yml", "self/state/deep/key", `sub\..\hard`, "loop/x", "a\x00b"} {
		f.Add(name)
	}
	server := trapped(f)
	f.Fuzz(func(t *testing.T, name string) { checkConfined(t, server, name, false) })
}
