package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/worlds"
)

// A survey is everything that a backup would hold.
type survey struct {
	worlds []string
	items  []item
	bytes  int64
	// newest is the latest change to any file.
	newest time.Time
	// offLimits are the folders that no world may lead into or hold, with links resolved.
	offLimits []string
}

// An item is a file, folder or link.
type item struct {
	// name is its name in the archive, and path that on disk.
	name, path string
	info       fs.FileInfo
}

func (m *Manager) survey(ctx context.Context, backupDir string) (*survey, error) {
	found, err := worlds.Find(m.folder)
	if err != nil {
		return nil, err
	}
	s := &survey{offLimits: []string{resolveLinks(m.stateDir()), resolveLinks(backupDir)}}
	for _, world := range found {
		if _, err := os.Lstat(world.Path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if slices.Contains(s.worlds, world.Name) {
			return nil, fmt.Errorf("two world folders are called %s", world.Name)
		}
		// A second name for a world, such as a link "current", is not a second world.
		if !slices.ContainsFunc(s.items, func(other item) bool { return other.path == resolveLinks(world.Path) }) {
			s.worlds = append(s.worlds, world.Name)
			if err := s.follow(ctx, world.Name, world.Path, nil); err != nil {
				return nil, err
			}
		}
	}
	if len(s.worlds) == 0 {
		return nil, fmt.Errorf("there is no world at %s yet", found[0].Path)
	}
	return s, nil
}

// resolveLinks returns path with links resolved, or as it is if it does not exist.
func resolveLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// follow adds the folder that link leads to. above are the folders in which the link lies.
func (s *survey) follow(ctx context.Context, name, link string, above []string) error {
	target := resolveLinks(link)
	info, err := os.Stat(target)
	if err != nil {
		return fmt.Errorf("%s cannot be reached; is its disk mounted? %w", name, err)
	}
	for _, dir := range s.offLimits {
		if isWithin(target, dir) || isWithin(dir, target) {
			return fmt.Errorf("the world folder %s overlaps %s; keep worlds and backups apart", name, dir)
		}
	}
	if slices.Contains(above, target) {
		return fmt.Errorf("%s is a link to a folder above itself", name)
	}
	return s.add(ctx, item{name, target, info}, above)
}

func (s *survey) add(ctx context.Context, it item, above []string) error {
	switch mode := it.info.Mode(); {
	case mode.IsRegular():
		s.bytes += it.info.Size()
		if it.info.ModTime().After(s.newest) {
			s.newest = it.info.ModTime()
		}
	case mode&fs.ModeSymlink != 0 && holdsTerrain(it.name):
		return s.follow(ctx, it.name, it.path, above)
	case !mode.IsDir() && mode&fs.ModeSymlink == 0:
		return nil // Pipes, sockets and devices hold no data.
	}
	s.items = append(s.items, it)
	if !it.info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(it.path)
	if err := errors.Join(err, context.Cause(ctx)); err != nil {
		return err
	}
	for _, entry := range entries {
		// Windows refuses to read the lock, and elsewhere closing it would release our own hold on it.
		if entry.Name() == "session.lock" || !isWorldEntry(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if err == nil {
			err = s.add(ctx, item{path.Join(it.name, entry.Name()), filepath.Join(it.path, entry.Name()), info}, append(above, it.path))
		} else if errors.Is(err, fs.ErrNotExist) {
			continue // One of the game's temporary files.
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdsTerrain reports whether name is one of the game's own folders, which people move to
// another disk and link back. Other links may lead anywhere, so they are stored as links.
func holdsTerrain(name string) bool {
	base := path.Base(name)
	isDimension := strings.Contains(name, "/dimensions/") && !strings.Contains(base, ".")
	return isDimension || slices.Contains(strings.Fields("region entities poi DIM1 DIM-1 dimensions data playerdata players stats advancements"), base)
}
