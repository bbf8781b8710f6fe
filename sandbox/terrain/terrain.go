// Package terrain gives the sandbox its land from a world that the game saved.
// It only reads, so the world's own server may be running.
package terrain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/internal/properties"
)

// World is a real world. It holds no file open.
type World struct {
	// Dir is the world's folder: absolute, and with links followed.
	Dir string

	saved *anvil.World
	// folders are those in which nothing may be written.
	folders []string
}

// Open opens a world's folder, or the world of a server's folder. It fails
// unless the overworld has a finished chunk.
func Open(dir string) (*World, error) {
	w, err := open(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot take the terrain from %s: %w", dir, err)
	}
	return w, nil
}

func open(given string) (*World, error) {
	dir, err := worldFolder(given)
	if err != nil {
		return nil, err
	}
	w := &World{folders: []string{given, dir}}
	if w.Dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	if w.saved, err = anvil.OpenDir(dir); errors.Is(err, anvil.ErrNoWorld) {
		return nil, fmt.Errorf("%w; give the folder that has level.dat, region or dimensions in it", anvil.ErrNoWorld)
	} else if err != nil {
		return nil, err
	}
	for _, d := range w.saved.Dimensions {
		folder := filepath.Join(filepath.Dir(dir), d.Dir)
		w.folders = append(w.folders, folder, filepath.Join(folder, string(anvil.Blocks)))
	}
	return w, w.checkOverworld()
}

// worldFolder returns the absolute path of dir or, if that is a server's folder, of its world.
func worldFolder(dir string) (string, error) {
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("there is no such folder")
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", errors.New("it is a file; give a world's folder, unpacked")
	}
	if _, err := anvil.OpenDir(dir); errors.Is(err, anvil.ErrNoWorld) {
		file, err := properties.LoadServer(dir)
		if err != nil {
			return "", err
		}
		world := file.String("level-name", "world")
		if !filepath.IsAbs(world) {
			world = filepath.Join(dir, world)
		}
		if _, err := os.Stat(world); err == nil {
			dir = world
		}
	}
	return filepath.Abs(dir)
}

func (w *World) checkOverworld() error {
	overworld := w.saved.Dimension(anvil.Overworld)
	if overworld == nil {
		return fmt.Errorf("it holds %s but no overworld", w.saved.Dimensions[0].Name)
	}
	var firstFailure error
	for chunk, err := range overworld.Chunks(anvil.Blocks) {
		if err == nil && chunk.Full {
			return nil
		}
		if firstFailure == nil {
			firstFailure = err
		}
	}
	if firstFailure != nil {
		return fmt.Errorf("its overworld has no finished chunk that can be read; the first fault is in %w", firstFailure)
	}
	return noChunkError(overworld)
}

// noChunkError tells a dimension that is saved in another format from an empty one.
func noChunkError(dimension *anvil.Dimension) error {
	entries, _ := fs.ReadDir(dimension.FS, path.Join(dimension.Dir, string(anvil.Blocks))) // It has just been listed.
	for _, entry := range entries {
		switch path.Ext(entry.Name()) {
		case ".mcr":
			return errors.New("it was saved before 1.2, as .mcr files; convert a copy of it with a newer game first")
		case ".linear":
			return errors.New("its regions are in the Linear format, and only .mca files are read; convert a copy of it first")
		}
	}
	return errors.New("its overworld has no finished chunk")
}

// Contains reports whether path, which need not exist, lies in one of the
// world's folders or in the folder that was given to Open. It follows links.
func (w *World) Contains(path string) (bool, error) {
	path, err := existingPart(path)
	if err != nil {
		return false, err
	}
	for {
		for _, folder := range w.folders {
			if sameFile(path, folder) {
				return true, nil
			}
		}
		if path == filepath.Dir(path) {
			return false, nil
		}
		path = filepath.Dir(path)
	}
}

// existingPart returns the longest start of a path that exists: absolute, and with links followed.
func existingPart(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	for ; ; path = filepath.Dir(path) {
		resolved, err := filepath.EvalSymlinks(path)
		if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return resolved, err
		}
	}
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
