package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// afterShrinking is the reason of the backup that records a loss which the owner has asked for.
	afterShrinking = "start after prune"
	mostWriters    = 4
)

// ErrHalfDone marks a failure after which the server must not be started.
var ErrHalfDone = errors.New("the world's files are half replaced")

// Edit is a set of new versions of the worlds' files. It takes effect whole or not at all.
type Edit struct {
	// Reason names it in one word, such as "prune".
	Reason string
	// Files are put in place in this order.
	Files []EditedFile
	// Shrinks says that the owner means the world to lose chunks, so that no backup raises the alarm.
	Shrinks bool
}

// EditedFile is one file that an Edit writes or removes.
type EditedFile struct {
	// Name is the file's path as a snapshot has it.
	Name string
	// Bytes is about the size of the new file.
	Bytes int64
	// Write fills an empty file while the old one is still in place. Several run at once. If nil, the file is removed.
	Write func(context.Context, *os.File) error
}

// Edited is the result of an Edit.
type Edited struct {
	// Before names the backup that holds all that was replaced. It is empty if the edit had no files.
	Before string
	Notes  []string
}

// Edit keeps the server from starting, has prepare work out an edit, makes a backup and carries the edit out. It
// fails if any server has a world open, and waits for the maintenance lock unless ctx holds it. running hears of the progress.
func (m *Manager) Edit(ctx context.Context, running *job.Job, prepare func(context.Context) (Edit, error)) (done Edited, err error) {
	ctx, release, err := m.takeTurn(ctx, "a change to the world")
	if err != nil {
		return done, err
	}
	defer release()
	err = m.server.WhileStopped(func() error {
		r := &restoration{Manager: m, meter: &progress{job: running}, config: m.settings(), plan: &Plan{NeedsStop: true}}
		if err := errors.Join(m.checkReady(ctx, r.plan), m.recoverRestore()); err != nil {
			return err
		}
		edit, err := prepare(ctx)
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		} else if len(edit.Files) > 0 {
			err = r.edit(ctx, edit)
		}
		done = Edited{r.result.Before, r.result.Notes}
		return err
	})
	if err != nil && exists(m.journalPath()) {
		err = fmt.Errorf("%w: %w", ErrHalfDone, err)
	}
	return done, err
}

func (r *restoration) edit(ctx context.Context, edit Edit) error {
	if err := r.planEdit(edit); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	stamp := r.newAsideName()
	if err := r.replace(ctx, stamp); err != nil {
		return err
	}
	// The backup holds the old files, and their space is what a prune is for.
	if !r.removeAside(stamp, r.record) {
		r.note("The old files could not be deleted, and still take space in the folder %s.", asideFilesName)
	}
	if edit.Shrinks {
		r.meter.start(phase{"backing up the smaller world", 90, 90}, 0)
		made, err := r.backUp(ctx, &progress{}, r.config, store.About{Kind: string(Before), Reason: afterShrinking})
		if err == nil && made.Snapshot.Loss != "" {
			err = r.Library().acceptLoss(made.Snapshot.Name)
		}
		if err != nil {
			r.note("The backups may report this as a sharp loss, since %v.", err)
		}
	}
	r.meter.start(phase{"done", 100, 100}, 0)
	return nil
}

// planEdit gives the plan a part for each file. It follows links, as the game does.
func (r *restoration) planEdit(edit Edit) (err error) {
	plan := r.plan
	if plan.present, err = worlds.Find(r.folder); err != nil {
		return err
	}
	r.editReason, plan.source = edit.Reason, editSource(edit.Files)
	for _, file := range edit.Files {
		var home worlds.World
		for _, world := range plan.present {
			if isBelow(file.Name, world.Name) && len(world.Name) > len(home.Name) {
				home = world
			}
		}
		if home.Name == "" || !fs.ValidPath(file.Name) {
			return fmt.Errorf("%s is in no world", file.Name)
		}
		p := part{name: file.Name, place: resolveLinks(filepath.Join(home.Path, strings.TrimPrefix(file.Name, home.Name)))}
		if file.Write != nil {
			p.files = map[string]sourceFile{".": {size: file.Bytes}}
		}
		plan.parts = append(plan.parts, p)
	}
	return nil
}

// checkBackedUp fails unless the backup that was just made holds every file that the edit replaces.
func (r *restoration) checkBackedUp() error {
	view, err := r.Library().View(r.result.Before)
	if err != nil {
		return err
	}
	for _, p := range r.plan.parts {
		if !exists(p.place) {
			continue
		}
		var difference store.Difference
		_, entry, err := view.Resolve(p.name)
		if err == nil {
			difference, err = view.Compare(entry, p.place)
		}
		if err != nil || difference.Differs {
			return fmt.Errorf("the backup %s does not hold %s as it is, so the change could not be taken back; see whether backups.exclude or a link leaves it out", r.result.Before, p.name)
		}
	}
	return nil
}

// editSource has a file for each part.
type editSource []EditedFile

func (editSource) files(string) (map[string]sourceFile, error) { return nil, errors.ErrUnsupported }

func (s editSource) stage(ctx context.Context, parts []part, swaps []swap, advance func(int64)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostWriters))
	for i, file := range s {
		if file.Write == nil {
			continue
		}
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			defer advance(file.Bytes)
			return safe.Call("writing "+file.Name, func() error { return file.stage(ctx, swaps[i].Staged, ownerOf(parts[i].place)) })
		})
	}
	return group.Wait()
}

// stage gives the new file the owner and the permissions of like, which is the old file or its folder.
func (f EditedFile) stage(ctx context.Context, staged string, like fs.FileInfo) error {
	root, err := os.OpenRoot(filepath.Dir(staged))
	if err != nil {
		return err
	}
	defer root.Close()
	out, err := root.OpenFile(filepath.Base(staged), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	folder.GiveOwner(root, filepath.Base(staged), like)
	if err := errors.Join(f.Write(ctx, out), out.Chmod(like.Mode().Perm()&0o666), out.Sync(), out.Close()); err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}

// Surprises returns clauses on how the world that holds name may be another map than the one in view.
func (m *Manager) Surprises(view *store.View, name string) ([]string, error) {
	present, err := worlds.Find(m.folder)
	plan := &Plan{present: present}
	for _, was := range view.Snapshot.Worlds {
		if !isBelow(name, was.Name) {
			continue
		}
		world, _ := m.worldNamed(plan, was.Name)
		m.checkSameMap(plan, world, was.Target, Backup{Snapshot: &view.Snapshot})
		var now store.World
		if readLevel(world.Path, &now) == nil && now.Seed != "" && was.Seed != "" && now.Seed != was.Seed {
			plan.Surprises = append(plan.Surprises, was.Name+" has another seed than it had in the backup, so it is another map")
		}
	}
	return plan.Surprises, err
}
