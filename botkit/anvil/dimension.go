package anvil

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"path"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Folder is one of a dimension's three sets of region files.
type Folder string

// The folders, as they are named on disk.
const (
	Blocks           Folder = "region"
	Entities         Folder = "entities"
	PointsOfInterest Folder = "poi"
)

// Dimension is where one dimension's files are.
type Dimension struct {
	// Name has no "minecraft:". The namespace of a mod or a data pack stays.
	Name string
	FS   fs.FS
	Dir  string
}

// Region is a region's file.
type Region struct {
	Pos      region.Pos
	Path     string // in the dimension's FS
	Size     int64
	Modified time.Time
}

// Path returns where in FS a region's file is, or would be.
func (d *Dimension) Path(folder Folder, pos region.Pos) string {
	return path.Join(d.Dir, string(folder), pos.Name())
}

// Regions lists the region files of a folder, by z and then x. An absent folder has none.
func (d *Dimension) Regions(folder Folder) ([]Region, error) {
	entries, err := readFolder(d.FS, path.Join(d.Dir, string(folder)))
	var regions []Region
	for _, entry := range entries {
		pos, ok := region.ParseName(entry.Name())
		if !ok {
			continue
		}
		r := Region{Pos: pos, Path: d.Path(folder, pos)}
		// A file that cannot be examined is still listed, so that opening it names the cause.
		if info, err := fs.Stat(d.FS, r.Path); err == nil {
			r.Size, r.Modified = info.Size(), info.ModTime()
		}
		regions = append(regions, r)
	}
	sorting.Sort(regions, func(a, b Region) int { return cmp.Or(cmp.Compare(a.Pos.Z, b.Pos.Z), cmp.Compare(a.Pos.X, b.Pos.X)) })
	return regions, err
}

// Chunk reads one chunk. Every error is a *ChunkError, which wraps
// region.ErrAbsent for a chunk that was never saved.
func (d *Dimension) Chunk(decoder *Decoder, folder Folder, pos cube.ColumnPos) (*Chunk, error) {
	f, err := region.Open(d.FS, d.Path(folder, region.Of(pos)))
	if errors.Is(err, fs.ErrNotExist) {
		err = region.ErrAbsent
	}
	if err != nil {
		return nil, &ChunkError{pos, err}
	}
	defer f.Close()
	return decoder.Read(f, region.Index(pos))
}

// Chunks yields every chunk of a folder, each valid until the next. It goes on
// after an error, which is a *ChunkError or else names a file that it could not open.
func (d *Dimension) Chunks(folder Folder) iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		regions, err := d.Regions(folder)
		if err == nil || yield(nil, err) {
			d.ChunksOf(regions)(yield)
		}
	}
}

// ChunksOf is Chunks for some of the dimension's regions. Goroutines may share the regions out between them.
func (d *Dimension) ChunksOf(regions []Region) iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		var decoder Decoder
		for _, r := range regions {
			if !d.yieldRegion(&decoder, r, yield) {
				return
			}
		}
	}
}

func (d *Dimension) yieldRegion(decoder *Decoder, r Region, yield func(*Chunk, error) bool) bool {
	f, err := region.Open(d.FS, r.Path)
	if err != nil {
		return yield(nil, err)
	}
	defer f.Close()
	for chunk, err := range decoder.Chunks(f) {
		if !yield(chunk, err) {
			return false
		}
	}
	return true
}
