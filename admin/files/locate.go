package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// A location is where a name leads, in the server folder or in a snapshot. Its owner closes it.
type location struct {
	// Given is the name as it was asked for, and Path the name with links resolved.
	Given, Path string
	// Info is nil if nothing is there.
	Info fs.FileInfo
	// One of live and snapshot is set.
	live     *folder.Place
	snapshot fs.FS
}

func (l *location) Close() {
	if l.live != nil {
		l.live.Close()
	}
}

func (l *location) Open() (fs.File, error) {
	if l.live != nil {
		return l.live.Open()
	}
	if l.Info != nil && !l.Info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s %w", l.Path, folder.ErrNotRegular)
	}
	return l.snapshot.Open(l.Path)
}

func (l *location) ReadDir() ([]fs.DirEntry, error) {
	if l.live != nil {
		return l.live.ReadDir()
	}
	if l.Info != nil && !l.Info.IsDir() {
		return nil, fmt.Errorf("%s %w", l.Path, folder.ErrNotFolder)
	}
	entries, err := fs.ReadDir(l.snapshot, l.Path)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return folder.IsPrivateName(entry.Name()) }), err
}

func (v View) follow(name string) (*location, error) {
	if v.snapshot == nil {
		place, err := v.store.folder.Locate(name)
		if err != nil {
			return nil, err
		}
		return &location{Given: place.Given, Path: place.Path, Info: place.Info, live: place}, nil
	}
	name, err := v.store.folder.Clean(name)
	if err != nil {
		return nil, err
	}
	found, reached := &location{Given: name, Path: name, snapshot: v.snapshot}, "."
	for part := range strings.SplitSeq(name, "/") {
		reached = path.Join(reached, part)
		switch found.Info, err = fs.Lstat(v.snapshot, reached); {
		case errors.Is(err, fs.ErrNotExist):
			found.Info = nil
			return found, nil
		case err != nil:
			return nil, err
		case found.Info.Mode()&fs.ModeSymlink != 0:
			return nil, refuse("%s is a link, which is not followed in a backup", reached)
		}
	}
	return found, nil
}

// locate follows name, if the rules permit both the name and what its links lead to.
func (v View) locate(name string) (*location, error) {
	place, err := v.follow(name)
	if err != nil {
		return nil, err
	}
	permits := v.rules.permits
	if isFolder(place) {
		permits = v.rules.permitsFolder
	}
	if either(place, func(name string) bool { return !permits(name) }) {
		place.Close()
		return nil, refuse("%s is outside the paths that this profile may use", place.Given)
	}
	return place, nil
}

// errAllSecret is the cause of refusing a key store or a similar file.
var errAllSecret = errors.New("holds secrets that cannot be masked, so no tool reads or changes it")

// locateFile is locate for a file whose content may be shown, or for one that is not there.
func (v View) locateFile(name string) (*location, error) {
	place, err := v.locate(name)
	switch {
	case err != nil:
		return nil, err
	case isFolder(place):
		err = fmt.Errorf("%s %w", place.Given, ErrIsFolder)
	case either(place, isAllSecret):
		err = refuse("%s %w", place.Given, errAllSecret)
	default:
		return place, nil
	}
	place.Close()
	return nil, err
}

func isFolder(place *location) bool { return place.Info != nil && place.Info.IsDir() }

// either tests both the name that was given and the one that its links lead to.
func either(place *location, test func(name string) bool) bool {
	return test(place.Path) || place.Given != place.Path && test(place.Given)
}
