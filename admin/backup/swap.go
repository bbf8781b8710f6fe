package backup

import (
	"encoding/json"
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

// A swap replaces one world by two renames: Place to Aside, then Staged to Place.
type swap struct {
	Place string `json:"place"`
	Aside string `json:"aside"`
	// Staged is empty for a world that is only set aside.
	Staged string `json:"staged"`
	// InPlace is set for a world folder that cannot be moved. Aside and Staged then
	// lie inside it, and its entries are swapped one by one: Leaving for Coming.
	InPlace bool     `json:"inPlace,omitempty"`
	Leaving []string `json:"leaving,omitempty"`
	Coming  []string `json:"coming,omitempty"`
}

// newSwap returns a swap that sets the world at place aside under stamp, and has nothing staged.
func newSwap(place, stamp string, inPlace bool) swap {
	step := swap{Place: place, InPlace: inPlace}
	step.Aside = filepath.Join(step.home(), asideName, stamp, filepath.Base(place))
	return step
}

// home is the folder, on the world's own disk, that holds what is staged and set aside.
func (s swap) home() string {
	if s.InPlace {
		return s.Place
	}
	return filepath.Dir(s.Place)
}

// A journal lets the next start finish or drop a restore that a kill cut short.
type journal struct {
	Swaps []swap `json:"swaps"`
	// Unpacked is set once the staged worlds are whole and on the disk. No rename comes before it.
	Unpacked bool `json:"unpacked"`
}

func (m *Manager) journalPath() string { return filepath.Join(m.stateDir(), "restore.json") }

func (m *Manager) writeJournal(record journal) error {
	record.Swaps = mapPaths(record.Swaps, m.shortPath)
	data, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return atomicfile.Write(m.journalPath(), data, 0o600)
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

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// A move is a rename that has been made.
type move struct{ from, to string }

// swapAll makes the renames that are still to be made, so it can take up where a killed process left off.
func (m *Manager) swapAll(plan []swap) (made []move, err error) {
	for _, step := range renamesOf(plan) {
		isPending := exists(step.Staged) || step.Staged == "" && !exists(step.Aside)
		if !isPending {
			continue
		}
		var moves []move
		if exists(step.Place) {
			aside := step.Aside
			for exists(aside) {
				aside += "+" // A server made a new world in the gap that a kill left.
			}
			if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
				return made, err
			}
			atomicfile.SyncFolder(os.Open, filepath.Dir(filepath.Dir(aside)))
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

// swapOrRevert puts all staged worlds in place, or none.
func (m *Manager) swapOrRevert(plan []swap) error {
	var made []move
	err := listEntries(plan)
	if err == nil {
		err = m.writeJournal(journal{Swaps: plan, Unpacked: true})
	}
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
	return fmt.Errorf("nothing was changed, since the worlds could not be swapped: %w", errors.Join(err, m.discard(plan)))
}

// complete ends a restore in which every rename has been made.
func (m *Manager) complete(plan []swap) error {
	for _, step := range plan {
		if step.InPlace {
			_ = os.Remove(step.Staged) // It is empty by now.
		}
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
		// These are only removed if they are empty.
		if step.InPlace {
			_ = os.Remove(step.Aside)
		}
		_ = os.Remove(filepath.Dir(step.Aside))
		_ = os.Remove(filepath.Dir(filepath.Dir(step.Aside)))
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
	data, err := os.ReadFile(m.journalPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var record journal
	if err == nil {
		err = json.Unmarshal(data, &record)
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
	plan := mapPaths(record.Swaps, func(path string) string { return absolute(m.folder.Dir(), path) })
	hasBegun := slices.ContainsFunc(renamesOf(plan), func(step swap) bool { return exists(step.Aside) || step.Staged != "" && !exists(step.Staged) })
	if !record.Unpacked || !hasBegun {
		slog.Warn("a restore was cut short before it changed anything")
		return m.discard(plan)
	}
	if m.worldInUse() {
		return errInUse
	}
	if _, err := m.swapAll(plan); err != nil {
		return err
	}
	slog.Warn("completed a restore that was cut short", "setAside", filepath.Dir(plan[0].Aside))
	return m.complete(plan)
}
