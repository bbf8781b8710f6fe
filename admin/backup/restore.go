package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/job"
)

const (
	// These lie on the disk of what is restored, so that a rename moves it. Their prefix keeps the file tools out.
	stagingPrefix  = folder.StateDir + "-restoring-"
	asideName      = folder.StateDir + "-replaced"
	asideFilesName = asideName + "-files"
	// restoreMargin is left free by a restore. It may borrow from the reserve, which is there for such an emergency.
	restoreMargin = 32 << 20
)

// Restored is the result of a restore.
type Restored struct {
	What, Backup string
	// SetAside is the name that takes the restore back, and SetAsideAt where the replaced files are. Both may be empty.
	SetAside   string
	SetAsideAt []string
	// Before names the backup that was made first, if one could be.
	Before     string
	WasRunning bool
	Notes      []string
}

func (r Restored) String() string {
	lines := []string{fmt.Sprintf("Restored %s from %s.", r.What, r.Backup)}
	if !r.WasRunning {
		lines[0] += " The server is still stopped."
	}
	if r.Before != "" {
		lines = append(lines, fmt.Sprintf("The server as it was is in the backup %s.", r.Before))
	}
	if r.SetAside != "" {
		lines = append(lines, fmt.Sprintf("What was there is set aside in %s. To go back, restore %s.", brief.List(r.SetAsideAt, mostNamed), r.SetAside))
	}
	return strings.Join(append(lines, r.Notes...), "\n")
}

// Restore begins to carry out a plan that has just been made. What it replaces is backed up and set
// aside. The caller has seen to the plan's Risks and Surprises. The job's result is a Restored.
func (m *Manager) Restore(owner string, plan *Plan) (*job.Job, error) {
	return m.begin("restore", owner, func(ctx context.Context, meter *progress, config Config) (fmt.Stringer, error) {
		r := restoration{Manager: m, meter: meter, config: config, plan: plan}
		r.result = Restored{What: plan.What, Backup: plan.Backup, Notes: slices.Clone(plan.Notes)}
		err := m.checkReady(ctx, plan)
		if r.result.WasRunning = !m.server.Status().State.Down(); err == nil && r.result.WasRunning && !plan.NeedsStop {
			err = r.run(ctx)
		} else if err == nil {
			err = m.server.WhileStopped(func() error { return r.run(ctx) })
		}
		return r.result, err
	})
}

// A restoration is the state of one restore.
type restoration struct {
	*Manager
	meter  *progress
	config Config
	plan   *Plan
	// swaps has one for each part of the plan.
	swaps  []swap
	record asideRecord
	result Restored
	// editReason is the Reason of an Edit, if the plan is one.
	editReason string
}

func (r *restoration) note(format string, args ...any) {
	r.result.Notes = append(r.result.Notes, fmt.Sprintf(format, args...))
}

func (r *restoration) run(ctx context.Context) error {
	if err := r.recoverRestore(); err != nil {
		return err
	}
	stamp := r.newAsideName()
	if err := r.replace(ctx, stamp); err != nil {
		return err
	}
	r.checkAfterwards(ctx)
	removed := r.trimSetAside(r.config, func(count int) bool { return count > maxSetAside || r.isShortOfRoom(0) })
	if aside, ok := r.findAside(stamp); ok {
		r.result.SetAside, r.result.SetAsideAt = stamp, aside.Paths
	} else if slices.Contains(removed, stamp) {
		r.note("What was there is not set aside, to keep the reserve free. To go back, restore from %s.", r.result.Before)
	}
	if removed = slices.DeleteFunc(removed, func(name string) bool { return name == stamp }); len(removed) > 0 {
		r.note("Removed what earlier restores had set aside, which their backups still hold: %s.", brief.List(removed, mostNamed))
	}
	r.meter.start(phase{"done", 100, 100}, 0)
	return nil
}

// replace puts every part in place, or none, and sets the old ones aside under stamp.
func (r *restoration) replace(ctx context.Context, stamp string) error {
	if err := r.prepare(ctx, stamp); err != nil {
		return fmt.Errorf("nothing was changed: %w", errors.Join(err, r.discard(r.swaps)))
	}
	return r.swapOrRevert(journal{Swaps: r.swaps, Live: r.result.WasRunning, Edit: r.editReason != ""})
}

// prepare does all that comes before the first rename.
func (r *restoration) prepare(ctx context.Context, stamp string) error {
	var total int64
	for i, p := range r.plan.parts {
		step, err := r.swapFor(p, stamp, i)
		if err != nil {
			return err
		}
		r.swaps, total = append(r.swaps, step), total+p.bytes()
	}
	if r.plan.source != nil {
		r.meter.start(phase{"writing the new files", 1, 70}, total)
		if err := r.stage(ctx); err != nil {
			return err
		}
	}
	r.meter.start(phase{"backing up the server as it is", 70, 70}, 0)
	made, err := r.backUp(ctx, &progress{}, r.config, store.About{Kind: string(Before), Reason: cmp.Or(r.editReason, "restore")})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.result.Before = made.Snapshot.Name; r.editReason != "" {
		if err := cmp.Or(err, r.checkBackedUp()); err != nil {
			return err
		}
		r.record.CoveredBy = made.Snapshot.Name
	} else if err != nil {
		r.note("What is set aside stays until the owner deletes it, since %v.", err)
	} else if made.holdsAll && !slices.ContainsFunc(r.plan.parts, func(p part) bool { return p.movesLeftOut }) {
		r.record.CoveredBy = made.Snapshot.Name
	} else {
		r.note("What is set aside stays until the owner deletes it, since no backup holds all of it.")
	}
	isUncovered := func(aside SetAside) bool { return aside.CoveredBy == "" && !aside.isLegacy }
	if r.plan.source != nil && r.record.CoveredBy == "" && r.isShortOfRoom(0) && slices.ContainsFunc(r.setAside(), isUncovered) {
		return fmt.Errorf("the restore would leave less than the reserve of %s free, and no backup holds what an earlier one set aside; "+
			"delete that (the folders %s), or free some space", size(r.config.Reserve()), asideName)
	}
	for i, p := range r.plan.parts {
		r.record.Parts = append(r.record.Parts, asidePart{p.name, r.shortPath(p.place), r.shortPath(r.swaps[i].Aside), p.isWorld, exists(p.place)})
	}
	r.record.NeedsStop, r.record.Player = r.plan.NeedsStop, r.plan.request.Player
	if err := r.writeAside(stamp, r.record); err != nil {
		return err
	}
	return r.checkReady(ctx, r.plan)
}

func (r *restoration) swapFor(p part, stamp string, index int) (swap, error) {
	if err := makeFolders(filepath.Dir(p.place)); err != nil {
		return swap{}, err
	}
	// A folder that was once a mount point may still hold what was set aside then.
	holdsAside := exists(filepath.Join(p.place, asideName)) || exists(filepath.Join(p.place, asideFilesName))
	step := swap{Place: p.place, Keep: p.keep, Staged: p.setAsideAt, InPlace: isFolder(p.place) && (holdsAside || r.isPinned(p.place))}
	home, within := filepath.Dir(p.place), filepath.Base(p.place)
	if step.InPlace {
		home = p.place
	}
	if !p.isWorld && !step.InPlace {
		home = r.homeOf(p.place)
		within, _ = filepath.Rel(home, p.place) // The home lies above it.
	}
	if step.Aside = filepath.Join(home, asideFilesName, stamp, within); p.isWorld {
		step.Aside = filepath.Join(home, asideName, stamp, within)
	}
	// A link to a world that is only set aside gets an empty folder, in which the server can make a new one.
	needsFolder := p.isWorld && len(p.files) == 0 && !step.InPlace && p.place != r.longPath(p.name) && isLink(r.longPath(p.name))
	if step.Staged == "" && (len(p.files) > 0 || needsFolder) {
		step.Staged = filepath.Join(home, fmt.Sprint(stagingPrefix, index, "-", filepath.Base(p.place)))
		if err := os.RemoveAll(step.Staged); err != nil || !needsFolder {
			return step, err
		}
		return step, makeFolders(step.Staged)
	}
	return step, nil
}

// makeFolders is os.MkdirAll, with the owner of the folder above.
func makeFolders(dir string) error {
	if isReachable(dir) || filepath.Dir(dir) == dir {
		return nil
	}
	if err := makeFolders(filepath.Dir(dir)); err != nil {
		return err
	}
	above, err := os.OpenRoot(filepath.Dir(dir))
	if err != nil {
		return err
	}
	defer above.Close()
	err = above.Mkdir(filepath.Base(dir), 0o755)
	folder.GiveOwner(above, filepath.Base(dir), ownerOf(above.Name()))
	return err
}

// homeOf returns the highest folder from which a rename reaches place: outside
// the world if possible, so that a later restore of that does not carry it off.
func (r *restoration) homeOf(place string) string {
	dir := filepath.Dir(place)
	top := r.longPath(".")
	if !isWithin(dir, top) {
		top = dir
		for _, world := range r.plan.present {
			if at := resolveLinks(world.Path); isWithin(dir, at) {
				top = filepath.Dir(at)
			}
		}
	}
	var above []string
	for at := dir; at != top; at = filepath.Dir(at) {
		above = append(above, filepath.Dir(at))
	}
	for _, home := range slices.Backward(above) {
		if canRename(home, dir) {
			return home
		}
	}
	return dir
}

// isShortOfRoom reports whether a disk of the restore has less than the reserve free, once share times its parts are written.
func (r *restoration) isShortOfRoom(share int64) bool {
	return r.checkRoom(share, max(r.config.Reserve(), restoreMargin)) != nil
}

func (r *restoration) checkRoom(share, margin int64) error {
	needed := map[string]int64{}
	for i, p := range r.plan.parts {
		if staged := r.swaps[i].Staged; strings.HasPrefix(filepath.Base(staged), stagingPrefix) {
			needed[filepath.Dir(staged)] += share * p.bytes()
		}
	}
	for home, bytes := range needed {
		if free, err := r.freeSpace(home); err != nil {
			return err
		} else if free-margin < bytes {
			return fmt.Errorf("the new files need %s beside what is there, and %s is free", size(bytes+margin), size(free))
		}
	}
	return nil
}

// stage unpacks the backup beside what it is to replace.
func (r *restoration) stage(ctx context.Context) error {
	if removed := r.trimSetAside(r.config, func(int) bool { return r.isShortOfRoom(1) }); len(removed) > 0 {
		r.note("To make room, removed what earlier restores had set aside, which their backups still hold: %s.", brief.List(removed, mostNamed))
	}
	if err := r.checkRoom(1, restoreMargin); err != nil {
		return err
	}
	if err := r.writeJournal(journal{Swaps: r.swaps}); err != nil {
		return err
	}
	return r.plan.source.stage(ctx, r.plan.parts, r.swaps, r.meter.advance)
}

// checkAfterwards says what may keep the restore from having its effect.
func (r *restoration) checkAfterwards(ctx context.Context) {
	request := r.plan.request
	switch {
	case r.result.WasRunning && request.Player != nil:
		if err := request.CheckOffline(ctx, *request.Player); err != nil {
			r.note("The server may overwrite it, since %v. Restore it again once they are offline.", err)
		}
	case r.result.WasRunning:
		r.note("The server is running: it takes effect at a reload or a restart, unless the server writes the file again first.")
	case request.World == "" && request.Path == "" && request.Player == nil && r.plan.source != nil:
		// A restored container changes where the server looks.
		present, err := worlds.Find(r.folder)
		if err == nil && !slices.ContainsFunc(r.plan.parts, func(p part) bool { return p.place == resolveLinks(present[0].Path) }) {
			r.note("The server will load %s, not the restored world, until level-name in server.properties is changed.", present[0].Name)
		}
	}
}
