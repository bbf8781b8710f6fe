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

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
)

// shadowedSuffix renames what lies in the server folder under the name of a world outside it.
const shadowedSuffix = "-in-server-folder"

// A survey is everything that a snapshot would hold.
type survey struct {
	*Manager
	filter
	// serverDir has its links resolved.
	serverDir string
	present   []worlds.World

	sources []store.Source
	bytes   int64
	// linked are the links that were followed, with their targets.
	linked map[string]string
	// leftOut are names by the reason, and missing are sentences on what is wanted and cannot be had.
	leftOut map[string][]string
	missing []string
	// hasUnreadable is set if some of what is missing does exist.
	hasUnreadable bool
}

func (m *Manager) survey(ctx context.Context, config Config) (*survey, error) {
	present, err := worlds.Find(m.folder)
	if err != nil {
		return nil, err
	}
	s := &survey{
		Manager: m, filter: m.filterOf(config), serverDir: resolveLinks(m.folder.Dir()), present: present,
		linked: map[string]string{}, leftOut: map[string][]string{},
	}
	for _, world := range present {
		if err := s.checkApart(world.Name, resolveLinks(world.Path)); err != nil {
			return nil, err
		}
	}
	if err := s.addEntries(ctx, ".", s.serverDir, false, nil); err != nil {
		return nil, err
	}
	for i, world := range present {
		if !s.isOutside(world) || !exists(world.Path) {
			continue
		}
		if slices.ContainsFunc(present[:i], func(other worlds.World) bool { return other.Name == world.Name }) {
			s.miss("%s is not in it, since another world is called %s too.", world.Path, world.Name)
		} else if err := s.follow(ctx, world.Name, world.Path, true, nil); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (m *Manager) isOutside(world worlds.World) bool { return !isWithin(world.Path, m.folder.Dir()) }

func (s *survey) miss(format string, args ...any) {
	s.missing = append(s.missing, fmt.Sprintf(format, args...))
}

func (s *survey) missUnreadable(name string, err error) {
	s.miss("%s cannot be read: %v.", name, reasonOf(err))
	s.hasUnreadable = true
}

func (s *survey) leaveOut(why, name string) { s.leftOut[why] = append(s.leftOut[why], name) }

func (s *survey) checkApart(name, target string) error {
	for _, dir := range []string{resolveLinks(s.stateDir()), s.backupDir} {
		if isWithin(target, dir) || isWithin(dir, target) {
			return fmt.Errorf("the folder %s overlaps %s; keep worlds and backups apart", name, dir)
		}
	}
	return nil
}

// addEntries adds what is in a folder. above are the folders in which it lies.
func (s *survey) addEntries(ctx context.Context, dir, place string, inWorld bool, above []string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	entries, err := os.ReadDir(place)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.missUnreadable(dir, err)
	}
	for _, entry := range entries {
		name, entryPath := path.Join(dir, entry.Name()), filepath.Join(place, entry.Name())
		// Windows refuses to read the lock, and elsewhere closing it would release our own hold on it.
		if entry.Name() == "session.lock" || !isServerEntry(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		if errors.Is(err, fs.ErrNotExist) {
			continue // One of the game's temporary files.
		} else if err != nil {
			s.missUnreadable(name, err)
			continue
		}
		if err := s.add(ctx, store.Source{Name: name, Path: entryPath, Info: info}, inWorld, append(above, place)); err != nil {
			return err
		}
		// The game renames a file to this, and only then gives the new one its name. The writer waits a moment for it.
		if current, isOld := strings.CutSuffix(entry.Name(), "_old"); isOld && inWorld && path.Ext(current) == ".dat" && info.Mode().IsRegular() {
			if _, listed := slices.BinarySearchFunc(entries, current, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) }); !listed {
				s.sources = append(s.sources, store.Source{Name: path.Join(dir, current), Path: filepath.Join(place, current), Info: info})
			}
		}
	}
	return nil
}

func (s *survey) add(ctx context.Context, source store.Source, inWorld bool, above []string) error {
	mode := source.Info.Mode()
	// A folder that leads to a world is wanted, even if it is called "cache".
	holdsWorld := false
	for _, world := range s.present {
		switch {
		case inWorld || !isBelow(world.Name, source.Name):
		case !s.isOutside(world):
			inWorld, holdsWorld = world.Name == source.Name, true
		case exists(world.Path):
			source.Name += shadowedSuffix
		}
	}
	if why := s.whyLeftOut(source.Name, source.Path, inWorld || holdsWorld); why != "" {
		s.leaveOut(why, source.Name)
		return nil
	}
	switch {
	case mode&fs.ModeSymlink != 0:
		return s.addLink(ctx, source, inWorld, holdsWorld, above)
	case mode.IsRegular():
		s.sources, s.bytes = append(s.sources, source), s.bytes+source.Info.Size()
	case mode.IsDir():
		s.sources = append(s.sources, source)
		return s.addEntries(ctx, source.Name, source.Path, inWorld, above)
	}
	return nil // Pipes, sockets and devices hold no data.
}

func (s *survey) addLink(ctx context.Context, link store.Source, inWorld, holdsWorld bool, above []string) error {
	target := resolveLinks(link.Path)
	leadsOut := !isWithin(target, s.serverDir) && !slices.ContainsFunc(above, func(dir string) bool { return isWithin(target, dir) })
	isWanted := holdsWorld || inWorld && holdsTerrain(link.Name) || leadsOut && holdsAddOns(link.Name)
	info, err := os.Stat(target)
	switch {
	case err != nil && (isWanted || leadsOut && !inWorld && strings.Count(link.Name, "/") < 2):
		s.miss("%s is missing: it is a link to %s, which cannot be reached. Is its disk mounted?", link.Name, s.shortPath(target))
	case isWanted && info.IsDir() && !s.isSecondName(link.Name, target):
		return s.follow(ctx, link.Name, link.Path, inWorld, above)
	case leadsOut && err == nil && !s.isSecondName(link.Name, target):
		s.leaveOut("links, whose targets lie elsewhere", link.Name)
	}
	s.sources = append(s.sources, link)
	return nil
}

// isSecondName reports whether a link, such as "current", only leads to a world that is known by an earlier name.
func (s *survey) isSecondName(name, target string) bool {
	at := slices.IndexFunc(s.present, func(world worlds.World) bool { return resolveLinks(world.Path) == target })
	return at >= 0 && s.present[at].Name != name
}

// follow adds the folder that link leads to, under the link's name.
func (s *survey) follow(ctx context.Context, name, link string, inWorld bool, above []string) error {
	target := resolveLinks(link)
	info, err := os.Stat(target)
	if err != nil || !info.IsDir() {
		s.miss("%s is missing: %s cannot be reached. Is its disk mounted?", name, target)
		return nil //nolint:nilerr // The snapshot goes on, and names it.
	}
	if err := s.checkApart(name, target); err != nil {
		return err
	}
	if slices.Contains(above, target) {
		return fmt.Errorf("%s is a link to a folder above itself", name)
	}
	s.sources, s.linked[name] = append(s.sources, store.Source{Name: name, Path: target, Info: info}), s.shortPath(target)
	return s.addEntries(ctx, name, target, inWorld, above)
}

// holdsTerrain reports whether name is one of the game's own folders, which people move to
// another disk and link back. Other links may lead anywhere, so they are stored as links.
func holdsTerrain(name string) bool {
	base := path.Base(name)
	isDimension := strings.Contains(name, "/dimensions/") && !strings.Contains(base, ".")
	return isDimension || slices.Contains(strings.Fields("region entities poi DIM1 DIM-1 dimensions data playerdata players stats advancements"), base)
}

// holdsAddOns reports whether name is the folder of all plugins, mods or their settings, or that of one of them.
func holdsAddOns(name string) bool {
	return worlds.IsAddOnFolder(name) || worlds.IsAddOnFolder(path.Dir(name)) && path.Ext(name) == ""
}

// isServerEntry tells the server's own entries from the disk's and ours.
func isServerEntry(name string) bool { return name != "lost+found" && !folder.IsPrivateName(name) }

// reasonOf drops the path from an error about a file that is named already.
func reasonOf(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
