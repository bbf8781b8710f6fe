package upgrade

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzJournal reads any journal. A refusal says which file to delete. Otherwise it names
// only files in the server's folder, and the sweep leaves the copies that going back needs.
func FuzzJournal(f *testing.F) {
	f.Add(`{"phase":"placing","kept":"kept-A","files":[{"path":"plugins/a.jar","existed":true}]}`)
	f.Add(`{"phase":"reverting","kept":"kept-A","files":[{"path":"../a.jar"}]}`)
	f.Add(`{"phase":"watching","kept":"kept/A"}`)
	f.Add(`{"phase":"watching","kept":"."}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		server, err := folder.Open(t.TempDir())
		testkit.Check(t, err)
		defer server.Close()
		u := &Upgrader{Config: Config{Folder: server}}
		testkit.WriteFiles(t, u.path(), map[string]string{journalName: text})
		found, err := u.readRecord(journalName)
		if err != nil {
			testkit.Fails(t, u.checkNoneUnfinished(), u.path(journalName), "delete it")
			return
		}
		for _, file := range found.Files {
			if !filepath.IsLocal(file.Path) {
				t.Errorf("%q is not in the folder", file.Path)
			}
		}
		if !filepath.IsLocal(found.Kept) {
			t.Fatalf("%q is not in the folder", found.Kept)
		}
		kept := (&run{Upgrader: u, record: *found}).keptPath(0)
		if os.MkdirAll(kept, 0o700) != nil {
			return // No copy can have such a name.
		}
		u.sweep()
		_, err = os.Stat(kept)
		testkit.Check(t, err)
	})
}
