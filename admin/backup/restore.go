package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/job"
)

const (
	// These lie beside the world or inside it, so that a rename moves it. Their prefix keeps the file tools out.
	stagingPrefix = folder.StateDir + "-restoring-"
	asideName     = folder.StateDir + "-replaced"
	// restoreMargin is left free by a restore. The reserve does not apply: it is there for such an emergency.
	restoreMargin = 32 << 20
)

// Restore begins to put a backup's worlds in place of the present ones, which are set aside. The server must be down.
// name may also be that of a SetAside, which takes a restore back.
func (m *Manager) Restore(owner, name string) (*job.Job, error) {
	return m.begin("restore", owner, func(ctx context.Context, job *progress, config Config) (summary string, err error) {
		restore := func() (string, error) { return m.bringBack(name) }
		if !slices.ContainsFunc(m.setAside(), func(aside SetAside) bool { return aside.Name == name }) {
			shelf := m.shelfOf(config)
			backup, err := shelf.find(name)
			if err != nil {
				return "", err
			}
			restore = func() (string, error) { return m.restore(ctx, job, shelf, backup) }
		}
		if state := m.server.Status().State; !state.Down() {
			return "", fmt.Errorf("the server is %s; stop it before a restore", state)
		}
		err = m.server.WhileStopped(func() (err error) {
			if m.worldInUse() {
				return errInUse
			}
			if err = m.recoverRestore(); err == nil {
				summary, err = restore()
			}
			return err
		})
		return summary, err
	})
}

var errInUse = errors.New("a server has the world open; stop it before a restore")

func (m *Manager) restore(ctx context.Context, job *progress, shelf shelf, backup Backup) (string, error) {
	a, err := openArchive(shelf.path(backup.Name))
	if err != nil {
		return "", fmt.Errorf("nothing was changed: %w", err)
	}
	defer a.close()
	present, err := worlds.Find(m.folder)
	if err != nil {
		return "", err
	}
	plan, err := m.planRestore(a.manifest, present, shelf)
	if err == nil {
		job.start(phase{"unpacking", 1, 100}, a.Bytes)
		err = m.stage(ctx, job, a, plan)
	}
	if err != nil {
		return "", fmt.Errorf("nothing was changed: %w", errors.Join(err, m.discard(plan)))
	}
	if err := m.swapOrRevert(plan); err != nil {
		return "", err
	}
	return m.restoreSummary(backup, a.Worlds, present, plan), nil
}

// planRestore has a swap for each of the backup's worlds, in order, and then one for each
// dimension of its main world that it lacks: that would not fit the restored overworld.
func (m *Manager) planRestore(about manifest, present []worlds.World, shelf shelf) (plan []swap, err error) {
	stamp := m.newAsideName()
	names := slices.Clone(about.Worlds)
	for _, world := range present {
		if !slices.Contains(names, world.Name) && (world.Name == names[0]+"_nether" || world.Name == names[0]+"_the_end") {
			names = append(names, world.Name)
		}
	}
	for i, name := range names {
		place := worlds.PathOf(m.folder, name)
		if at := slices.IndexFunc(present, func(w worlds.World) bool { return w.Name == name }); at >= 0 {
			place = present[at].Path
		}
		place = resolveLinks(place)
		if isWithin(resolveLinks(string(shelf)), place) || isWithin(resolveLinks(m.stateDir()), place) {
			return nil, fmt.Errorf("the world folder %s holds mcsteward's own files", name)
		}
		next := newSwap(place, stamp, m.isPinned(place))
		if i < len(about.Worlds) {
			next.Staged = filepath.Join(next.home(), stagingPrefix+filepath.Base(place))
		}
		plan = append(plan, next)
	}
	if err := os.MkdirAll(plan[0].home(), 0o755); err != nil {
		return nil, err
	}
	free, err := m.freeSpace(plan[0].home())
	if err == nil && free-restoreMargin < about.Bytes {
		err = fmt.Errorf("the backup needs %s beside the present world, and %s is free", size(about.Bytes), size(free))
	}
	return plan, err
}

// stage unpacks the backup beside the worlds.
func (m *Manager) stage(ctx context.Context, job *progress, a *archive, plan []swap) error {
	if err := m.writeJournal(journal{Swaps: plan}); err != nil {
		return err
	}
	if err := extract(ctx, a, plan, job.advance); err != nil {
		return err
	}
	if m.worldInUse() {
		return errInUse
	}
	return nil
}

func (m *Manager) restoreSummary(backup Backup, restored []string, present []worlds.World, plan []swap) string {
	lines := []string{fmt.Sprintf("Restored %s from backup %s. The server is still stopped.", strings.Join(restored, ", "), backup.Name)}
	var untouched []string
	for _, world := range present {
		if exists(world.Path) && !slices.ContainsFunc(plan, func(step swap) bool { return step.Place == resolveLinks(world.Path) }) {
			untouched = append(untouched, world.Name)
		}
	}
	lines = append(lines, m.describeAside(plan)...)
	if len(untouched) > 0 {
		lines = append(lines, fmt.Sprintf("Not in the backup, and left as they are: %s.", strings.Join(untouched, ", ")))
	}
	// A restored container changes where the server looks.
	if present, err := worlds.Find(m.folder); err == nil && !slices.Contains(restored, present[0].Name) {
		lines = append(lines, fmt.Sprintf("The server will load %s, not the restored world, until level-name in server.properties is changed.", present[0].Name))
	}
	return strings.Join(lines, "\n")
}
