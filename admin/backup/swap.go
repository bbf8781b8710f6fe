package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// A swap replaces one file or folder by two renames: Place to Aside, then Staged to Place.
type swap struct {
	Place string `json:"place"`
	Aside string `json:"aside"`
	// Staged is empty for what is only set aside.
	Staged string `json:"staged"`
	// InPlace is set for a folder that cannot be moved; Aside and Staged then lie inside it. Keep are paths
	// in the folder that must stay. With either, its entries are swapped one by one: Leaving for Coming.
	InPlace bool     `json:"inPlace,omitempty"`
	Keep    []string `json:"keep,omitempty"`
	Leaving []string `json:"leaving,omitempty"`
	Coming  []string `json:"coming,omitempty"`
}

func (s swap) isPending() bool { return exists(s.Staged) || s.Staged == "" && !exists(s.Aside) }

// A journal lets the next start finish or drop a restore that a kill cut short.
type journal struct {
	Swaps []swap `json:"swaps"`
	// Unpacked is set once the staged worlds are whole and on the disk. No rename comes before it.
	Unpacked bool `json:"unpacked"`
	// Live is set if the restore is one that the server may run through.
	Live bool `json:"live,omitempty"`
	// Edit is set if the staged files were made from those that they replace.
	Edit bool `json:"edit,omitempty"`
}

func (m *Manager) journalPath() string { return filepath.Join(m.stateDir(), "restore.json") }

func (m *Manager) writeJournal(record journal) error {
	record.Swaps = mapPaths(record.Swaps, m.shortPath)
	return writeJSON(m.journalPath(), record)
}

func mapPaths(plan []swap, change func(string) string) []swap {
	plan = slices.Clone(plan)
	for i, step := range plan {
		plan[i].Place, plan[i].Aside = change(step.Place), change(step.Aside)
		if step.Staged != "" {
			plan[i].Staged = change(step.Staged)
		}
	}
	return plan
}

// A move is a rename that has been made.
type move struct{ from, to string }

// swapAll makes the renames that are still to be made, so it can take up where a killed process left off.
func (m *Manager) swapAll(plan []swap) (made []move, err error) {
	for _, step := range renamesOf(plan) {
		if !step.isPending() {
			continue
		}
		var moves []move
		if exists(step.Place) {
			aside := step.Aside
			if isSameFile(step.Place, aside) {
				_ = os.Remove(aside) // A kill has left this second name. If it stays, it only wastes space.
			}
			for exists(aside) {
				aside += "+" // A server made a new world in the gap that a kill left.
			}
			if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
				return made, err
			}
			atomicfile.SyncFolder(os.Open, filepath.Dir(filepath.Dir(aside)))
			// A file is replaced in one step, so that it is never missing: the game would generate a missing region anew.
			if isRegular(step.Place) && isRegular(step.Staged) && os.Link(step.Place, aside) == nil {
				atomicfile.SyncFolder(os.Open, filepath.Dir(aside))
				if err := m.move(step.Staged, step.Place); err != nil {
					return made, errors.Join(err, os.Remove(aside))
				}
				made = append(made, move{step.Place, aside}, move{step.Staged, step.Place})
				continue
			}
			moves = append(moves, move{step.Place, aside})
		}
		if step.Staged != "" {
			moves = append(moves, move{step.Staged, step.Place})
		}
		for _, next := range moves {
			if err := m.move(next.from, next.to); err != nil {
				return made, err
			}
			made = append(made, next)
		}
	}
	return made, nil
}

func (m *Manager) move(from, to string) error {
	if err := m.rename(from, to); err != nil {
		return err
	}
	atomicfile.SyncFolder(os.Open, filepath.Dir(to))
	atomicfile.SyncFolder(os.Open, filepath.Dir(from))
	return nil
}

// swapOrRevert puts all that is staged in place, or nothing.
func (m *Manager) swapOrRevert(record journal) (err error) {
	plan := record.Swaps
	for i := range plan {
		if plan[i].isByEntry() && err == nil {
			err = plan[i].listEntries(".")
		}
	}
	if record.Unpacked = true; err == nil {
		err = m.writeJournal(record)
	}
	var made []move
	if err == nil {
		made, err = m.swapAll(plan)
	}
	if err == nil {
		return m.complete(plan)
	}
	for _, done := range slices.Backward(made) {
		if stuck := m.move(done.to, done.from); stuck != nil {
			return fmt.Errorf("the restore stopped half-way, with nothing lost; do not start the server, but restart mcsteward to complete it: %w", errors.Join(err, stuck))
		}
	}
	return fmt.Errorf("nothing was changed, since the files could not be swapped: %w", errors.Join(err, m.discard(plan)))
}

// complete ends a restore in which every rename has been made.
func (m *Manager) complete(plan []swap) error {
	for _, step := range plan {
		if step.isByEntry() {
			removeEmptyFolders(step.Staged)
			_ = os.MkdirAll(step.Aside, 0o700) // If nothing left, it still stands for what was there.
		}
		removeEmptyAbove(step.Staged)
	}
	return m.removeJournal()
}

// discard removes the staged worlds of a restore in which no rename stands.
func (m *Manager) discard(plan []swap) error {
	// The journal goes first: it must never call a half-removed world unpacked.
	if err := m.removeJournal(); err != nil {
		return err
	}
	var failures []error
	for _, step := range plan {
		if strings.HasPrefix(filepath.Base(step.Staged), stagingPrefix) {
			failures = append(failures, os.RemoveAll(step.Staged))
		}
		if step.isByEntry() {
			removeEmptyFolders(step.Aside)
		}
		removeEmptyAbove(step.Aside)
	}
	return errors.Join(failures...)
}

func (m *Manager) removeJournal() error {
	if err := os.Remove(m.journalPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	atomicfile.SyncFolder(os.Open, m.stateDir())
	return nil
}

// recoverRestore drops a restore that had not touched the worlds, and completes one that had.
func (m *Manager) recoverRestore() error {
	var record journal
	err := readJSON(m.journalPath(), &record)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = m.resume(record)
	}
	if err != nil {
		return fmt.Errorf("a restore was cut short and cannot be completed; %s says where each world is: %w", m.journalPath(), err)
	}
	return nil
}

func (m *Manager) resume(record journal) error {
	// A missing path would stand for the server's folder itself.
	if slices.ContainsFunc(record.Swaps, func(step swap) bool { return step.Place == "" || filepath.Clean(step.Aside) == "." }) {
		return errors.New("it is incomplete; delete it to leave everything where it lies")
	}
	plan := mapPaths(record.Swaps, m.longPath)
	hasBegun := slices.ContainsFunc(renamesOf(plan), func(step swap) bool { return exists(step.Aside) || step.Staged != "" && !exists(step.Staged) })
	if !record.Unpacked || !hasBegun {
		slog.Warn("a restore was cut short before it changed anything")
		return m.discard(plan)
	}
	// On a disk that is not mounted, every rename would pass for made.
	for _, step := range renamesOf(plan) {
		if step.Staged != "" && !exists(step.Staged) && !exists(step.Place) {
			return fmt.Errorf("%s cannot be reached; mount its disk, or delete that file to leave everything where it lies", step.Place)
		}
	}
	if !record.Live && m.worldInUse() {
		return errInUse
	}
	if err := m.uncover(plan[0]); err != nil {
		return err
	}
	if record.Edit && m.isOvertaken(plan) {
		slog.Warn("a change to the world was cut short, and stays half done, since the game has saved the rest of its files since", "setAside", filepath.Dir(plan[0].Aside))
		return m.discard(plan)
	}
	if _, err := m.swapAll(plan); err != nil {
		return err
	}
	slog.Warn("completed a restore that was cut short", "setAside", filepath.Dir(plan[0].Aside))
	return m.complete(plan)
}

// isOvertaken reports whether a file that is still to be replaced was written after the journal, as by a game that something else started.
func (m *Manager) isOvertaken(plan []swap) bool {
	written, err := os.Stat(m.journalPath())
	return err == nil && slices.ContainsFunc(plan, func(step swap) bool {
		info, err := os.Stat(step.Place)
		return err == nil && step.isPending() && info.ModTime().After(written.ModTime())
	})
}
