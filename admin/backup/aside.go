package backup

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/procfs"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// maxSetAside is how many restores can be taken back by renames. Earlier ones are taken back from their backups.
const maxSetAside = 3

// SetAside is what one restore replaced.
type SetAside struct {
	// Name is what a Request takes.
	Name string
	// Paths are where it lies: from the server folder, if inside.
	Paths []string
	asideRecord
	// isLegacy is set if an earlier release made it. Those have no record, and only the owner removes them.
	isLegacy bool
}

// An asideRecord is written before the renames of a restore.
type asideRecord struct {
	// Sequence orders the records, whatever the clock said.
	Sequence int `json:"sequence"`
	// CoveredBy names a snapshot that holds all of it. Without one, only the owner removes it.
	CoveredBy string      `json:"coveredBy,omitempty"`
	Parts     []asidePart `json:"parts"`
	NeedsStop bool        `json:"needsStop"`
	// Player is set if the files are theirs.
	Player *Player `json:"player,omitempty"`
	// Removing is set before the first file is deleted, so that half of it is never brought back.
	Removing bool `json:"removing,omitempty"`
}

// An asidePart has paths as shortPath gives them.
type asidePart struct {
	Name    string `json:"name"`
	Place   string `json:"place"`
	Aside   string `json:"aside"`
	IsWorld bool   `json:"isWorld,omitempty"`
	// Existed is false for what the restore added.
	Existed bool `json:"existed"`
}

func (m *Manager) asideRecordPath(name string) string {
	return filepath.Join(m.stateDir(), "replaced", name+".json")
}

func (m *Manager) asideRecords() map[string]asideRecord {
	records := map[string]asideRecord{}
	entries, _ := os.ReadDir(filepath.Dir(m.asideRecordPath(""))) // Only a restore makes it.
	for _, entry := range entries {
		var record asideRecord
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok && readJSON(m.asideRecordPath(name), &record) == nil {
			records[name] = record
		}
	}
	return records
}

func (m *Manager) writeAside(name string, record asideRecord) error {
	if record.Sequence == 0 {
		record.Sequence = 1
		for _, other := range m.asideRecords() {
			record.Sequence = max(record.Sequence, other.Sequence+1)
		}
	}
	if err := os.MkdirAll(filepath.Dir(m.asideRecordPath(name)), 0o700); err != nil {
		return err
	}
	atomicfile.SyncFolder(os.Open, m.stateDir())
	return writeJSON(m.asideRecordPath(name), record)
}

// setAside returns what is there to bring back, oldest first.
func (m *Manager) setAside() (found []SetAside) {
	records := m.asideRecords()
	legacy := m.legacyAside()
	maps.DeleteFunc(legacy, func(name string, _ asideRecord) bool { return len(records[name].Parts) > 0 })
	maps.Copy(records, legacy)
	for name, record := range records {
		aside := SetAside{Name: name, asideRecord: record, isLegacy: record.Sequence == 0}
		for _, p := range record.Parts {
			if exists(m.longPath(p.Aside)) {
				aside.Paths = append(aside.Paths, p.Aside)
			}
		}
		if len(aside.Paths) > 0 && !record.Removing {
			found = append(found, aside)
		}
	}
	sorting.Sort(found, func(a, b SetAside) int { return cmp.Or(a.Sequence-b.Sequence, cmp.Compare(a.Name, b.Name)) })
	return found
}

// legacyAside finds worlds that were set aside without a record, by where they lie.
func (m *Manager) legacyAside() map[string]asideRecord {
	present, _ := worlds.Find(m.folder) // Then there is nowhere to look.
	container := resolveLinks(worlds.Container(m.folder))
	records := map[string]asideRecord{}
	for _, world := range present {
		place := resolveLinks(world.Path)
		for _, home := range []string{filepath.Dir(place), place} {
			stamps, _ := os.ReadDir(filepath.Join(home, asideName)) // Only a restore makes it.
			for _, stamp := range stamps {
				dir := filepath.Join(home, asideName, stamp.Name())
				entries, _ := os.ReadDir(dir) // Then it holds no world.
				for _, entry := range entries {
					p := asidePart{world.Name, m.shortPath(place), m.shortPath(filepath.Join(dir, entry.Name())), true, true}
					if entry.Name() != filepath.Base(place) {
						// Another server may keep its world, and set it aside, in the same folder of another disk.
						if home != container {
							continue
						}
						p.Place = m.shortPath(filepath.Join(home, entry.Name()))
						if p.Name = filepath.ToSlash(p.Place); filepath.IsAbs(p.Place) {
							p.Name = entry.Name()
						}
					}
					if parts := records[stamp.Name()].Parts; !slices.ContainsFunc(parts, func(other asidePart) bool { return other.Aside == p.Aside }) {
						records[stamp.Name()] = asideRecord{Parts: append(parts, p), NeedsStop: true}
					}
				}
			}
		}
	}
	return records
}

func (m *Manager) findAside(name string) (SetAside, bool) {
	all := m.setAside()
	if at := slices.IndexFunc(all, func(aside SetAside) bool { return aside.Name == name }); at >= 0 {
		return all[at], true
	}
	return SetAside{}, false
}

func (m *Manager) newAsideName() string {
	for at := time.Now().UTC(); ; at = at.Add(time.Millisecond) {
		name := at.Format(timeLayout) + "-replaced"
		if _, taken := m.findAside(name); !taken && !exists(m.asideRecordPath(name)) {
			return name
		}
	}
}

// chooseSetAside plans to take a restore back: what it replaced returns, and what it added is set aside in turn.
func (m *Manager) chooseSetAside(plan *Plan, aside SetAside) (err error) {
	plan.Backup, plan.NeedsStop, plan.request.Player = aside.Name, aside.NeedsStop, aside.Player
	var names []string
	for _, was := range aside.Parts {
		p := part{name: was.Name, place: m.longPath(was.Place), isWorld: was.IsWorld}
		switch {
		case exists(m.longPath(was.Aside)):
			p.setAsideAt, names = m.longPath(was.Aside), append(names, p.name)
			if p.files, err = filesOnDisk(p.setAsideAt); err != nil {
				return err
			}
		case was.Existed:
			plan.note("%s is no longer where it was set aside, so it is left as it is.", p.name)
			continue
		case exists(p.place):
			plan.note("%s was not there before that restore, so it is set aside.", p.name)
		default:
			continue
		}
		if plan.parts = append(plan.parts, p); p.isWorld {
			plan.worldNames = append(plan.worldNames, p.name)
		} else if plan.worldOf(p.name) == "" {
			plan.request.Path = p.name // So the caller's path rules hold.
		}
	}
	plan.What = strings.Join(names, ", ")
	return nil
}

// trimSetAside removes what a sound snapshot also holds, oldest first, for as long as isTooMuch says so of the number left.
func (m *Manager) trimSetAside(config Config, isTooMuch func(count int) bool) (removed []string) {
	all := m.setAside()
	for name, record := range m.asideRecords() {
		mayHoldFiles := func(p asidePart) bool {
			return exists(m.longPath(p.Aside)) || !isReachable(filepath.Dir(m.longPath(p.Place)))
		}
		if record.Removing || !slices.ContainsFunc(record.Parts, mayHoldFiles) {
			m.removeAside(name, record)
		}
	}
	covered := slices.DeleteFunc(all, func(aside SetAside) bool { return aside.CoveredBy == "" })
	if len(covered) == 0 || !isTooMuch(len(covered)) {
		return nil
	}
	s, err := m.libraryOf(config).Store()
	if err != nil {
		return nil
	}
	snapshots, _ := s.Snapshots() // Then none is covered.
	report, err := s.Check(m.lifetime)
	covered = slices.DeleteFunc(covered, func(aside SetAside) bool {
		return err != nil || holdsMountPoint(aside) || !slices.ContainsFunc(snapshots, func(s store.Snapshot) bool { return s.Name == aside.CoveredBy }) ||
			slices.ContainsFunc(report.Affected, func(a store.Affected) bool { return a.Snapshot == aside.CoveredBy })
	})
	for _, aside := range covered {
		if isTooMuch(len(covered)-len(removed)) && m.removeAside(aside.Name, aside.asideRecord) {
			removed = append(removed, aside.Name)
		}
	}
	return removed
}

// uncover is for a restore that is completed late: a server may have run since its backup was made.
func (m *Manager) uncover(step swap) error {
	for name, record := range m.asideRecords() {
		if slices.ContainsFunc(record.Parts, func(p asidePart) bool { return m.longPath(p.Aside) == step.Aside }) {
			record.CoveredBy = ""
			return m.writeAside(name, record)
		}
	}
	return nil
}

// holdsMountPoint reports whether a rename has taken a mounted folder along. What is in that may be shared with others.
func holdsMountPoint(aside SetAside) bool {
	mounts := string(procfs.Read(os.Getpid(), "mountinfo"))
	return strings.Contains(mounts, "/"+aside.Name+"/")
}

func (m *Manager) removeAside(name string, record asideRecord) bool {
	record.Removing = true
	err := m.writeAside(name, record)
	for _, p := range record.Parts {
		aside := m.longPath(p.Aside)
		if !strings.Contains(filepath.ToSlash(aside), "/"+asideName) {
			err = fmt.Errorf("%s is not a place for what is set aside", aside)
		}
		if err == nil {
			err = os.RemoveAll(aside)
			removeEmptyAbove(aside)
		}
	}
	if err == nil {
		err = os.Remove(m.asideRecordPath(name))
	}
	if err != nil {
		slog.Warn("what a restore set aside could not be removed", "error", err)
	}
	return err == nil
}

// removeEmptyAbove removes the empty folders above something that was set aside, up to the one that holds all such.
func removeEmptyAbove(aside string) {
	for dir := filepath.Dir(aside); strings.Contains(filepath.ToSlash(dir), "/"+asideName); dir = filepath.Dir(dir) {
		_ = os.Remove(dir) // It goes only if it is empty.
	}
}
