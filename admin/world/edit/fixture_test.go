package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/downtime"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// fixture is a stopped server.
type fixture struct {
	*Editor
	t     testing.TB
	dir   string
	areas []action.Area
}

func newFixture(t testing.TB) *fixture {
	f := openFixture(t, t.TempDir(), backup.Config{})
	f.write(map[string]string{"world/level.dat": anviltest.Level(t, "{DataVersion:4671,SpawnX:-9000,SpawnY:0,SpawnZ:0}")})
	return f
}

// openFixture stands for a start of mcsteward.
func openFixture(t testing.TB, dir string, config backup.Config) *fixture {
	testkit.Check(t, os.MkdirAll(filepath.Join(dir, folder.StateDir), 0o700))
	root, err := folder.Open(dir)
	testkit.Check(t, err)
	jobs := &job.Registry{}
	manager, err := backup.Open(root, backup.NoServer{}, config, jobs, nil)
	testkit.Check(t, err)
	t.Cleanup(func() { manager.Close(); root.Close() })
	f := &fixture{t: t, dir: dir}
	f.Editor = &Editor{
		Lifetime: t.Context(), Folder: root, Reader: world.NewReader(t.Context(), root, jobs, func() bool { return false }), Backups: manager,
		Server: downtime.Server{Jobs: jobs}, ProtectedAreas: func() []action.Area { return f.areas },
	}
	return f
}

func (f *fixture) write(files map[string]string) { testkit.WriteFiles(f.t, f.dir, files) }

// save writes the regions of these chunks anew.
func (f *fixture) save(dir string, chunks ...anviltest.Chunk) {
	f.write(anviltest.Files(f.t, dir, chunks...))
}

// put stores one chunk in a region, in a file of its own if it is large.
func (f *fixture) put(dir string, pos cube.ColumnPos, method region.Compression, data []byte) {
	name := dir + "/" + region.Of(pos).Name()
	old, _ := os.ReadFile(filepath.Join(f.dir, name)) // Then the region is new.
	f.write(map[string]string{name: ""})
	out, err := os.OpenFile(filepath.Join(f.dir, name), os.O_RDWR, 0)
	testkit.Check(f.t, err)
	defer out.Close()
	writer, err := region.Extend(out, strings.NewReader(string(old)))
	testkit.Check(f.t, err)
	chunk := region.Chunk{Index: region.Index(pos), Timestamp: 7, Compression: method, Data: data, External: len(data) > region.MaxInlineBytes}
	if testkit.Check(f.t, writer.Put(chunk)); chunk.External {
		f.write(map[string]string{dir + "/" + region.ExternalName(pos): string(data)})
	}
	_, err = writer.Finish()
	testkit.Check(f.t, err)
}

func (f *fixture) putNBT(dir string, pos cube.ColumnPos, method region.Compression, plain []byte) {
	data, err := region.Compress(method, plain)
	testkit.Check(f.t, err)
	f.put(dir, pos, method, data)
}

func (f *fixture) backUp() *store.View {
	made, err := f.Backups.BeforeChange(f.t.Context(), "test")
	testkit.Check(f.t, err)
	view, err := f.Backups.Library().View(made.Snapshot.Name)
	testkit.Check(f.t, err)
	return view
}

func (f *fixture) inJob(work func(context.Context, *job.Job) error) error {
	started := f.Start("test", "", func(ctx context.Context, running *job.Job) (fmt.Stringer, error) { return nil, work(ctx, running) })
	<-started.Done()
	return started.Status().Err
}

func (f *fixture) tryRestore(box Box) (changes BoxChanges, err error) {
	err = f.inJob(func(ctx context.Context, running *job.Job) (err error) {
		changes, _, err = f.RestoreBox(ctx, running, box, 0)
		return err
	})
	return changes, err
}

func (f *fixture) restore(view *store.View, area world.Area) BoxChanges {
	f.t.Helper()
	changes, err := f.tryRestore(Box{Backup: view, Area: area})
	testkit.Check(f.t, err)
	return changes
}

func (f *fixture) planPrune(dimension string) *PrunePlan {
	f.t.Helper()
	plan, err := f.PlanPrune(f.t.Context(), PruneRequest{dimension, time.Minute}, func(job.Progress) {})
	testkit.Check(f.t, err)
	return plan
}

func (f *fixture) prune(plan *PrunePlan) (changes PruneChanges, err error) {
	err = f.inJob(func(ctx context.Context, running *job.Job) (err error) {
		changes, _, err = f.Prune(ctx, running, plan, 0)
		return err
	})
	return changes, err
}

// chunk returns nil for one that is absent.
func (f *fixture) chunk(dir string, folder anvil.Folder, pos cube.ColumnPos) *anvil.Chunk {
	f.t.Helper()
	chunk, err := (&anvil.Dimension{FS: os.DirFS(f.dir), Dir: dir}).Chunk(&anvil.Decoder{}, folder, pos)
	if !errors.Is(err, region.ErrAbsent) {
		testkit.Check(f.t, err)
	}
	return chunk
}

func tagOf(t testing.TB, chunk *anvil.Chunk) nbt.Tag {
	if chunk == nil {
		return nbt.Tag{}
	}
	tag, err := nbt.ReadNamed(chunk.NBT)
	testkit.Check(t, err)
	return tag
}

// files returns the content of every file but mcsteward's own state.
func (f *fixture) files() map[string]string {
	files := map[string]string{}
	testkit.Check(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == folder.StateDir {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(f.dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func box(x1, y1, z1, x2, y2, z2 int) world.Area {
	return world.Between(cube.Pos{X: x1, Y: y1, Z: z1}, cube.Pos{X: x2, Y: y2, Z: z2})
}

// floor is a chunk with one layer of a block. extra is SNBT without its braces.
func floor(x, z int32, block, extra string) anviltest.Chunk {
	return anviltest.Chunk{Pos: cube.ColumnPos{X: x, Z: z}, Top: -64, Extra: "{InhabitedTime:0L," + extra + "}", Block: func(cube.Pos) string { return block }}
}

func bare(x, z int32, extra string) anviltest.Chunk {
	return anviltest.Chunk{Pos: cube.ColumnPos{X: x, Z: z}, Extra: "{" + extra + "}"}
}

func want[T comparable](t testing.TB, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %.300v, want %.300v", what, fmt.Sprint(got), fmt.Sprint(wanted))
	}
}
