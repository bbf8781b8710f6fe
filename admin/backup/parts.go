package backup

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

	"github.com/mcsteward/mcsteward/admin/backup/sqlitecopy"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

// findWorld takes a world's name or, if only one has it, that of its folder.
func findWorld(all []store.World, wanted string) (store.World, bool) {
	wanted = path.Clean(filepath.ToSlash(wanted))
	var namesakes []store.World
	for _, world := range all {
		if world.Name == wanted {
			return world, true
		} else if strings.EqualFold(world.Name, wanted) || strings.EqualFold(path.Base(world.Name), wanted) {
			namesakes = append(namesakes, world)
		}
	}
	if len(namesakes) != 1 {
		return store.World{}, false
	}
	return namesakes[0], true
}

// chooseWorlds has a part for each of the backup's worlds that is wanted. A whole restore
// also has one for each dimension of the main world that the backup lacks: that would not fit the restored overworld.
func (m *Manager) chooseWorlds(plan *Plan, held []store.World, backup Backup) error {
	if len(held) == 0 {
		return fmt.Errorf("%s holds no world", backup.Name)
	}
	wanted := held
	if plan.request.World != "" {
		world, ok := findWorld(held, plan.request.World)
		if !ok {
			return fmt.Errorf("%s has no world %.100q; it has %s", backup.Name, plan.request.World, brief.List(worldNames(held), mostListed))
		}
		wanted = []store.World{world}
	}
	var restored []string
	for _, world := range wanted {
		added, err := m.addWorld(plan, world, backup)
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		} else if added {
			restored = append(restored, world.Name)
		}
	}
	plan.What = strings.Join(restored, ", ")
	var untouched []string
	for _, world := range plan.present {
		place := resolveLinks(world.Path)
		switch {
		case !exists(place) || slices.ContainsFunc(plan.parts, func(p part) bool { return p.place == place }):
		case plan.request.World == "" && (world.Name == held[0].Name+"_nether" || world.Name == held[0].Name+"_the_end") && !lacks(backup, world.Name):
			plan.parts = append(plan.parts, part{name: world.Name, place: place, isWorld: true})
			plan.note("%s is not in the backup and would not fit it, so it is set aside too.", world.Name)
		default:
			untouched = append(untouched, world.Name)
		}
	}
	if len(untouched) > 0 && plan.request.World == "" {
		plan.note("Not in the backup, and left as they are: %s.", brief.List(untouched, mostListed))
	}
	return nil
}

// lacks reports whether a world existed when a backup was made, but was left out or could not be reached.
func lacks(backup Backup, world string) bool {
	return backup.Snapshot != nil && slices.ContainsFunc(slices.Concat(backup.Snapshot.Warnings, backup.Snapshot.LeftOut), func(line string) bool {
		return slices.Contains(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == ',' }), world) || strings.HasPrefix(line, world+" ")
	})
}

// worldNamed returns the present world of that name, or else where it would be. No path in a backup is trusted for that.
func (m *Manager) worldNamed(plan *Plan, name string) (world worlds.World, isPresent bool) {
	if at := slices.IndexFunc(plan.present, func(w worlds.World) bool { return w.Name == name }); at >= 0 {
		return plan.present[at], true
	}
	return worlds.World{Name: name, Path: worlds.PathOf(m.folder, name)}, false
}

func (m *Manager) addWorld(plan *Plan, world store.World, backup Backup) (added bool, err error) {
	if !isPlainPath(world.Name) {
		return false, damaged(fmt.Errorf("it names the world %q", world.Name))
	}
	present, isPresent := m.worldNamed(plan, world.Name)
	p := part{from: world.Name, name: world.Name, place: resolveLinks(present.Path), isWorld: true}
	if p.files, err = plan.source.files(world.Name); err != nil {
		return false, err
	}
	top, _, _ := strings.Cut(world.Name, "/")
	switch {
	case !isPresent && (worlds.IsAddOnFolder(top) || !mayBeWorld(p.place)):
		return false, fmt.Errorf("%s names %s as a world, which it is not", backup.Name, world.Name)
	case !p.files["."].mode.IsDir() || !hasFile(p.files):
		return false, fmt.Errorf("%s names the world %s, but has no file of it", backup.Name, world.Name)
	case m.targetOf(present) != "" && !isFolder(filepath.Dir(p.place)):
		return false, fmt.Errorf("%s is a link to %s, which cannot be reached; mount its disk, or remove the link", world.Name, p.place)
	}
	for _, other := range plan.parts {
		if isWithin(p.place, other.place) || isWithin(other.place, p.place) {
			plan.note("%s is not restored, since it now shares its folder with %s.", world.Name, other.name)
			return false, nil
		}
	}
	m.checkSameMap(plan, present, world.Target, backup)
	plan.parts, plan.worldNames = append(plan.parts, p), append(plan.worldNames, world.Name)
	return true, nil
}

// checkSameMap notes a surprise if a link has been pointed elsewhere since the backup.
func (m *Manager) checkSameMap(plan *Plan, present worlds.World, wasAt string, backup Backup) {
	target := m.targetOf(present)
	isNew := target != wasAt
	if backup.Snapshot == nil {
		// An archive does not say where its worlds were, but a link has the time at which it was made.
		info, err := os.Lstat(present.Path)
		isNew = err == nil && isLink(present.Path) && info.ModTime().After(backup.Time)
	}
	if target == "" || !isNew || !exists(m.longPath(target)) {
		return
	}
	was := "which it did not when the backup was made"
	if wasAt != "" {
		was = "and led to " + wasAt + " when the backup was made"
	}
	plan.Surprises = append(plan.Surprises, fmt.Sprintf("the link %s now leads to %s, %s, so the restore would change what may be another map", present.Name, target, was))
}

// mayBeWorld reports whether place is free, empty, or has something that only a world has.
func mayBeWorld(place string) bool {
	entries, err := os.ReadDir(place)
	if err != nil {
		return !exists(place)
	}
	return len(entries) == 0 || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.Contains(strings.Fields("level.dat level.dat_old session.lock region DIM1 DIM-1 dimensions"), entry.Name())
	})
}

func hasFile(files map[string]sourceFile) bool {
	for _, file := range files {
		if file.mode.IsRegular() {
			return true
		}
	}
	return false
}

func (m *Manager) choosePath(plan *Plan, view *store.View, given string) error {
	name, err := m.folder.Clean(given)
	switch {
	case err != nil:
		return err
	case name == ".":
		return errors.New("give the path of one file or folder, such as plugins; the whole server is restored into an empty folder, by mcsteward backup restore")
	}
	if err := plan.checkPath(name); err != nil {
		return err
	}
	if dir, _, err := view.Resolve(path.Dir(name)); err == nil && dir != path.Dir(name) {
		actual := path.Join(dir, path.Base(name))
		return cmp.Or(plan.checkPath(actual), fmt.Errorf("%s was reached through a link; restore %s", name, actual))
	}
	p, err := m.partAt(plan, view, name, name)
	if err != nil {
		return err
	}
	// A world may be a link to another folder of the server.
	if actual := m.shortPath(p.place); filepath.IsLocal(actual) {
		if err := plan.checkPath(filepath.ToSlash(actual)); err != nil {
			return err
		}
	}
	if len(p.files) == 0 {
		entries, _ := view.ReadDir(path.Dir(name)) // Then there is nothing to suggest.
		var names []string
		for _, entry := range entries {
			if plan.permits(path.Join(path.Dir(name), entry.Name())) {
				names = append(names, entry.Name())
			}
		}
		return fmt.Errorf("%s is not in %s%s", name, plan.Backup, suggest.Hint(path.Base(name), names))
	}
	plan.What, plan.parts = name, []part{p}
	// The server reads settings and leaves them closed. It holds anything else open, or writes it again.
	plan.NeedsStop = plan.worldOf(name) != "" || !p.files["."].mode.IsRegular() || isFolder(p.place) ||
		!slices.Contains(strings.Fields(".yml .yaml .json .json5 .toml .properties .conf .cfg .ini .txt .md .csv .lang"), strings.ToLower(path.Ext(name)))
	// A database must not meet the log of another version of it.
	for _, suffix := range sqlitecopy.Suffixes {
		log, err := m.partAt(plan, view, name+suffix, name+suffix)
		if err == nil && p.files["."].mode.IsRegular() && (len(log.files) > 0 || exists(log.place)) {
			plan.parts, plan.NeedsStop = append(plan.parts, log), true
		}
	}
	return nil
}

// partAt returns the part that puts the backup's from at name. It follows only the links that a backup follows.
func (m *Manager) partAt(plan *Plan, view *store.View, from, name string) (p part, err error) {
	p = part{from: from, name: name, place: m.longPath(".")}
	at, rest := ".", name
	if world := plan.worldOf(name); world != "" {
		present, _ := m.worldNamed(plan, world)
		at, rest, p.place, p.isWorld = world, strings.TrimPrefix(name[len(world):], "/"), resolveLinks(present.Path), name == world
		if was, ok := findWorld(view.Snapshot.Worlds, world); ok && len(plan.Surprises) == 0 {
			m.checkSameMap(plan, present, was.Target, Backup{Snapshot: &view.Snapshot})
		}
	}
	for step := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == '/' }) {
		at, p.place = path.Join(at, step), filepath.Join(p.place, step)
		if !isLink(p.place) {
			continue
		}
		if target := resolveLinks(p.place); view.Snapshot.Linked[at] == m.shortPath(target) && isFolder(target) {
			p.place = target
		} else if at != name {
			return p, fmt.Errorf("%s has become a link to another place since the backup, so nothing is restored through it", at)
		}
	}
	p.files, err = plan.source.files(from)
	return p, err
}

// playerFolders are where a world keeps a player's data, statistics and advancements: from 26.1, and before it.
var playerFolders = [2][3]string{{"players/data", "players/stats", "players/advancements"}, {"playerdata", "stats", "advancements"}}

func (m *Manager) choosePlayer(plan *Plan, view *store.View) error {
	player, main := plan.request.Player, plan.present[0]
	held, ok := findWorld(view.Snapshot.Worlds, main.Name)
	if !ok || !isReachable(main.Path) {
		return fmt.Errorf("the main world, %s, must be both in %s and on the server", main.Name, plan.Backup)
	}
	then := slices.IndexFunc(playerFolders[:], func(folders [3]string) bool {
		_, err := view.Entry(path.Join(held.Name, folders[0], player.UUID+".dat"))
		return err == nil
	})
	if then < 0 || strings.ContainsAny(player.UUID, `/\.`) {
		return fmt.Errorf("%s has no saved data of %s", plan.Backup, player.Name)
	}
	// An upgrade may have moved the folders since.
	now := slices.IndexFunc(playerFolders[:], func(folders [3]string) bool { return isReachable(filepath.Join(main.Path, folders[0])) })
	if now < 0 {
		now = then
	}
	for i, extension := range []string{".dat", ".json", ".json"} {
		file := player.UUID + extension
		p, err := m.partAt(plan, view, path.Join(held.Name, playerFolders[then][i], file), path.Join(main.Name, playerFolders[now][i], file))
		if err != nil {
			return err
		} else if len(p.files) > 0 || exists(p.place) {
			plan.parts = append(plan.parts, p)
		}
	}
	plan.What, plan.NeedsStop = "the player "+player.Name, false
	plan.note("That is their inventory, place, statistics and advancements. What plugins keep about them is left as it is.")
	return nil
}
