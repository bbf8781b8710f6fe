// Package anvil reads the worlds that the game saves, from 1.18 on. It never
// writes and takes no lock, so the game may be running on the same files.
//
// Open finds a world's dimensions. A Decoder reads their chunks one at a time,
// by name and without unpacking them, so it works for any release and any mod.
// A Translator turns a chunk into the sections that bots and the sandbox use.
package anvil

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// The names of the game's own dimensions.
const (
	Overworld = "overworld"
	Nether    = "the_nether"
	End       = "the_end"
)

// ErrNoWorld says that a folder holds no dimension.
var ErrNoWorld = errors.New("no region folder was found, so this is not a Java Edition world")

// World is a world's folder. It holds no file open, and is safe for concurrent use.
type World struct {
	// FS holds Dir and the Dir of each dimension.
	FS  fs.FS
	Dir string
	// Dimensions are those with a region folder: the game's own in their usual order, then others by name.
	Dimensions []Dimension
	// Superseded are further copies of a dimension, left by a change of server
	// software or release. The copy that was written to last is in Dimensions.
	Superseded []Dimension
}

// OpenDir opens a world on disk. Its FS is the folder above, where Bukkit keeps the nether and the end.
func OpenDir(dir string) (*World, error) {
	full, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	parent, name := filepath.Split(full)
	w, err := Open(os.DirFS(parent), cmp.Or(name, "."))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return w, nil
}

// Open opens the world in a folder of fsys. It knows the layouts before and
// from 26.1, and Bukkit's folders beside dir, such as world_nether.
func Open(fsys fs.FS, dir string) (*World, error) {
	w := &World{FS: fsys, Dir: dir}
	roots := []string{dir}
	if dir != "." {
		roots = append(roots, dir+"_nether", dir+"_the_end")
	}
	for _, root := range roots {
		if err := w.findNested(path.Join(root, "dimensions"), ""); err != nil {
			return nil, err
		}
		err := errors.Join(w.add(Nether, path.Join(root, "DIM-1")), w.add(End, path.Join(root, "DIM1")))
		if err != nil {
			return nil, err
		}
	}
	if err := w.add(Overworld, dir); err != nil {
		return nil, err
	}
	if len(w.Dimensions) == 0 {
		return nil, ErrNoWorld
	}
	rank := func(d Dimension) int { return -slices.Index([]string{End, Nether, Overworld}, d.Name) }
	sorting.Sort(w.Dimensions, func(a, b Dimension) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.Name, b.Name)) })
	return w, nil
}

// maxNameDepth bounds the folders in a dimension's name, and so ends a loop of links.
const maxNameDepth = 5

// findNested adds the dimensions at dimensions/NAMESPACE/NAME, where NAME may have slashes.
func (w *World) findNested(root, below string) error {
	entries, err := readFolder(w.FS, path.Join(root, below))
	if err != nil {
		return err
	}
	depth := strings.Count(below, "/")
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.Type().IsRegular():
		case depth > 0 && name == string(Blocks):
			err = w.add(gamedata.Bare(strings.Replace(below, "/", ":", 1)), path.Join(root, below))
		case depth > 0 && (name == string(Entities) || name == string(PointsOfInterest) || name == "data"):
		case depth < maxNameDepth:
			err = w.findNested(root, path.Join(below, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isFolder follows links. A link that leads nowhere counts as absent.
func isFolder(fsys fs.FS, name string) (bool, error) {
	info, err := fs.Stat(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil && info.IsDir(), err
}

// readFolder returns nothing for a folder that is absent.
func readFolder(fsys fs.FS, name string) ([]fs.DirEntry, error) {
	if ok, err := isFolder(fsys, name); !ok {
		return nil, err
	}
	return fs.ReadDir(fsys, name)
}

func (w *World) add(name, dir string) error {
	if ok, err := isFolder(w.FS, path.Join(dir, string(Blocks))); !ok {
		return err
	}
	found := Dimension{Name: name, FS: w.FS, Dir: dir}
	rival := w.Dimension(name)
	if rival == nil {
		w.Dimensions = append(w.Dimensions, found)
		return nil
	}
	if found.lastWritten().After(rival.lastWritten()) {
		found, *rival = *rival, found
	}
	w.Superseded = append(w.Superseded, found)
	return nil
}

// lastWritten is the zero time for a dimension that has no chunks or cannot be listed.
func (d *Dimension) lastWritten() (last time.Time) {
	regions, _ := d.Regions(Blocks)
	for _, r := range regions {
		if r.Size > 0 && r.Modified.After(last) {
			last = r.Modified
		}
	}
	return last
}

// Dimension returns a dimension by name, with or without "minecraft:", or nil.
func (w *World) Dimension(name string) *Dimension {
	if i := slices.IndexFunc(w.Dimensions, func(d Dimension) bool { return d.Name == gamedata.Bare(name) }); i >= 0 {
		return &w.Dimensions[i]
	}
	return nil
}
