package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// A fixture is a server folder, seen by the default profile unless a test asks for another.
type fixture struct {
	files.View
	t       testing.TB
	dir     string
	store   *files.Store
	running bool
	reserve int64
	// asked holds the changes that the owner, who agrees to all, was asked about.
	asked []files.Change
}

func newFixture(t testing.TB, content map[string]string) *fixture {
	f := &fixture{t: t, dir: t.TempDir()}
	testkit.WriteFiles(t, f.dir, content)
	server, err := folder.Open(f.dir)
	testkit.Check(t, err)
	t.Cleanup(func() { server.Close() })
	f.store = files.New(server, func() bool { return f.running }, func() int64 { return f.reserve })
	f.View = f.as(files.Rules{}).WithApprover(func(change files.Change) error {
		f.asked = append(f.asked, change)
		return nil
	})
	return f
}

func (f *fixture) as(rules files.Rules) files.View { return f.store.As(rules, logs.Rules{}) }
func (f *fixture) unsafe() files.View              { return f.as(files.Rules{UnsafeWrites: true}) }
func (f *fixture) path(name string) string         { return filepath.Join(f.dir, name) }

// shown returns a whole file as the tools show it, a page at a time.
func (f *fixture) shown(name string) string {
	f.t.Helper()
	var text strings.Builder
	for offset := 0; ; {
		page, err := f.Read(f.t.Context(), name, files.Range{Offset: offset})
		testkit.Check(f.t, err)
		text.WriteString(page.Text)
		if offset += page.Lines; !page.HasMore() {
			return text.String()
		}
	}
}

func (f *fixture) stored(name string) string {
	data, _ := os.ReadFile(f.path(name)) // A missing file counts as empty.
	return string(data)
}

func (f *fixture) wantStored(name, want string) {
	f.t.Helper()
	if got := f.stored(name); got != want {
		f.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

// done fails the test unless a change succeeded.
func (f *fixture) done(result files.Result, err error) files.Result {
	f.t.Helper()
	testkit.Check(f.t, err)
	return result
}

func (f *fixture) link(target, name string) {
	if err := os.Symlink(target, f.path(name)); err != nil {
		f.t.Skip("cannot make links here:", err)
	}
}

// listed gives a line for each match.
func listed(matches files.Matches) (text string) {
	for _, match := range matches.Found {
		text += fmt.Sprintf("%s:%d: %s\n", match.Path, match.Line, match.Text)
	}
	return text
}

func errorOf[T any](_ T, err error) error { return err }
