// Package folder is the one way into the server folder for code that acts on a client's behalf.
// No name or link leads out of the folder or into mcsteward's own state, and nothing that lies
// there, such as a named pipe or a device, can make a call hang.
package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// The reasons for which a name is refused. Each comes wrapped in an *fs.PathError.
var (
	ErrOutside    = errors.New("leads outside the server folder")
	ErrPrivate    = errors.New("belongs to mcsteward and is out of every tool's reach")
	ErrNotRegular = errors.New("is not a regular file")
	ErrNotFolder  = errors.New("is not a folder")
)

// Folder is an open server folder. It is safe for concurrent use.
// Names are relative to it, with either kind of slash.
type Folder struct {
	root *os.Root
	// spellings are the folder's absolute path as given, and with links resolved.
	spellings []string
}

// Open opens the server folder dir.
func Open(dir string) (*Folder, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(absolute)
	if err != nil {
		return nil, err
	}
	return &Folder{root: root, spellings: []string{absolute, resolved}}, nil
}

// Close releases the folder. Files that are open stay usable.
func (f *Folder) Close() error { return f.root.Close() }

// Dir returns the folder's absolute path.
func (f *Folder) Dir() string { return f.spellings[0] }

// Open opens a regular file for reading.
func (f *Folder) Open(name string) (*os.File, error) {
	place, err := f.Locate(name)
	if err != nil {
		return nil, err
	}
	defer place.Close()
	return place.Open()
}

// ReadFile returns the content of a regular file of at most limit bytes.
func (f *Folder) ReadFile(name string, limit int64) ([]byte, error) {
	place, err := f.Locate(name)
	if err != nil {
		return nil, err
	}
	defer place.Close()
	return place.ReadFile(limit)
}

// Stat describes what name leads to.
func (f *Folder) Stat(name string) (fs.FileInfo, error) {
	place, err := f.Locate(name)
	if err != nil {
		return nil, err
	}
	defer place.Close()
	if place.Info == nil {
		return nil, refusal(name, fs.ErrNotExist)
	}
	return place.Info, nil
}

// ReadDir lists a folder in name order, without mcsteward's own entries. Links are not followed.
func (f *Folder) ReadDir(name string) ([]fs.DirEntry, error) {
	place, err := f.Locate(name)
	if err != nil {
		return nil, err
	}
	defer place.Close()
	return place.ReadDir()
}

// Rename gives an entry another name, and never replaces one. A link is renamed, not its target.
func (f *Folder) Rename(from, to string) error {
	var paths [2]string
	for i, name := range []string{from, to} {
		parts, err := f.split(name)
		if err != nil || len(parts) == 0 {
			return refusal(name, errors.Join(fs.ErrInvalid, err))
		}
		base := parts[len(parts)-1]
		if IsPrivateName(base) {
			return refusal(name, ErrPrivate)
		}
		parent, err := f.Locate(path.Join(parts[:len(parts)-1]...))
		if err != nil {
			return err
		}
		parent.Close()
		paths[i] = path.Join(parent.Path, base)
	}
	if _, err := f.root.Lstat(paths[1]); err == nil {
		return refusal(to, fs.ErrExist)
	}
	return f.root.Rename(paths[0], paths[1])
}

// ReadFile returns the content of the regular file here, if it has at most limit bytes.
func (p *Place) ReadFile(limit int64) ([]byte, error) {
	file, err := p.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if p.Info.Size() <= limit {
		data, err := io.ReadAll(io.LimitReader(file, limit+1))
		if err != nil || int64(len(data)) <= limit {
			return data, err
		}
	}
	return nil, fmt.Errorf("%s is over the limit of %s", p.Path, humanize.IBytes(uint64(limit)))
}

// ReadDir lists the folder here in name order, without mcsteward's own entries.
func (p *Place) ReadDir() ([]fs.DirEntry, error) {
	if p.Info == nil {
		return nil, refusal(p.Path, fs.ErrNotExist)
	}
	dir, err := enter(p.parent, p.rest, p.Info)
	if err != nil {
		return nil, refusal(p.Path, err)
	}
	defer dir.Close()
	entries, err := fs.ReadDir(dir.FS(), ".")
	if err != nil {
		return nil, refusal(p.Path, err)
	}
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return IsPrivateName(entry.Name()) }), nil
}

// Fold returns name as a file system that ignores letter case sees it.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// refusal names the caller's path in place of whatever part of it the system named.
func refusal(name string, cause error) error {
	if inner, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = inner.Err
	}
	return &fs.PathError{Op: "path", Path: name, Err: cause}
}
