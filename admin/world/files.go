package world

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
)

// diskFS holds the worlds under the names that a snapshot gives them. It follows
// links, as the game does: owners keep worlds and single dimensions on other disks.
type diskFS []worlds.World

// locate returns "", which no file has, for a name that is in no world.
func (d diskFS) locate(name string) string {
	var best worlds.World
	for _, w := range d {
		if strings.HasPrefix(name, w.Name) && len(w.Name) > len(best.Name) {
			best = w
		}
	}
	if best.Name == "" || !fs.ValidPath(name) {
		return ""
	}
	return best.Path + filepath.FromSlash(name[len(best.Name):])
}

func (d diskFS) Stat(name string) (fs.FileInfo, error)      { return os.Stat(d.locate(name)) }
func (d diskFS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(d.locate(name)) }

func (d diskFS) Open(name string) (fs.File, error) {
	file, _, err := folder.OpenRegular(os.OpenFile, d.locate(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

// target returns the absolute path that name leads to, or "" if there is nothing.
func (d diskFS) target(name string) string {
	resolved, _ := filepath.EvalSymlinks(d.locate(name))
	return resolved
}

// targetIn returns a function that tells where a snapshot's file really was.
func targetIn(snapshot *store.View, serverDir string) func(string) string {
	return func(name string) string {
		resolved, _, _ := snapshot.Resolve(name) // What leads nowhere is judged by its own name.
		name = cmp.Or(resolved, name)
		for dir := name; dir != "."; dir = path.Dir(dir) {
			if target := snapshot.Snapshot.Linked[dir]; target != "" {
				return target + filepath.FromSlash(name[len(dir):])
			}
		}
		return filepath.Join(serverDir, filepath.FromSlash(name))
	}
}

// permittedFS neither lists nor opens the files that a profile may not use.
type permittedFS struct {
	all     fs.FS
	permits func(name string) bool
	// target returns the absolute path that a name leads to.
	target func(name string) string
	// hidSome is set once a file has been kept back.
	hidSome atomic.Bool
}

// newPermittedFS applies permits to a file's name, and to its target if that is in the server folder.
func newPermittedFS(all fs.FS, serverDir string, permits func(string) bool, target func(string) string) *permittedFS {
	if permits == nil {
		return &permittedFS{all: all, target: target, permits: func(string) bool { return true }}
	}
	return &permittedFS{all: all, target: target, permits: func(name string) bool {
		inside, err := filepath.Rel(serverDir, target(name))
		return permits(name) && (err != nil || !filepath.IsLocal(inside) || permits(filepath.ToSlash(inside)))
	}}
}

func (p *permittedFS) hides(name string) bool {
	if p.permits(name) {
		return false
	}
	p.hidSome.Store(true)
	return true
}

func (p *permittedFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(p.all, name) }

func (p *permittedFS) Open(name string) (fs.File, error) {
	if p.hides(name) {
		return nil, ErrHidden
	}
	return p.all.Open(name)
}

func (p *permittedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(p.all, name)
	return slices.DeleteFunc(slices.Clone(entries), func(entry fs.DirEntry) bool {
		return !entry.IsDir() && p.hides(path.Join(name, entry.Name()))
	}), err
}
