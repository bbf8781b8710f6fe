package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// mostListed bounds the files that a dry run names.
const mostListed = 40

var (
	// ErrRunning is the cause when a restore needs the server stopped.
	ErrRunning = errors.New("stop it before a restore")
	// ErrForbidden is the cause when a path is outside Request.Permits.
	ErrForbidden = errors.New("is outside the paths that this profile may use")

	errInUse = fmt.Errorf("a server has the world open; %w", ErrRunning)
)

// Request says what to restore. With none of World, Path and Player, it is all the worlds.
type Request struct {
	// Name is one that Library.Find takes, or that of a SetAside, which takes a restore back.
	Name string
	// World is a world's name, and Path that of any file or folder, from the server folder.
	World, Path string
	Player      *Player
	// From, unless nil, is the snapshot to restore from, such as one on a remote. Name is then not used.
	// Series are the backups among which it lies.
	From   *store.View
	Series []Backup
	// CheckOffline fails unless a player is known not to be on the server. Without it, the server must be stopped.
	CheckOffline func(context.Context, Player) error
	// DryRun has the plan compare every file, and made even if the server is running.
	DryRun bool
	// Permits, unless nil, says which files the caller may restore by path, and see named.
	Permits func(name string) bool
}

// Player is someone whose own files are to be restored.
type Player struct {
	Name string `json:"name"`
	UUID string `json:"uuid"`
}

// Plan is a restore that has been worked out. Making one changes nothing.
type Plan struct {
	// Backup is the full name of what is restored from, and What says what of it.
	Backup, What string
	NeedsStop    bool
	// Risks are clauses on how it would bring back code or operator rights.
	Risks []string
	// Surprises are clauses on how it would replace something other than what was backed up.
	Surprises []string
	// Changes are the files that differ, by name. Only a dry run has all of them.
	Changes []FileChange
	// Notes are sentences on what else it does, and on what it leaves alone.
	Notes []string

	request Request
	source  source
	parts   []part
	// worldNames are those of the present worlds and of the backup's.
	worldNames []string
	present    []worlds.World
	risked     hash.Hash
}

// FileChange is what a restore does to one file.
type FileChange struct {
	Name string
	// Action is "replace", "add" or "remove".
	Action string
	// Chunks counts those that differ in a region file.
	Chunks int
	// Hidden is set, and Name is empty, if the caller may not see the file.
	Hidden bool
}

// A part is one file or folder that a restore replaces.
type part struct {
	// from is its name in the backup, and name that on the server.
	from, name string
	// place is where it is on disk. No link leads there.
	place   string
	isWorld bool
	// files are the backup's, by their path in the part. "." is the part itself; without it, the part is only set aside.
	files map[string]sourceFile
	// keep are the paths in it that stay as they are.
	keep []string
	// movesLeftOut is set if it sets aside something that no backup holds.
	movesLeftOut bool
	// setAsideAt is where its files lie, if the restore takes another back.
	setAsideAt string
}

func (p part) bytes() (total int64) {
	for _, file := range p.files {
		total += file.size
	}
	return total
}

// Plan works out a restore, and refuses one that cannot be done as things are.
func (m *Manager) Plan(ctx context.Context, request Request) (*Plan, error) {
	request.World, request.Path = strings.TrimSpace(request.World), strings.TrimSpace(request.Path)
	chosen := slices.DeleteFunc([]bool{request.World != "", request.Path != "", request.Player != nil}, func(given bool) bool { return !given })
	if len(chosen) > 1 {
		return nil, errors.New("give only one of world, path and player")
	}
	present, err := worlds.Find(m.folder)
	if err != nil {
		return nil, err
	}
	plan := &Plan{request: request, present: present, NeedsStop: true, risked: sha256.New()}
	for _, world := range present {
		plan.worldNames = append(plan.worldNames, world.Name)
	}
	if err := m.chooseParts(ctx, plan, len(chosen) == 0); err != nil {
		return nil, err
	}
	if err := m.checkReady(ctx, plan); err != nil && !request.DryRun {
		return nil, err
	} else if err != nil {
		plan.note("It cannot be done just now: %v.", err)
	}
	filter := m.filterOf(m.settings())
	for i, part := range plan.parts {
		if isWithin(filter.backupDir, part.place) || isWithin(part.place, filter.backupDir) || isWithin(resolveLinks(m.stateDir()), part.place) {
			return nil, fmt.Errorf("%s holds mcsteward's own files", part.name)
		}
		if err := (&comparison{plan, &plan.parts[i], filter, map[string]bool{}}).run(ctx); err != nil {
			return nil, err
		}
	}
	sorting.Stable(plan.Changes, func(a, b FileChange) int { return strings.Compare(a.Name, b.Name) })
	return plan, nil
}

func (m *Manager) chooseParts(ctx context.Context, plan *Plan, isWhole bool) error {
	request := plan.request
	if request.From != nil {
		return m.chooseInSnapshot(plan, request.From, request.Series)
	}
	if aside, ok := m.findAside(strings.TrimSpace(request.Name)); ok {
		if !isWhole {
			return fmt.Errorf("%s takes a whole restore back, so give no world, path or player", aside.Name)
		}
		return m.chooseSetAside(plan, aside)
	}
	library := m.Library()
	series, err := library.List()
	if err != nil {
		return err
	}
	backup, err := Find(series, request.Name)
	if err != nil {
		return err
	}
	plan.Backup = backup.Name
	if backup.Snapshot == nil && request.Path == "" && request.Player == nil {
		// It takes a while to read, so this refusal comes first.
		if err := m.checkReady(ctx, plan); err != nil && !request.DryRun {
			return err
		}
		scanned, err := scanArchive(ctx, library.ArchivePath(backup.Name))
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		plan.source = scanned
		return m.chooseWorlds(plan, scanned.worlds(), backup)
	}
	view, err := library.viewOf(backup)
	if err != nil {
		return err
	}
	return m.chooseInSnapshot(plan, view, series)
}

func (m *Manager) chooseInSnapshot(plan *Plan, view *store.View, series []Backup) error {
	request := plan.request
	plan.Backup = view.Snapshot.Name
	plan.source, plan.worldNames = snapshotSource{view}, append(plan.worldNames, worldNames(view.Snapshot.Worlds)...)
	plan.Notes = append(plan.Notes, m.Library().LossesBefore(view.Snapshot, series)...)
	for _, warning := range view.Snapshot.Warnings {
		plan.note("When this backup was made: %s", warning)
	}
	switch {
	case request.Player != nil:
		return m.choosePlayer(plan, view)
	case request.Path != "":
		return m.choosePath(plan, view, request.Path)
	}
	if dimension := findDimension(view, request.World); dimension != "" {
		return m.choosePath(plan, view, dimension)
	}
	return m.chooseWorlds(plan, view.Snapshot.Worlds, Backup{Name: plan.Backup, Snapshot: &view.Snapshot})
}

// checkReady fails if the server, or the player, would be in the way.
func (m *Manager) checkReady(ctx context.Context, plan *Plan) error {
	switch state := m.server.Status().State; {
	case !state.Down() && (plan.NeedsStop || plan.request.Player != nil && plan.request.CheckOffline == nil):
		return fmt.Errorf("the server is %s; %w", state, ErrRunning)
	case !state.Down() && plan.request.Player != nil:
		return plan.request.CheckOffline(ctx, *plan.request.Player)
	case state.Down() && m.worldInUse():
		return errInUse
	}
	return nil
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// worldOf returns the world in which name lies, or "".
func (p *Plan) worldOf(name string) string {
	for _, world := range p.worldNames {
		if isBelow(name, world) {
			return world
		}
	}
	return ""
}

func (p *Plan) permits(name string) bool { return p.request.Permits == nil || p.request.Permits(name) }

// checkPath refuses a restore by path that would reach name. The refusal is the same whether or not there is such a file.
func (p *Plan) checkPath(name string) error {
	if p.request.Path == "" || p.permits(name) {
		return nil
	}
	return fmt.Errorf("%s, or something in it, %w", p.request.Path, ErrForbidden)
}

// Fingerprint changes whenever the restore, or the content of a file in Risks, does.
func (p *Plan) Fingerprint() string {
	return fmt.Sprintf("%s %s %q %x", p.Backup, p.What, p.Surprises, p.risked.Sum(nil))
}

// String describes a dry run.
func (p *Plan) String() string {
	counts, chunks := map[string]int{}, 0
	var listed []string
	for _, change := range p.Changes {
		counts[change.Action]++
		chunks += change.Chunks
		if line := change.Action + " " + change.Name; change.Chunks > 0 && !change.Hidden {
			listed = append(listed, fmt.Sprintf("%s (%d chunks)", line, change.Chunks))
		} else if !change.Hidden {
			listed = append(listed, line)
		}
	}
	lines := []string{fmt.Sprintf("Dry run; nothing was changed. Restoring %s from %s would replace %d files, add %d and remove %d; %d chunks differ.",
		p.What, p.Backup, counts["replace"], counts["add"], counts["remove"], chunks)}
	lines = append(lines, listed[:min(len(listed), mostListed)]...)
	if more := len(p.Changes) - (len(lines) - 1); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	for _, surprise := range p.Surprises {
		lines = append(lines, "Take care: "+surprise+".")
	}
	if len(p.Risks) > 0 {
		lines = append(lines, "It could bring back code or operator rights: "+brief.List(p.Risks, 5)+".")
	}
	return strings.Join(append(lines, p.Notes...), "\n")
}

// findDimension returns the folder of a world that lies inside another, as Paper keeps them from 26.1, or "".
func findDimension(view *store.View, wanted string) string {
	if _, isWorld := findWorld(view.Snapshot.Worlds, wanted); isWorld || wanted == "" {
		return ""
	}
	found := map[string]bool{}
	for _, world := range view.Snapshot.Worlds {
		spaces, _ := view.ReadDir(world.Name + "/dimensions") // Most worlds have none.
		for _, space := range spaces {
			name := path.Join(world.Name, "dimensions", space.Name(), path.Base(strings.TrimPrefix(wanted, space.Name()+":")))
			if info, err := view.Lstat(name); err == nil && info.IsDir() && !strings.Contains(wanted, "/") && strings.Trim(wanted, ".") != "" {
				found[name] = true
			}
		}
	}
	if len(found) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(found))[0]
}
