package backup

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup/store"
)

// These keep a few small files from counting as a loss.
const (
	minWorldLossBytes = 4 << 10
	minOtherLossBytes = 256 << 10
	minLostChunks     = 100
)

// findLoss says what now lacks that the snapshots of the last day had, or returns "". It looks
// that far back because a deletion may be spread over several snapshots, but not past another loss.
func findLoss(earlier []store.Snapshot, now store.Snapshot, isExcluded func(world string) bool) string {
	for i, before := range slices.Backward(earlier) {
		if i < len(earlier)-1 && now.Elapsed-before.Elapsed > day {
			break
		}
		if loss := lossBetween(before, now, isExcluded); loss != "" || before.Loss != "" {
			return loss
		}
	}
	return ""
}

func lossBetween(before, now store.Snapshot, isExcluded func(string) bool) string {
	var losses []string
	for _, was := range before.Worlds {
		at := slices.IndexFunc(now.Worlds, func(w store.World) bool { return w.Name == was.Name })
		if at < 0 {
			if !isExcluded(was.Name) {
				losses = append(losses, "the world "+was.Name+" is gone")
			}
		} else if loss := worldLoss(was, now.Worlds[at]); loss != "" {
			losses = append(losses, "the world "+was.Name+" "+loss)
		}
	}
	if was, is := otherBytes(before), otherBytes(now); len(losses) == 0 && hasHalved(was, is, minOtherLossBytes) {
		return fmt.Sprintf("the files outside the worlds have shrunk from %s to %s", size(was), size(is))
	}
	return strings.Join(losses[:min(len(losses), mostNamed)], ", and ")
}

func worldLoss(was, is store.World) string {
	switch {
	case hasLostQuarter(int64(was.Chunks), int64(is.Chunks)):
		return fmt.Sprintf("has shrunk from %d chunks to %d", was.Chunks, is.Chunks)
	case hasHalved(was.Bytes, is.Bytes, minWorldLossBytes):
		return fmt.Sprintf("has shrunk from %s to %s", size(was.Bytes), size(is.Bytes))
	case was.Files >= 8 && 2*is.Files < was.Files:
		return fmt.Sprintf("has shrunk from %d files to %d", was.Files, is.Files)
	case was.Seed != "" && is.Seed != "" && was.Seed != is.Seed:
		return "is another map now"
	case was.Level && !is.Level:
		return "has lost its level.dat"
	case is.Ticks > 0 && 2*is.Ticks < was.Ticks:
		return fmt.Sprintf("has gone back from %d ticks of play to %d", was.Ticks, is.Ticks)
	}
	return ""
}

// dimensionLoss finds a loss that is small beside the world in which it lies: that of the nether, or of one of the
// worlds that Paper keeps inside the main one from 26.1. was and is count chunks by folder.
func dimensionLoss(was, is map[string]int64, isExcluded func(string) bool) string {
	// An upgrade moves dimensions to new folders.
	var arrived []int64
	for dir, chunks := range is {
		if path.Base(dir) == "region" && was[dir] == 0 {
			arrived = append(arrived, chunks)
		}
	}
	slices.Sort(arrived)
	for _, dir := range slices.Sorted(maps.Keys(was)) {
		if path.Base(dir) != "region" || was[dir]-is[dir] < minLostChunks || !hasLostQuarter(was[dir], is[dir]) || isExcluded(dir) {
			continue
		}
		at := slices.IndexFunc(arrived, func(chunks int64) bool { return !hasLostQuarter(was[dir], chunks) })
		if at < 0 {
			return fmt.Sprintf("%s has shrunk from %d chunks to %d", dir, was[dir], is[dir])
		}
		arrived = slices.Delete(arrived, at, at+1)
	}
	return ""
}

func hasLostQuarter(was, is int64) bool { return 4*is < 3*was }

func hasHalved(was, is, least int64) bool { return 2*is < was && was-is >= least }

func otherBytes(s store.Snapshot) int64 {
	bytes := s.Bytes
	for _, world := range s.Worlds {
		bytes -= world.Bytes
	}
	return bytes
}

func describeLoss(s store.Snapshot) string {
	return fmt.Sprintf("A sharp loss shows in backup %s: %s. Every earlier backup is kept. If it was meant or has been put right, the owner can run \"mcsteward backup accept-loss\".",
		s.Name, s.Loss)
}

// LossesBefore warns of each loss that a snapshot already has, unless the owner has accepted it. series holds the snapshot, in the order of List.
func (l Library) LossesBefore(snapshot store.Snapshot, series []Backup) (warnings []string) {
	for i := 1; i < len(series); i++ {
		if s := series[i-1].Snapshot; s != nil && s.Loss != "" && s.Sequence <= snapshot.Sequence && len(l.openLosses([]store.Snapshot{*s})) > 0 {
			warnings = append(warnings, fmt.Sprintf("Take care: %s recorded a loss (%s), which this backup may have too. The last backup before that is %s.", s.Name, s.Loss, series[i].Name))
		}
	}
	return warnings[:min(len(warnings), mostNamed)]
}

func (l Library) acceptedPath() string { return filepath.Join(l.stateDir(), "backup-losses.json") }

// openLosses returns the snapshots that show a loss which the owner has not accepted, oldest first.
func (l Library) openLosses(all []store.Snapshot) []store.Snapshot {
	var accepted []string
	_ = readJSON(l.acceptedPath(), &accepted) // Then none is, and more is kept.
	return slices.DeleteFunc(slices.Clone(all), func(s store.Snapshot) bool { return s.Loss == "" || slices.Contains(accepted, s.Name) })
}

// AcceptLosses lets retention thin out the backups from before each sharp loss so far, except the
// last one. It returns the snapshots that showed the losses. It is for the owner alone.
func (l Library) AcceptLosses() ([]store.Snapshot, error) {
	all, err := l.snapshots()
	open := l.openLosses(all)
	if err != nil || len(open) == 0 {
		return nil, err
	}
	var names []string
	for _, s := range all {
		if s.Loss != "" {
			names = append(names, s.Name)
		}
	}
	return open, writeJSON(l.acceptedPath(), names)
}

// acceptLoss accepts the loss that one snapshot shows, and no other.
func (l Library) acceptLoss(name string) error {
	var accepted []string
	_ = readJSON(l.acceptedPath(), &accepted) // Then none is.
	return writeJSON(l.acceptedPath(), append(accepted, name))
}
