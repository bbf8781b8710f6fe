package backup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// isPinned reports whether the world folder at place must stay where it is: it is a mount point, or
// the folder above it is read-only. Only a trial tells, since a bind mount looks like any other folder.
func isPinned(place string) bool {
	inside := filepath.Join(place, folder.StateDir+"-trial")
	if !exists(place) || os.MkdirAll(inside, 0o700) != nil {
		return false
	}
	beside := filepath.Join(filepath.Dir(place), folder.StateDir+"-trial-"+filepath.Base(place))
	_ = os.Remove(beside) // Only a kill leaves one.
	defer os.Remove(inside)
	defer os.Remove(beside)
	return os.Rename(inside, beside) != nil
}

// isWorldEntry tells a world's own entries from the disk's and ours.
func isWorldEntry(name string) bool {
	return name != "lost+found" && !strings.HasPrefix(name, folder.StateDir)
}

// listEntries fills in what each in-place swap is to exchange.
func listEntries(plan []swap) error {
	for i, step := range plan {
		if !step.InPlace {
			continue
		}
		for dir, names := range map[string]*[]string{step.Place: &plan[i].Leaving, step.Staged: &plan[i].Coming} {
			if dir == "" {
				continue
			}
			entries, err := os.ReadDir(dir)
			if err != nil {
				return err
			}
			for _, entry := range entries {
				if isWorldEntry(entry.Name()) {
					*names = append(*names, entry.Name())
				}
			}
		}
	}
	return nil
}

// renamesOf returns plan with each in-place swap split into one for each entry.
func renamesOf(plan []swap) (parts []swap) {
	for _, step := range plan {
		if !step.InPlace {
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
