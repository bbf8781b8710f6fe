package backup

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/backuptest"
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
		"world/level.dat": "level", "world/region/r.0.0.mca": sample.Region(1, 50_000), "world/region/r.0.1.mca": "",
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

var errFull = errors.New("no space left on device")

// make runs a backup of any kind.
func (f *fixture) make(kind Kind) Made {
	f.t.Helper()
	started, err := f.create("", store.About{Kind: string(kind)})
	_, err = finish(started, err)
	testkit.Check(f.t, err)
	return started.Status().Result.(Made)
}

// backUp returns the new backup's name.
func (f *fixture) backUp() string { f.t.Helper(); return f.make(Manual).Snapshot.Name }

func (f *fixture) start(request Request) (*job.Job, error) {
	plan, err := f.Plan(f.t.Context(), request)
	if err != nil {
		return nil, err
	}
	return f.Restore("", plan)
}

func (f *fixture) restore(request Request) Restored {
	f.t.Helper()
	started, err := f.start(request)
	_, err = finish(started, err)
	testkit.Check(f.t, err)
	return started.Status().Result.(Restored)
}

func (f *fixture) plan(request Request) *Plan {
	f.t.Helper()
	plan, err := f.Plan(f.t.Context(), request)
	testkit.Check(f.t, err)
	return plan
}

func (f *fixture) write(content map[string]string) {
	f.t.Helper()
	testkit.WriteFiles(f.t, f.dir, content)
}

// held returns the content of every file in a backup.
func (f *fixture) held(name string) map[string]string {
	f.t.Helper()
	view, err := f.Library().View(name)
	testkit.Check(f.t, err)
	return filesOf(f.t, view)
}

func (f *fixture) names(kind Kind) (names []string) {
	backups, err := f.Library().List()
	testkit.Check(f.t, err)
	for _, backup := range backups {
		if backup.Kind == kind {
			names = append(names, backup.Name)
		}
	}
	return names
}

// age stands for time that passes: it adds a snapshot like the latest, which the store takes to be that much later.
func (f *fixture) age(by time.Duration) {
	s, err := f.Store()
	testkit.Check(f.t, err)
	w, err := s.Begin(f.t.Context(), store.Options{})
	testkit.Check(f.t, err)
	defer w.Close()
	found, err := f.survey(f.t.Context(), f.settings())
	testkit.Check(f.t, err)
	_, err = w.Capture(f.t.Context(), found.sources)
	testkit.Check(f.t, err)
	about := w.Earlier()[len(w.Earlier())-1].About
	about.Name, about.Kind, about.Elapsed, about.Loss, about.Label = fmt.Sprint("aged", len(w.Earlier()), rand.Text()), "aged", about.Elapsed+by, "", ""
	_, err = w.Commit(about)
	testkit.Check(f.t, err)
}

// levelDat returns a level.dat with a seed.
func levelDat(seed byte) string {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	fmt.Fprintf(packed, "\n\x00\x00\n\x00\x04Data\n\x00\x10WorldGenSettings\x04\x00\x04seed\x00\x00\x00\x00\x00\x00\x00%c\x00\x00\x00", seed)
	packed.Close()
	return out.String()
}

// filesIn returns the content of every file below dir, less mcsteward's own.
func filesIn(t testing.TB, dir string) map[string]string { return filesOf(t, os.DirFS(dir)) }

func filesOf(t testing.TB, files fs.FS) map[string]string {
	found := map[string]string{}
	testkit.Check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{folder.StateDir, asideName, asideFilesName}, entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = fs.ReadFile(files, name)
			found[name] = string(data)
		}
		return err
	}))
	return found
}

func wantSame(t testing.TB, want, got map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("the files differ: %.2000s", diff)
	}
}

func wantFiles(t testing.TB, dir string, want map[string]string) {
	t.Helper()
	wantSame(t, want, filesIn(t, dir))
}

func wantFailure(t testing.TB, part string) func(*job.Job, error) {
	return func(started *job.Job, err error) {
		t.Helper()
		_, err = finish(started, err)
		testkit.Fails(t, err, part)
	}
}

func (f *fixture) wantEmptyStore() {
	f.t.Helper()
	if dir := f.Library().dir; exists(dir) && backuptest.DiskUsage(f.t, dir) > 0 {
		f.t.Error("something is left in the store")
	}
}
