// Package world answers questions about a server's saved worlds, as they are on
// disk or in a snapshot. It changes no world and takes no lock, so the game may be running.
package world

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/printable"
)

// The causes for which nothing can be read.
var (
	ErrHidden  = errors.New("this profile's paths hide the world's files")
	ErrNoWorld = errors.New("no saved world was found: no world folder has a folder of region files")
)

// Reader opens one server's worlds, and runs the work on them. It is safe for concurrent use.
type Reader struct {
	ctx        context.Context
	server     *folder.Folder
	jobs       *job.Registry
	sheets     *sheetCache
	serverRuns func() bool
	// turn lets one job read at a time, which bounds their memory and their share of the cores.
	turn *semaphore.Weighted
	// tileTurns are allCores, shared out among the tiles that must read chunks. Others take one of cachedTileTurns.
	tileTurns, cachedTileTurns *semaphore.Weighted
	// tilePatience is how long one call reads chunks for a tile.
	tilePatience time.Duration
}

const (
	mostWorkers = 4
	// allCores can be divided by any number of workers.
	allCores = 12
)

// NewReader returns a reader whose jobs are cancelled when ctx ends.
func NewReader(ctx context.Context, server *folder.Folder, jobs *job.Registry, serverRuns func() bool) *Reader {
	return &Reader{
		ctx: ctx, server: server, jobs: jobs, serverRuns: serverRuns, sheets: newSheetCache(filepath.Join(server.Dir(), folder.StateDir, cacheDir)),
		tilePatience: 2 * time.Second, turn: semaphore.NewWeighted(1), tileTurns: semaphore.NewWeighted(allCores), cachedTileTurns: semaphore.NewWeighted(2),
	}
}

// workers returns how many goroutines a scan may use. Beside the game, that is half of the cores.
func (r *Reader) workers() int {
	cores := runtime.GOMAXPROCS(0)
	if r.serverRuns() {
		cores /= 2
	}
	return min(max(cores, 1), mostWorkers)
}

// inTurn runs work once it has so many of turns, unless ctx ends first.
func inTurn[T any](ctx context.Context, turns *semaphore.Weighted, count int, work func() (T, error)) (result T, err error) {
	if turns.Acquire(ctx, int64(count)) != nil {
		return result, context.Cause(ctx)
	}
	defer turns.Release(int64(count))
	return work()
}

// Progress hears how far a question has come. It must not block.
type Progress func(job.Progress)

// Start runs work as a job, once the earlier ones have ended.
func (r *Reader) Start(name, owner string, work func(context.Context, Progress) (fmt.Stringer, error)) *job.Job {
	return r.jobs.Start(r.ctx, job.Spec{
		Name: name, Owner: owner, Progress: job.Progress{Message: "reading the world"},
		Run: func(ctx context.Context, running *job.Job) (fmt.Stringer, error) {
			if r.turn.TryAcquire(1) {
				defer r.turn.Release(1)
				return work(ctx, running.SetProgress)
			}
			running.SetProgress(job.Progress{Message: "waiting for its turn to read the world"})
			return inTurn(ctx, r.turn, 1, func() (fmt.Stringer, error) { return work(ctx, running.SetProgress) })
		},
	})
}

// Save is the worlds of a server at one time, as far as one profile may see them. It holds no file open.
type Save struct {
	// Dimensions are those of the main world first. There is at least one.
	Dimensions []*Dimension
	// Snapshot is nil for the files on disk.
	Snapshot *store.View

	reader *Reader
	files  *permittedFS
	// server holds the lists that give players their names.
	server    fs.FS
	mainWorld string
	// leftOut names the folders that are not among Dimensions, each with the reason.
	leftOut []string
	hidden  []*Dimension
}

// Dimension is a dimension of any of the server's worlds.
type Dimension struct {
	anvil.Dimension
	// Label is its Name in the main world, and WORLD/NAME in another.
	Label string
	world *anvil.World
}

// Open opens the worlds in snapshot or, if that is nil, on disk. permits says
// which files may be read, by their paths from the server folder; nil permits all.
func (r *Reader) Open(snapshot *store.View, permits func(name string) bool) (*Save, error) {
	s := &Save{Snapshot: snapshot, reader: r}
	serverDir, err := filepath.EvalSymlinks(r.server.Dir())
	if err != nil {
		return nil, err
	}
	var names []string
	if snapshot != nil {
		for _, w := range snapshot.Snapshot.Worlds {
			names = append(names, w.Name)
		}
		s.server, s.files = snapshot, newPermittedFS(snapshot, serverDir, permits, targetIn(snapshot, serverDir))
	} else {
		found, err := worlds.Find(r.server)
		if err != nil {
			return nil, err
		}
		for _, w := range found {
			names = append(names, w.Name)
		}
		s.server, s.files = r.server.FS(), newPermittedFS(diskFS(found), serverDir, permits, diskFS(found).target)
	}
	// Bukkit's world_nether is both a world folder and a part of the world beside it, and a link gives a world a second name.
	seen := map[string]bool{}
	for i, name := range names {
		if i == 0 {
			s.mainWorld = name
		}
		s.addWorld(name, seen)
	}
	switch {
	case len(s.Dimensions) > 0:
		return s, nil
	case len(s.hidden) > 0:
		return nil, ErrHidden
	case len(s.leftOut) > 0:
		return nil, errors.New(printable.Line(strings.Join(s.leftOut, "; ")))
	}
	return nil, ErrNoWorld
}

func (s *Save) addWorld(name string, seen map[string]bool) {
	w, err := anvil.Open(s.files, name)
	if err != nil {
		if !errors.Is(err, anvil.ErrNoWorld) && s.files.permits(name) {
			s.leftOut = append(s.leftOut, fmt.Sprintf("%s: %v", name, err))
		}
		return
	}
	isNew := func(d anvil.Dimension) bool {
		target := s.files.target(path.Join(d.Dir, string(anvil.Blocks)))
		repeated := seen[target]
		seen[target] = true
		return !repeated
	}
	for _, found := range w.Dimensions {
		if !isNew(found) {
			continue
		}
		d := &Dimension{Dimension: found, Label: found.Name, world: w}
		if name != s.mainWorld {
			d.Label = name + "/" + found.Name
		}
		if s.shows(found) {
			s.Dimensions = append(s.Dimensions, d)
		} else {
			s.hidden = append(s.hidden, d)
		}
	}
	for _, old := range w.Superseded {
		if isNew(old) && s.shows(old) {
			s.leftOut = append(s.leftOut, fmt.Sprintf("%s: an older copy of %s", old.Dir, old.Name))
		}
	}
}

func (s *Save) shows(d anvil.Dimension) bool {
	if s.files.permits(path.Join(d.Dir, string(anvil.Blocks))) {
		return true
	}
	permitted, _ := d.Regions(anvil.Blocks) // A folder that cannot be listed shows nothing.
	return len(permitted) > 0
}

// Dimension finds a dimension by its label as someone typed it, or by its world's name. "" is the first.
func (s *Save) Dimension(typed string) (*Dimension, error) {
	wanted := gamedata.Normalize(typed)
	meant := func(d *Dimension) bool {
		label := gamedata.Normalize(d.Label)
		return wanted == label || wanted == strings.Replace(label, "the_", "", 1) ||
			wanted == gamedata.Normalize(d.world.Dir+"/"+d.Name)
	}
	inWorld := func(d *Dimension) bool {
		return wanted == "" || strings.HasPrefix(gamedata.Normalize(d.Dir)+"/", wanted+"/")
	}
	for _, matches := range []func(*Dimension) bool{meant, inWorld} {
		if i := slices.IndexFunc(s.Dimensions, matches); i >= 0 {
			return s.Dimensions[i], nil
		} else if slices.ContainsFunc(s.hidden, matches) {
			return nil, ErrHidden
		}
	}
	var labels []string
	for _, d := range s.Dimensions {
		labels = append(labels, printable.Line(d.Label))
	}
	return nil, fmt.Errorf("no dimension %.80q has been saved; choose from %s", typed, brief.List(labels, 30))
}
