package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// FuzzOfferedReleases chooses from any list that a service gives: only what it offers, and the newest first.
func FuzzOfferedReleases(f *testing.F) {
	f.Add("26.3 26.3-rc-1 1.21.11 1.21.4 25w45a", "latest")
	f.Add("1.21.4 26.1.2 99999999999999999999.1", "")
	f.Add("26.3-rc-1", "26.3-rc-1")
	f.Fuzz(func(t *testing.T, list, wanted string) {
		offered := strings.Split(list, " ")
		chosen, err := candidates(offered, wanted)
		if (err == nil) != (len(chosen) > 0) {
			t.Fatalf("got %q and %v", chosen, err)
		}
		for _, release := range chosen {
			order, _ := launch.CompareReleases(release, chosen[0])
			if !slices.Contains(offered, release) || order > 0 || release != wanted && wanted != "" && wanted != "latest" {
				t.Errorf("%q of %q gave %q", wanted, offered, chosen)
			}
		}
	})
}

// FuzzRuntimeEntries unpacks two links and a file of any names. Nothing is written outside the folder.
func FuzzRuntimeEntries(f *testing.F) {
	f.Add("jre/legal/release", "../release", "jre/here", ".", "jre/release")
	f.Add("a/b", "..", "a/b/c", "..", "a/b/c/escaped")
	f.Fuzz(func(t *testing.T, firstName, firstTarget, secondName, secondTarget, file string) {
		outer := t.TempDir()
		testkit.Check(t, os.Mkdir(filepath.Join(outer, "java"), 0o700))
		root, err := os.OpenRoot(filepath.Join(outer, "java"))
		testkit.Check(t, err)
		defer root.Close()
		for _, e := range []entry{
			{name: firstName, mode: fs.ModeSymlink, link: firstTarget}, {name: secondName, mode: fs.ModeSymlink, link: secondTarget}, {name: file, content: strings.NewReader("")},
		} {
			_ = createEntry(root, e) // A refusal is as good as a success.
		}
		if beside, _ := os.ReadDir(outer); len(beside) != 1 {
			t.Errorf("the folder above holds %v", beside)
		}
	})
}
