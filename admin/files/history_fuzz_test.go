package files_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzStoredVersion undoes a change whose version holds anything. The file becomes what a version
// of it says, or stays as it is. A version that cannot be read is named in the refusal.
func FuzzStoredVersion(f *testing.F) {
	f.Add(`{"path":"a.txt","existed":true,"content":"b2xk","replacedBy":"00","skipped":-1}`)
	f.Add(`{"path":"a.txt","existed":false,"approved":true}`)
	f.Add(`{"path":"a.txt","exi`)
	f.Add(`{}`)
	f.Fuzz(func(t *testing.T, text string) {
		server := newFixture(t, map[string]string{"a.txt": "old"})
		server.done(server.unsafe().Write("a.txt", "new"))
		versions, err := filepath.Glob(filepath.Join(server.dir, folder.StateDir, "undo", "*.json"))
		testkit.Check(t, err)
		testkit.Check(t, os.WriteFile(versions[0], []byte(text), 0o600))

		var stored struct {
			Path    string
			Existed bool
			Content []byte
		}
		isSound := json.Unmarshal([]byte(text), &stored) == nil && stored.Path == "a.txt"
		_, refused := server.unsafe().Undo("a.txt")
		if !isSound {
			testkit.Fails(t, refused, filepath.Base(versions[0]))
		}
		now, err := os.ReadFile(server.path("a.txt"))
		if refused != nil && string(now) != "new" || refused == nil && (stored.Existed != (err == nil) || stored.Existed && string(now) != string(stored.Content)) {
			t.Errorf("%s left %q (%v, %v)", text, now, refused, err)
		}
	})
}
