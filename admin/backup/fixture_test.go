package backup

import (
	"context"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// A fakeServer answers the saving commands in the game's words.
type fakeServer struct {
	mu       sync.Mutex
	status   wrapper.Status
	commands []string
	// instead, if it returns a line or an error, replaces a command's answer.
	instead func(ctx context.Context, command string) (string, error)
}

func (s *fakeServer) Run(ctx context.Context, command string, _ console.Options) (console.Reply, error) {
	s.mu.Lock()
	s.commands = append(s.commands, command)
	instead := s.instead
	s.mu.Unlock()
	if instead != nil {
		if line, err := instead(ctx, command); line != "" || err != nil {
			return console.Reply{Lines: []string{line}}, err
		}
	}
	return console.Reply{Lines: map[string][]string{
		"save-off":       {"Automatic saving is now disabled"},
		"save-all flush": {"Saving the game (this may take a moment!)", "Saved the game"},
		"save-on":        {"Automatic saving is now enabled"},
	}[command]}, nil
}

func (s *fakeServer) Status() wrapper.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

func (s *fakeServer) WhileStopped(work func() error) error { return work() }

func (s *fakeServer) become(state wrapper.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status.State = state
}

// on has act answer one command.
func (s *fakeServer) on(command string, act func(context.Context) (string, error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.instead = func(ctx context.Context, sent string) (string, error) {
		if sent != command {
			return "", nil
		}
		return act(ctx)
	}
}

func (s *fakeServer) heard() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.commands, ", ")
}

const wholeCycle = "save-off, save-all flush, save-on"

type fixture struct {
	*Manager
	t    testing.TB
	dir  string
	game *fakeServer
}

func someWorlds() map[string]string {
	return map[string]string{
		"world/level.dat": "level", "world/region/r.0.0.mca": sample.Region(1, 1500_000), "world/region/r.0.1.mca": "",
		"world/datapacks/ünï code/" + strings.Repeat("long", 40): "x", "world/stats/a.json": strings.Repeat(`{"minecraft:jump":1}`, 500),
		"world_nether/DIM-1/region/r.0.0.mca": sample.Region(2, 9000), "creative/level.dat": "other",
	}
}

func newFixture(t testing.TB, content map[string]string, state wrapper.State) *fixture {
	f := &fixture{t: t, dir: filepath.Join(t.TempDir(), "server"), game: &fakeServer{status: wrapper.Status{State: state}}}
	testkit.Check(t, os.MkdirAll(f.path(folder.StateDir), 0o700))
	testkit.WriteFiles(t, f.dir, content)
	f.open(Config{Keep: 2, KeepManual: 2})
	return f
}

// open stands for a start of mcsteward.
func (f *fixture) open(config Config) {
	if f.Manager != nil {
		f.Close()
	}
	server, err := folder.Open(f.dir)
	testkit.Check(f.t, err)
	manager, err := Open(server, f.game, config, &job.Registry{}, nil)
	testkit.Check(f.t, err)
	f.Manager = manager
	f.t.Cleanup(func() { manager.Close(); server.Close() })
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func finish(started *job.Job, err error) (string, error) {
	if err != nil {
		return "", err
	}
	<-started.Done()
	return started.Status().Text(), started.Status().Err
}

// backUp returns the new backup's name.
func (f *fixture) backUp() string {
	f.t.Helper()
	summary, err := finish(f.Create(""))
	testkit.Check(f.t, err)
	return strings.Fields(summary)[4]
}

func (f *fixture) archive(name string) string { return f.shelfOf(f.config).path(name) }

func (f *fixture) names(kind Kind) (names []string) {
	overview, err := f.Overview()
	testkit.Check(f.t, err)
	for _, backup := range overview.Backups {
		if backup.Kind == kind {
			names = append(names, backup.Name)
		}
	}
	return names
}

// filesIn returns the content of every file below dir, less mcsteward's own.
func filesIn(t testing.TB, dir string) map[string]string {
	found := map[string]string{}
	testkit.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{folder.StateDir, asideName}, entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(filepath.Join(dir, name))
			found[name] = string(data)
		}
		return err
	}))
	return found
}

func wantFiles(t testing.TB, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, filesIn(t, dir)); diff != "" {
		t.Fatalf("%s differs: %.2000s", dir, diff)
	}
}

func wantFailure(t testing.TB, part string) func(*job.Job, error) {
	return func(started *job.Job, err error) {
		t.Helper()
		_, err = finish(started, err)
		testkit.Fails(t, err, part)
	}
}

func (f *fixture) wantEmptyShelf() {
	f.t.Helper()
	if left, _ := os.ReadDir(string(f.shelfOf(f.config))); len(left) > 0 {
		f.t.Errorf("left behind: %v", left)
	}
}
