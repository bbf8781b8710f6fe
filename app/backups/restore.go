package backups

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

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/fullrestore"
	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// Request says what to restore.
type Request struct {
	Name string
	// At most one of these narrows a restore into a folder that has a server.
	World, Path, Player string
	// To is an empty folder for the whole server, in place of the server's own.
	To string
	// Yes allows what the plan calls a surprise.
	DryRun, Yes, SkipDamaged bool
}

// Restore puts the whole server into a folder that is empty. In one that has a server, it
// restores the worlds or what the request names, as an instance would. It returns what it did.
func (b *Backups) Restore(ctx context.Context, request Request, progress Progress) (string, error) {
	dir := b.Settings.Dir
	if request.To != "" {
		dir = request.To
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	occupant, err := fullrestore.Occupant(dir)
	if err != nil {
		return "", err
	}
	chosen := request.World + request.Path + request.Player
	isWhole := occupant == "" || fullrestore.IsMoving(dir)
	switch {
	case chosen != "" && strings.TrimSpace(chosen) == "":
		return "", errors.New("--world, --path or --player is blank; leave them out to restore all the worlds")
	case request.To != "" && chosen != "":
		return "", errors.New("--to restores the whole server, so give no --world, --path or --player")
	case request.To != "" && !isWhole:
		return "", fmt.Errorf("--to needs an empty folder, and %s holds %s", dir, occupant)
	case isWhole && chosen == "":
		return b.restoreWhole(ctx, request, dir, progress)
	case request.SkipDamaged:
		return "", errors.New("--skip-damaged is for a restore into an empty folder; name one with --to")
	case !hasServer(dir):
		return "", fmt.Errorf("%s has no server to restore into; for the whole server, name an empty folder with --to, and give no --world, --path or --player", dir)
	}
	return b.restoreInto(ctx, request, progress)
}

func hasServer(dir string) bool {
	return slices.ContainsFunc([]string{config.Path(dir), filepath.Join(dir, "server.properties")}, func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	})
}

func lock(dir string) (release func(), err error) {
	if err := config.MakeStateDir(dir); err != nil {
		return nil, err
	}
	if release, err = wrapper.LockFolder(config.StateDir(dir)); errors.Is(err, wrapper.ErrFolderInUse) {
		err = fmt.Errorf("mcsteward is running in %s, so nothing was changed. Stop it first, or restore into an empty folder with --to.\n"+
			"A running instance restores its local backups itself: mcsteward call backup_restore name=NAME", dir)
	}
	return release, err
}

func (b *Backups) restoreWhole(ctx context.Context, request Request, dir string, progress Progress) (string, error) {
	found, err := b.find(request.Name, findOrNewest)
	if err != nil {
		return "", err
	}
	view, err := b.view(found)
	if err != nil {
		return "", err
	}
	what := fmt.Sprintf("the whole server from %s into %s: %d files, %s.", found.Name, dir, view.Snapshot.Files, humanize.IBytes(uint64(view.Snapshot.Bytes)))
	caveats := b.caveats(found, view, dir)
	if newest := found.group.Backups[0]; path.Base(request.Name) == backup.Latest && newest.Name != found.Name {
		caveats = slices.Insert(caveats, 0, fmt.Sprintf("There is a newer backup, %s, which latest passes over since it was made just before a change. "+
			"To have the play up to then, restore it by that name into another folder.", newest.Name))
	}
	if request.DryRun {
		return strings.Join(append([]string{"Dry run; nothing was changed. It would restore " + what}, caveats...), "\n"), nil
	}
	release, err := lock(dir)
	if err != nil {
		return "", err
	}
	defer release()
	if finished, err := fullrestore.Finish(dir); err != nil || finished {
		return "Finished the restore into " + dir + " that had been cut short. Its files had all been written.", err
	}
	if err := errors.Join(b.keepKey(dir), backup.RestoreBotLists(view.Snapshot.About, config.StateDir(dir))); err != nil {
		return "", err
	}
	result, err := fullrestore.Restore(ctx, view, dir, fullrestore.Options{Advance: advancing(view.Snapshot.Bytes, progress), SkipDamaged: request.SkipDamaged})
	if errors.Is(err, store.ErrDamaged) && !request.SkipDamaged {
		return "", fmt.Errorf("%w\nRestore another backup, or add --skip-damaged to get all that is whole of this one", err)
	} else if err != nil {
		return "", fmt.Errorf("%w\nThe restore is not finished; the same command goes on where it stopped", err)
	}
	lines := append([]string{"Restored " + what}, caveats...)
	if len(result.Damaged) > 0 {
		lines[0] = fmt.Sprintf("Restored %s into %s, except for these damaged files: %s.", found.Name, dir, strings.Join(result.Damaged, ", "))
	}
	if len(result.Kept) > 0 {
		lines = append(lines, "These were in the folder already, and were not replaced: "+strings.Join(result.Kept, ", ")+".")
	}
	if _, err := os.Lstat(config.Path(dir)); errors.Is(err, fs.ErrNotExist) {
		lines = append(lines, "mcsteward's own settings and tokens and its bots' memory are in no backup, nor is a start command or memory that config.yml gave. "+
			"To start the server with new ones: "+shellescape.QuoteCommand([]string{"mcsteward", "run", "--dir", dir}))
		if b.remote != nil {
			lines = append(lines, "Nothing is uploaded from here until backups.remote is set again in config.yml.")
		}
	}
	return strings.Join(lines, "\n"), nil
}

// keepKey lets a server on a new machine go on with the key that its owner has already put away.
func (b *Backups) keepKey(dir string) error {
	stateDir := config.StateDir(dir)
	if _, err := os.Lstat(filepath.Join(stateDir, remote.KeyFile)); b.remote == nil || err == nil {
		return nil
	}
	return errors.Join(b.key.Save(stateDir), b.key.NoteShown(stateDir))
}

// noServer is a server that stays stopped.
type noServer struct{ backup.NoServer }

func (noServer) Changed() <-chan struct{} { return nil }

func (b *Backups) restoreInto(ctx context.Context, request Request, progress Progress) (string, error) {
	release, err := lock(b.Settings.Dir)
	if err != nil {
		return "", err
	}
	defer release()
	root, err := folder.Open(b.Settings.Dir)
	if err != nil {
		return "", err
	}
	wanted, err := b.requestFor(ctx, root, request)
	if err != nil {
		return "", err
	}
	settings := b.Settings.Backups
	settings.Every = 0
	manager, err := backup.Open(root, noServer{}, settings, new(job.Registry), new(event.Stream))
	if err != nil {
		return "", err
	}
	defer manager.Close()
	plan, err := manager.Plan(ctx, wanted)
	switch {
	case errors.Is(err, backup.ErrUnknown):
		return "", fmt.Errorf("%w\nmcsteward backup list shows them", err)
	case err != nil:
		return "", err
	case request.DryRun:
		return plan.String(), nil
	case len(plan.Surprises) > 0 && !request.Yes:
		return "", fmt.Errorf("nothing was changed, since %s. If that is what you want, add --yes", strings.Join(plan.Surprises, ", and "))
	}
	running, err := manager.Restore("", plan)
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { running.Cancel(context.Cause(ctx)) })()
	for done := false; !done; {
		done = running.Await(context.WithoutCancel(ctx), time.Hour, func(p job.Progress) { progress(int64(p.Done), int64(p.Total)) })
	}
	if status := running.Status(); status.Err != nil {
		return "", status.Err
	}
	return running.Status().Text(), nil
}

func (b *Backups) requestFor(ctx context.Context, root *folder.Folder, request Request) (backup.Request, error) {
	wanted := backup.Request{Name: request.Name, World: request.World, Path: request.Path, DryRun: request.DryRun}
	// A local name may also be that of something set aside, which only the manager knows.
	if b.remote == nil && request.Player == "" {
		return wanted, nil
	}
	found, err := b.Find(request.Name)
	if err != nil {
		return wanted, err
	}
	wanted.Series = found.group.Backups
	if wanted.From, err = b.view(found); err != nil || request.Player == "" {
		return wanted, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	player, err := players.NewDirectory(ctx, root, noServer{}, console.NewFeed(), nil).GetIn(wanted.From, request.Player)
	if err != nil {
		return wanted, fmt.Errorf("in %s: %w", found.Name, err)
	}
	wanted.Player = &backup.Player{Name: player.Label(), UUID: player.UUID.String()}
	return wanted, nil
}
