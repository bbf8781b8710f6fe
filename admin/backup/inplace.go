package backup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// isPinned reports whether the folder at place must stay where it is: it is a mount point, or the folder above it is read-only.
func isPinned(place string) bool {
	trial := filepath.Join(place, folder.StateDir+"-trial")
	if os.MkdirAll(trial, 0o700) != nil {
		return false
	}
	defer os.Remove(trial)
	return !canRename(place, filepath.Dir(place))
}

// canRename reports whether something can be renamed from one folder to another.
// Only a trial tells, since a bind mount looks like any other folder.
func canRename(from, to string) bool {
	here, there := filepath.Join(from, folder.StateDir+"-trial"), filepath.Join(to, folder.StateDir+"-trial-"+filepath.Base(from))
	_ = os.Remove(there) // Only a kill leaves one.
	defer os.Remove(here)
	defer os.Remove(there)
	return os.MkdirAll(here, 0o700) == nil && os.Rename(here, there) == nil
}

// isByEntry reports whether the folder at Place stays, and its entries are swapped one by one.
func (s swap) isByEntry() bool { return s.InPlace || len(s.Keep) > 0 }

// listEntries fills in what is to be exchanged in dir, a path in the swap. It enters the folders that hold something to keep.
func (s *swap) listEntries(dir string) error {
	var deeper []string
	for top, names := range map[string]*[]string{s.Place: &s.Leaving, s.Staged: &s.Coming} {
		if top == "" {
			continue
		}
		entries, err := os.ReadDir(filepath.Join(top, dir))
		if err != nil && (dir == "." || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case !isServerEntry(entry.Name()) || slices.Contains(s.Keep, name):
			case slices.ContainsFunc(s.Keep, func(kept string) bool { return isBelow(kept, name) }):
				deeper = append(deeper, name)
			default:
				*names = append(*names, name)
			}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(deeper))) {
		if err := s.listEntries(name); err != nil {
			return err
		}
	}
	return nil
}

// renamesOf returns plan with each swap that goes by entry split into one for each.
func renamesOf(plan []swap) (parts []swap) {
	for _, step := range plan {
		if !step.isByEntry() {
			parts = append(parts, step)
			continue
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(step.Leaving, step.Coming)))) {
			part := swap{Place: filepath.Join(step.Place, name), Aside: filepath.Join(step.Aside, name)}
			if slices.Contains(step.Coming, name) {
				part.Staged = filepath.Join(step.Staged, name)
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// removeEmptyFolders removes dir if it holds nothing but folders.
func removeEmptyFolders(dir string) {
	entries, _ := os.ReadDir(dir) // Then it is not removed either.
	for _, entry := range entries {
		if entry.IsDir() {
			removeEmptyFolders(filepath.Join(dir, entry.Name()))
		}
	}
	if isFolder(dir) {
		_ = os.Remove(dir) // It goes only if it is empty.
	}
}
