package upgrade

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// maxFileBytes bounds a file that a change replaces. The largest mods have about a third of it.
const maxFileBytes = 1 << 30

// Files are copied and not renamed, since plugins/ may be on another disk than the state folder. Each
// copy replaces its file in one step and can be made again, so recovery need not know how far a kill got.

// checkFiles refuses names that cannot be written, and drops the removal of a file that is also replaced.
func (u *Upgrader) checkFiles(files []File) (checked []File, err error) {
	seen := map[string]bool{}
	isRemoval := func(f File) bool { return f.From == "" }
	written := slices.DeleteFunc(slices.Clone(files), isRemoval)
	for _, file := range append(written, slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !isRemoval(f) })...) {
		place, err := u.Folder.Locate(file.Path)
		if err != nil {
			return nil, err
		}
		place.Close()
		switch {
		case place.Info != nil && !place.Info.Mode().IsRegular():
			return nil, fmt.Errorf("%s %w", file.Path, folder.ErrNotRegular)
		case isRemoval(file) && (seen[place.Path] || place.Info == nil):
			continue
		case seen[place.Path]:
			return nil, fmt.Errorf("%s would be written twice", file.Path)
		case isRemoval(file) && path.Base(place.Path) != path.Base(place.Given):
			return nil, fmt.Errorf("%s is a link to %s; put the file itself there first", file.Path, place.Path)
		}
		seen[place.Path] = true
		checked = append(checked, File{place.Path, file.From})
	}
	if len(checked) == 0 {
		return nil, errors.New("there is no file to change")
	}
	// Removals go first: where letter case is ignored, an old name may be the new file's too.
	slices.Reverse(checked)
	return checked, nil
}

// keepOldFiles copies what files will replace, and lists them in the record. The copies
// are needed besides the backup, since backups.exclude may leave jars out.
func (r *run) keepOldFiles(files []File) error {
	r.record.Kept = "kept-" + rand.Text()
	if err := os.MkdirAll(r.path(r.record.Kept), 0o700); err != nil {
		return err
	}
	for i, file := range files {
		entry := fileRecord{Path: file.Path}
		if file.From != "" {
			data, err := os.ReadFile(file.From)
			if err != nil {
				return err
			}
			entry.SHA256 = hashOf(data)
		}
		old, err := r.Folder.ReadFile(file.Path, maxFileBytes)
		if entry.Existed = err == nil; entry.Existed {
			err = atomicfile.Write(r.keptPath(i), old, 0o600)
		}
		if err != nil && (entry.Existed || !errors.Is(err, fs.ErrNotExist)) {
			return err
		}
		r.record.Files = append(r.record.Files, entry)
	}
	return nil
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (r *run) keptPath(index int) string { return r.path(r.record.Kept, strconv.Itoa(index)) }

func (u *Upgrader) placeFiles(files []File) error {
	for _, file := range files {
		if err := u.placeFile(file); err != nil {
			return err
		}
	}
	return nil
}

func (u *Upgrader) placeFile(file File) error {
	place, err := u.Folder.Locate(file.Path)
	if err != nil {
		return err
	}
	defer place.Close()
	dir := filepath.Join(u.Folder.Dir(), path.Dir(place.Path))
	if file.From == "" && place.Info == nil {
		return nil
	} else if file.From == "" {
		defer atomicfile.SyncFolder(os.Open, dir)
		return place.Remove()
	}
	data, err := os.ReadFile(file.From)
	if err != nil {
		return err
	}
	// A file that is right already needs no room, which a full disk may lack.
	if present, err := place.ReadFile(int64(len(data))); err == nil && slices.Equal(present, data) {
		return nil
	}
	return place.Write(data, place.Mode())
}

// putBackFiles undoes placeFiles, however far that got.
func (r *run) putBackFiles() error {
	var added, replaced []File
	for i, file := range r.record.Files {
		if file.Existed {
			replaced = append(replaced, File{file.Path, r.keptPath(i)})
		} else {
			added = append(added, File{Path: file.Path})
		}
	}
	return r.placeFiles(append(added, replaced...))
}

// removeHalfWritten clears what a kill left beside the files. No other writer may be at work.
func (r *run) removeHalfWritten() {
	for _, file := range r.record.Files {
		dir := filepath.Join(r.Folder.Dir(), path.Dir(file.Path))
		entries, _ := os.ReadDir(dir) // The folder may not have been made yet.
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) {
				_ = os.Remove(filepath.Join(dir, entry.Name())) // No loader reads it.
			}
		}
	}
}

// changedSince returns the files that are no longer as the change left them.
func (u *Upgrader) changedSince(done *record) (paths []string) {
	for _, file := range done.Files {
		var hash string
		if data, err := u.Folder.ReadFile(file.Path, maxFileBytes); err == nil {
			hash = hashOf(data)
		}
		if hash != file.SHA256 {
			paths = append(paths, file.Path)
		}
	}
	return paths
}
