package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/priority"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const mostWorkers = 4

// folders are in the order in which their files are replaced.
var folders = [...]anvil.Folder{anvil.PointsOfInterest, anvil.Entities, anvil.Blocks}

// regionReader reads the chunks of one region, in any folder. One goroutine owns it.
type regionReader struct {
	dimension *world.Dimension
	pos       region.Pos
	files     map[anvil.Folder]*region.File
	decoder   anvil.Decoder
}

// file returns nil for a region that does not exist.
func (r *regionReader) file(folder anvil.Folder) (*region.File, error) {
	if f, isOpen := r.files[folder]; isOpen {
		return f, nil
	}
	f, err := region.Open(r.dimension.FS, r.dimension.Path(folder, r.pos))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if r.files == nil {
		r.files = map[anvil.Folder]*region.File{}
	}
	r.files[folder] = f
	return f, nil
}

// read returns nil for a chunk that does not exist. The chunk is valid until the next call.
func (r *regionReader) read(folder anvil.Folder, pos cube.ColumnPos) (*anvil.Chunk, error) {
	f, err := r.file(folder)
	if f == nil {
		return nil, err
	}
	chunk, err := r.decoder.Read(f, region.Index(pos))
	if errors.Is(err, region.ErrAbsent) {
		return nil, nil
	}
	return chunk, err
}

func (r *regionReader) close() {
	for _, f := range r.files {
		if f != nil {
			f.Close()
		}
	}
}

// rootOf returns a chunk's NBT, or the zero Raw for nil.
func rootOf(chunk *anvil.Chunk) nbt.Raw {
	if chunk == nil {
		return nbt.Raw{}
	}
	root, _ := nbt.RawNamed(chunk.NBT) // The decoder has checked it.
	return root
}

func externalPath(d *world.Dimension, folder anvil.Folder, pos cube.ColumnPos) string {
	return path.Join(d.Dir, string(folder), region.ExternalName(pos))
}

// sizeOf is zero for a file that is missing.
func sizeOf(d *world.Dimension, name string) int64 {
	if info, err := fs.Stat(d.FS, name); err == nil {
		return info.Size()
	}
	return 0
}

// inParallel calls visit for 0 to count-1, each a region. It yields the processor to the game.
func inParallel(ctx context.Context, count int, doing string, progress world.Progress, visit func(context.Context, int) error) error {
	var done atomic.Int64
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostWorkers))
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			priority.Low(func() { err = safe.Call(doing, func() error { return visit(running, i) }) })
			n := done.Add(1)
			progress(job.Progress{Message: fmt.Sprintf("%s, %d of %d regions", doing, n, count), Done: float64(n), Total: float64(count)})
			return err
		})
	}
	err := group.Wait()
	return cmp.Or(context.Cause(ctx), err)
}
