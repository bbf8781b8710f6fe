package folder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	maxLinks     = 16
	maxNameBytes = 1024
)

var (
	errLinkLoop = errors.New("goes through too many links")
	errMoved    = errors.New("changed while it was being opened; try again")
	errBadName  = errors.New("holds a character that cannot be part of a file name")
	errLongName = errors.New("is too long")
)

// Place is where a name leads. It holds the enclosing folder open, so what was
// checked is what is then read or written. One goroutine owns it and closes it.
type Place struct {
	// Path is the slash-separated name with every link resolved; "." for the folder itself.
	Path string
	// Given is the name as it was asked for, tidied, with links left alone.
	Given string
	// Info describes what is there. It is nil if nothing is.
	Info fs.FileInfo

	// parent is the deepest existing folder on the way, and rest the path from there.
	parent  *os.Root
	rest    string
	private privateSet
}

// Locate follows name, which need not exist yet.
func (f *Folder) Locate(name string) (*Place, error) {
	parts, err := f.split(name)
	if err != nil {
		return nil, refusal(name[:min(len(name), maxNameBytes)], err)
	}
	given, private := join(parts), f.privateSet()
	for range maxLinks {
		place, redirect, err := f.descend(parts, private)
		if err != nil {
			return nil, refusal(given, err)
		}
		if place != nil {
			place.Given = given
			return place, nil
		}
		parts = redirect
	}
	return nil, refusal(given, errLinkLoop)
}

// split returns the components of name, none of which is "." or "..".
func (f *Folder) split(name string) ([]string, error) {
	if len(name) > maxNameBytes {
		return nil, errLongName
	}
	// Some file systems ignore format characters, which would give one file many names.
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf) }) {
		return nil, errBadName
	}
	name = path.Clean(f.relative(strings.ReplaceAll(name, `\`, "/")))
	if name == "." || name == "/" {
		return nil, nil
	}
	if !filepath.IsLocal(name) {
		return nil, ErrOutside
	}
	parts := strings.Split(name, "/")
	if slices.ContainsFunc(parts, isAlias) {
		return nil, errBadName
	}
	return parts, nil
}

// relative shortens an absolute name that lies inside the folder.
func (f *Folder) relative(name string) string {
	for _, dir := range f.spellings {
		if short, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(short) {
			return filepath.ToSlash(short)
		}
	}
	return name
}

// descend opens parts one folder at a time. At a link it returns the path to follow instead.
func (f *Folder) descend(parts []string, private privateSet) (place *Place, redirect []string, err error) {
	if slices.ContainsFunc(parts, IsPrivateName) {
		return nil, nil, ErrPrivate
	}
	dir, err := f.root.OpenRoot(".")
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if place == nil {
			dir.Close()
		}
	}()
	for i := 0; ; i++ {
		base := join(parts[i:min(i+1, len(parts))])
		info, err := dir.Lstat(base)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return &Place{Path: join(parts), parent: dir, rest: join(parts[i:]), private: private}, nil, nil
		case err != nil:
			return nil, nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			redirect, err = f.follow(dir, parts, i)
			return nil, redirect, err
		case private.holds(info):
			return nil, nil, ErrPrivate
		case i >= len(parts)-1:
			return &Place{Path: join(parts), Info: info, parent: dir, rest: base, private: private}, nil, nil
		}
		next, err := enter(dir, base, info)
		if err != nil {
			return nil, nil, err
		}
		dir.Close()
		dir = next
	}
}

// follow replaces parts[i], a link in dir, by its target.
func (f *Folder) follow(dir *os.Root, parts []string, i int) ([]string, error) {
	target, err := dir.Readlink(parts[i])
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(target) {
		target = path.Join(join(parts[:i]), filepath.ToSlash(target))
	} else if target = f.relative(target); filepath.IsAbs(target) {
		return nil, ErrOutside
	}
	return f.split(path.Join(target, join(parts[i+1:])))
}

// enter opens the folder that info describes, and not a link put in its place since.
func enter(parent *os.Root, base string, info fs.FileInfo) (*os.Root, error) {
	if !info.IsDir() {
		return nil, ErrNotFolder
	}
	// With the suffix, only a folder can be opened, never a named pipe.
	dir, err := parent.OpenRoot(base + "/.")
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(info, opened) {
		dir.Close()
		return nil, errMoved
	}
	return dir, nil
}

func join(parts []string) string { return path.Clean(strings.Join(parts, "/")) }

// Close releases the enclosing folder.
func (p *Place) Close() { p.parent.Close() }

// Open opens the regular file here for reading.
func (p *Place) Open() (*os.File, error) {
	if p.Info == nil {
		return nil, refusal(p.Path, fs.ErrNotExist)
	}
	if !p.Info.Mode().IsRegular() {
		return nil, refusal(p.Path, ErrNotRegular)
	}
	// The game replaces its files by renaming, so what was located may be gone by now.
	for range 5 {
		file, opened, err := OpenRegular(p.parent.OpenFile, p.rest)
		if err != nil {
			return nil, refusal(p.Path, err)
		}
		if now, err := p.parent.Lstat(p.rest); err == nil && os.SameFile(now, opened) && !p.private.holds(opened) {
			p.Info = opened
			return file, nil
		}
		file.Close()
	}
	return nil, refusal(p.Path, errMoved)
}

// OpenRegular opens a regular file for reading, through os.OpenFile or a root's OpenFile.
// It never waits for the other end of a named pipe.
func OpenRegular(open func(string, int, fs.FileMode) (*os.File, error), name string) (*os.File, fs.FileInfo, error) {
	file, err := open(name, os.O_RDONLY|neverWait, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = refusal(name, ErrNotRegular)
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// Write atomically replaces or creates the file here, and any missing folders above it.
func (p *Place) Write(data []byte, mode fs.FileMode) error {
	if p.Info != nil && !p.Info.Mode().IsRegular() {
		return refusal(p.Path, ErrNotRegular)
	}
	for strings.Contains(p.rest, "/") {
		if err := p.makeNextFolder(); err != nil {
			return refusal(p.Path, err)
		}
	}
	if err := atomicfile.WriteIn(p.parent, p.rest, data, mode); err != nil {
		return refusal(p.Path, err)
	}
	return nil
}

func (p *Place) makeNextFolder() error {
	base, rest, _ := strings.Cut(p.rest, "/")
	above, err := p.parent.Stat(".")
	if err != nil {
		return err
	}
	if err := p.parent.Mkdir(base, 0o755); err != nil {
		return err
	}
	GiveOwner(p.parent, base, above)
	info, err := p.parent.Lstat(base)
	if err != nil {
		return err
	}
	dir, err := enter(p.parent, base, info)
	if err != nil {
		return err
	}
	p.parent.Close()
	p.parent, p.rest = dir, rest
	return nil
}

// FreeSpace returns the bytes that may still be written on the disk of this place.
func (p *Place) FreeSpace() (int64, error) { return FreeSpace(p.parent.Name()) }

// Remove deletes the file here.
func (p *Place) Remove() error {
	if err := p.parent.Remove(p.rest); err != nil {
		return refusal(p.Path, err)
	}
	return nil
}

// Mode returns the permissions of the file here, or the usual ones for a new file.
func (p *Place) Mode() fs.FileMode {
	if p.Info == nil {
		return 0o644
	}
	return p.Info.Mode().Perm()
}
