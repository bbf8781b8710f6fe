package backup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/worlds"
)

// SetAside is a folder of worlds that a restore replaced. Only the owner removes it.
type SetAside struct {
	// Name is what Restore takes. A restore of worlds on several disks leaves a folder of this name on each.
	Name string
	// Path is from the server folder, if it lies inside.
	Path string
	// inWorld is set if it lies inside the world that it was taken from.
	inWorld bool
}

func (m *Manager) setAside() []SetAside {
	present, _ := worlds.Find(m.folder) // Then there is nowhere to look.
	var found []SetAside
	for _, world := range present {
		place := resolveLinks(world.Path)
		for _, home := range []string{filepath.Dir(place), place} {
			entries, _ := os.ReadDir(filepath.Join(home, asideName)) // Only a restore makes it.
			for _, entry := range entries {
				dir := filepath.Join(home, asideName, entry.Name())
				// Another server may keep its world, and set it aside, in the same folder of another disk.
				if home == resolveLinks(worlds.Container(m.folder)) || exists(filepath.Join(dir, filepath.Base(place))) {
					found = append(found, SetAside{entry.Name(), m.shortPath(dir), home == place})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b SetAside) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path)) })
	return slices.Compact(found)
}

func (m *Manager) newAsideName() string {
	taken := m.setAside()
	for at := time.Now().UTC(); ; at = at.Add(time.Millisecond) {
		name := at.Format(timeLayout) + "-replaced"
		if !slices.ContainsFunc(taken, func(aside SetAside) bool { return aside.Name == name }) {
			return name
		}
	}
}

// bringBack swaps the worlds that were set aside under name with the present ones.
func (m *Manager) bringBack(name string) (string, error) {
	var plan []swap
	var names []string
	next := m.newAsideName()
	for _, aside := range m.setAside() {
		if aside.Name != name {
			continue
		}
		dir := absolute(m.folder.Dir(), aside.Path)
		entries, err := os.ReadDir(dir)
		if err != nil {
			return "", err
		}
		defer os.Remove(dir) // It goes only once it is empty.
		parent := filepath.Dir(filepath.Dir(dir))
		for _, entry := range entries {
			base := entry.Name()
			step := newSwap(filepath.Join(parent, base), next, false)
			if aside.inWorld {
				step = newSwap(parent, next, true)
			}
			step.Staged = filepath.Join(dir, base)
			plan, names = append(plan, step), append(names, base)
		}
	}
	if len(plan) == 0 {
		return "", fmt.Errorf("%s holds no world", name)
	}
	if err := m.swapOrRevert(plan); err != nil {
		return "", err
	}
	summary := fmt.Sprintf("Brought back %s from %s. The server is still stopped.", strings.Join(names, ", "), name)
	return strings.Join(append([]string{summary}, m.describeAside(plan)...), "\n"), nil
}

// describeAside returns a line on where a finished plan has put the replaced worlds, if there were any.
func (m *Manager) describeAside(plan []swap) []string {
	var paths []string
	for _, step := range plan {
		if exists(step.Aside) {
			paths = append(paths, m.shortPath(step.Aside))
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("What was there is set aside in %s, until the owner deletes it. To go back, restore %s.",
		strings.Join(paths, ", "), filepath.Base(filepath.Dir(plan[0].Aside)))}
}
