package world

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/priority"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// mostExamples bounds the damage that is named.
const mostExamples = 10

// Area is a box of blocks that includes both corners.
type Area struct{ Min, Max cube.Pos }

// Everywhere holds every block.
var Everywhere = Area{cube.Pos{X: -math.MaxInt32, Y: -math.MaxInt32, Z: -math.MaxInt32}, cube.Pos{X: math.MaxInt32, Y: math.MaxInt32, Z: math.MaxInt32}}

// nowhere is what a union starts from.
var nowhere = Area{Everywhere.Max, Everywhere.Min}

// Around returns the square, of every height, that reaches radius blocks from x, z.
func Around(x, z, radius int) Area {
	return Area{cube.Pos{X: x - radius, Y: Everywhere.Min.Y, Z: z - radius}, cube.Pos{X: x + radius, Y: Everywhere.Max.Y, Z: z + radius}}
}

// Union returns the smallest area that holds both.
func (a Area) Union(b Area) Area {
	return Area{
		cube.Pos{X: min(a.Min.X, b.Min.X), Y: min(a.Min.Y, b.Min.Y), Z: min(a.Min.Z, b.Min.Z)},
		cube.Pos{X: max(a.Max.X, b.Max.X), Y: max(a.Max.Y, b.Max.Y), Z: max(a.Max.Z, b.Max.Z)},
	}
}

func (a Area) overlaps(b Area) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

func (a Area) holds(pos cube.Pos) bool { return a.overlaps(Area{pos, pos}) }

func chunkArea(pos cube.ColumnPos) Area {
	area := Around(int(pos.X)*16, int(pos.Z)*16, 0)
	area.Max = area.Max.Offset(15, 0, 15)
	return area
}

func regionArea(pos region.Pos) Area {
	return chunkArea(pos.Chunk(0)).Union(chunkArea(pos.Chunk(region.Chunks - 1)))
}

// Coverage says what an answer rests on, and what it had to leave out.
type Coverage struct {
	// Backup names the snapshot that was read. It is "" for the files on disk.
	Backup string
	// Saved is when the newest chunk that was read was saved.
	Saved time.Time
	// TooOld counts the chunks from before 1.18, which are not read.
	TooOld int
	// Damaged counts the chunks and files that could not be read, and Damage names the first few.
	Damaged int
	Damage  []string
	// LeftOut names the folders that were not read, each with the reason.
	LeftOut []string
	// Hidden says that the profile's paths kept something back.
	Hidden bool
}

// regionFile is the unit of work of a scan.
type regionFile struct {
	anvil.Region
	dimension *Dimension
	folder    anvil.Folder
}

// scan reads the chunks of an area on several goroutines.
type scan struct {
	save *Save
	area Area
	// mu guards coverage, and whatever the scan's user gathers.
	mu       sync.Mutex
	coverage Coverage
}

// list returns the region files that reach into the area.
func (s *scan) list(dimensions []*Dimension, folders ...anvil.Folder) (files []regionFile) {
	for _, d := range dimensions {
		for _, folder := range folders {
			regions, err := d.Regions(folder)
			if err != nil {
				s.fail(d.Dir, err)
			}
			for _, r := range regions {
				if s.area.overlaps(regionArea(r.Pos)) {
					files = append(files, regionFile{r, d, folder})
				}
			}
		}
	}
	return files
}

// fail notes that something in a file could not be read.
func (s *scan) fail(file string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch c := &s.coverage; {
	case errors.Is(err, region.ErrAbsent), errors.Is(err, ErrHidden):
	case errors.Is(err, anvil.ErrTooOld):
		c.TooOld++
	default:
		c.Damaged++
		c.Damage = append(c.Damage, file+": "+strings.TrimPrefix(err.Error(), file+": "))
		slices.Sort(c.Damage)
		c.Damage = c.Damage[:min(len(c.Damage), mostExamples)]
	}
}

// finish returns the coverage, once the work is done.
func (s *scan) finish() Coverage {
	c := s.coverage
	c.LeftOut, c.Hidden = s.save.leftOut, s.save.files.hidSome.Load() || len(s.save.hidden) > 0
	if s.save.Snapshot != nil {
		c.Backup = s.save.Snapshot.Snapshot.Name
	}
	return c
}

// worker is what one goroutine of a scan reuses from file to file.
type worker struct {
	*scan
	ctx     context.Context
	decoder anvil.Decoder
	indices anvil.Indices
}

// run calls visit for each file, on the reader's share of the cores and at a low priority.
func (s *scan) run(ctx context.Context, files []regionFile, progress Progress, visit func(*worker, regionFile)) error {
	var next, done atomic.Int64
	report := func(done int64) {
		progress(job.Progress{Message: fmt.Sprintf("read %d of %d region files", done, len(files)), Done: float64(done), Total: float64(len(files))})
	}
	report(0)
	group, running := errgroup.WithContext(ctx)
	work := func() error {
		w := &worker{scan: s, ctx: running}
		for i := next.Add(1) - 1; i < int64(len(files)) && running.Err() == nil; i = next.Add(1) - 1 {
			visit(w, files[i])
			report(done.Add(1))
		}
		return nil
	}
	for range min(s.save.reader.workers(), len(files)) {
		group.Go(func() (err error) {
			priority.Low(func() { err = safe.Call("reading the world", work) })
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// chunks yields the readable chunks of a file that reach into the area. wanted, unless nil, narrows them.
func (w *worker) chunks(file regionFile, wanted func(cube.ColumnPos) bool) iter.Seq[*anvil.Chunk] {
	return func(yield func(*anvil.Chunk) bool) {
		f, err := region.Open(file.dimension.FS, file.Path)
		if err != nil {
			w.fail(file.Path, err)
			return
		}
		defer f.Close()
		for index, entry := range &f.Header {
			pos := f.Pos.Chunk(index)
			if !entry.Exists() || w.ctx.Err() != nil || !w.area.overlaps(chunkArea(pos)) || wanted != nil && !wanted(pos) {
				continue
			}
			w.noteSave(entry.Timestamp)
			if chunk, err := w.decoder.Read(f, index); err != nil {
				w.fail(file.Path, err)
			} else if !yield(chunk) {
				return
			}
		}
	}
}

func (s *scan) noteSave(timestamp uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if saved := time.Unix(int64(timestamp), 0); timestamp > 0 && saved.After(s.coverage.Saved) {
		s.coverage.Saved = saved
	}
}
