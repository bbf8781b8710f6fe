package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup/sqlitecopy"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// RollBack returns the whole server to a snapshot, worlds included. It replaces only what differs, so it needs time
// and room for no more than that. What it replaces is backed up and set aside, as by Restore. The caller keeps the
// server stopped, and ctx carries the maintenance lock. Restored.What is empty if nothing differed.
func (m *Manager) RollBack(ctx context.Context, name string) (Restored, error) {
	m.turn.Lock()
	defer m.turn.Unlock()
	if err := m.recoverRestore(); err != nil {
		return Restored{}, err
	}
	view, err := m.Library().View(name)
	if err != nil {
		return Restored{}, err
	}
	plan, err := m.planRollBack(ctx, view)
	if err != nil || len(plan.parts) == 0 {
		return Restored{Backup: name}, err
	}
	r := restoration{Manager: m, meter: &progress{}, config: m.settings(), plan: plan, result: Restored{What: plan.What, Backup: name}}
	err = r.run(ctx)
	return r.result, err
}

func (m *Manager) planRollBack(ctx context.Context, view *store.View) (*Plan, error) {
	present, err := worlds.Find(m.folder)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Backup: view.Snapshot.Name, NeedsStop: true, request: Request{Path: "."}, source: snapshotSource{view},
		present: present, worldNames: worldNames(view.Snapshot.Worlds), risked: sha256.New(),
	}
	differing, err := m.differing(ctx, view)
	if err != nil {
		return nil, err
	}
	var tops []string
	filter := m.filterOf(m.settings())
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		if differing[path.Dir(name)] {
			continue // It goes with its folder.
		}
		p, err := m.partAt(plan, view, name, name)
		if err != nil {
			return nil, err
		}
		if isWithin(filter.backupDir, p.place) || !exists(p.place) && len(p.files) == 0 {
			continue
		}
		plan.parts = append(plan.parts, p)
		if err := (&comparison{plan, &plan.parts[len(plan.parts)-1], filter, map[string]bool{}}).run(ctx); err != nil {
			return nil, err
		}
		top, _, _ := strings.Cut(name, "/")
		tops = append(tops, top)
	}
	slices.Sort(tops)
	plan.What = brief.List(slices.Compact(tops), mostNamed)
	return plan, nil
}

// differing returns the names that only the snapshot or only the disk has, or that have another content there.
func (m *Manager) differing(ctx context.Context, view *store.View) (map[string]bool, error) {
	found, err := m.survey(ctx, m.settings())
	if err != nil {
		return nil, err
	}
	differing, onDisk := map[string]bool{}, map[string]bool{".": true}
	for _, source := range found.sources {
		onDisk[source.Name] = true
		if differs, err := sourceDiffers(view, source, differing[path.Dir(source.Name)]); err != nil {
			return nil, err
		} else if differs {
			differing[source.Name] = true
		}
	}
	err = view.Walk(".", func(name string, _ store.Entry) error {
		if !onDisk[name] {
			differing[name] = true
		}
		return nil
	})
	// A snapshot holds a database with its log folded in, so the two go back together.
	for _, name := range slices.Collect(maps.Keys(differing)) {
		for _, suffix := range sqlitecopy.Suffixes {
			if database, ok := strings.CutSuffix(name, suffix); ok && onDisk[database] {
				differing[database] = true
			} else if onDisk[name+suffix] {
				differing[name+suffix] = true
			}
		}
	}
	return differing, err
}

func sourceDiffers(view *store.View, source store.Source, folderDiffers bool) (bool, error) {
	if folderDiffers {
		return true, nil
	}
	entry, err := view.Entry(source.Name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		// What an incomplete snapshot could not read must not be taken for new.
		_, changed := store.Identity(source.Info)
		return len(view.Snapshot.Warnings) == 0 || changed.After(view.Snapshot.Time), nil
	case err != nil:
		return false, err
	case entry.Type() != source.Info.Mode().Type():
		return true, nil
	case !entry.Mode().IsRegular():
		return false, nil
	}
	difference, err := view.Compare(entry, source.Path)
	return difference.Differs, err
}
