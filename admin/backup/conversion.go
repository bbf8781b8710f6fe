package backup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// CheckConversion fails if backups.exclude leaves out something that a new release would convert for good, in
// the main world or its Nether or End, which the old release would open again. The notes tell of other worlds.
func (m *Manager) CheckConversion(ctx context.Context) (notes []string, err error) {
	config := m.settings()
	if len(config.Exclude) == 0 {
		return nil, nil
	}
	found, err := m.survey(ctx, config)
	if err != nil {
		return nil, err
	}
	var ofMain []string
	for _, world := range found.present {
		excluded, main := found.excludedSaves(world), found.present[0].Path
		switch {
		case len(excluded) == 0:
		case slices.Contains([]string{main, main + "_nether", main + "_the_end"}, world.Path):
			ofMain = append(ofMain, excluded...)
		default:
			notes = append(notes, fmt.Sprintf("The backup does not hold %s, so its conversion cannot be taken back.", brief.List(excluded, 3)))
		}
	}
	if len(ofMain) > 0 {
		return nil, fmt.Errorf("the backup does not hold %s, which the new release would convert for good; take it out of backups.exclude until the upgrade is done", brief.List(ofMain, 5))
	}
	return notes, nil
}

// excludedSaves returns what the owner has left out of a world, or the world itself, as far as it holds the game's own data.
func (s *survey) excludedSaves(world worlds.World) (names []string) {
	for _, name := range s.leftOut[byOwner] {
		if isBelow(world.Name, name) && holdsSaves(world.Name, world.Path) {
			return []string{world.Name}
		} else if rest, inside := strings.CutPrefix(name, world.Name+"/"); inside && holdsSaves(name, filepath.Join(world.Path, rest)) {
			names = append(names, name)
		}
	}
	return names
}

// holdsSaves reports whether the game converts the file at place, or any in that folder. A mod's cache, say, it leaves alone.
func holdsSaves(name, place string) (found bool) {
	if info, err := os.Stat(place); err != nil || !info.IsDir() {
		return err == nil && isSave(name)
	}
	_ = fs.WalkDir(os.DirFS(place), ".", func(inner string, entry fs.DirEntry, err error) error { // What cannot be read, the game cannot convert.
		inner = path.Join(name, inner)
		if found = err == nil && (entry.Type().IsRegular() && isSave(inner) || entry.Type() == fs.ModeSymlink && holdsTerrain(inner)); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

func isSave(name string) bool {
	ending, dir := path.Ext(name), path.Base(path.Dir(name))
	return ending == ".mca" || ending == ".mcc" || ending == ".dat" || ending == ".json" && (dir == "stats" || dir == "advancements")
}
