// Package fullrestore puts a whole snapshot into an empty server folder, as on a new machine.
//
// The files are written below the state folder and then moved up, so that a kill
// never leaves something that looks like a whole server and is not.
package fullrestore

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
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// writingDir holds a folder, named like the snapshot's file, that is being filled. It is renamed to writtenDir when it is whole.
	writingDir = folder.StateDir + "/full-restore"
	writtenDir = folder.StateDir + "/full-restore-done"
)

// Occupant returns the name of something in dir that a restore could clash with, or "" if dir is missing or as good as empty.
func Occupant(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, entry := range entries {
		// A new disk has lost+found, a new account its dot files, and the owner may have put the program here.
		if name := entry.Name(); !strings.HasPrefix(name, ".") && !slices.Contains([]string{"lost+found", "mcsteward", "mcsteward.exe"}, name) {
			return name, nil
		}
	}
	return "", nil
}

// Options may all be zero.
type Options struct {
	// Advance is told of each run of bytes, from several goroutines.
	Advance func(bytes int64)
	// SkipDamaged leaves out the files that cannot be read whole, instead of failing.
	SkipDamaged bool
}

// Result is what a restore has left out.
type Result struct {
	// Damaged could not be read. Kept were in the folder already, and were left as they are.
	Damaged, Kept []string
}

// Restore fills dir, which the caller has locked. After any failure, a second call goes on where this one stopped.
func Restore(ctx context.Context, view *store.View, dir string, options Options) (result Result, err error) {
	if name, err := Occupant(dir); err != nil {
		return result, err
	} else if name != "" {
		return result, fmt.Errorf("%s is not empty: it holds %s", dir, name)
	}
	staging, err := prepare(dir, view.Snapshot)
	if err != nil {
		return result, err
	}
	root, err := os.OpenRoot(staging)
	if err != nil {
		return result, err
	}
	extract := store.ExtractOptions{Resume: true, Advance: options.Advance, Skip: func(name string) bool { return folder.Fold(name) == folder.StateDir }}
	var mu sync.Mutex
	if options.SkipDamaged {
		extract.Damaged = func(name string) {
			mu.Lock()
			defer mu.Unlock()
			result.Damaged = append(result.Damaged, name)
		}
	}
	if err := errors.Join(view.Extract(ctx, ".", root, ".", extract), root.Close()); err != nil {
		return Result{}, err
	}
	if err := os.Rename(staging, filepath.Join(dir, writtenDir)); err != nil {
		return Result{}, err
	}
	atomicfile.SyncFolder(os.Open, filepath.Join(dir, folder.StateDir))
	slices.Sort(result.Damaged)
	result.Kept, err = moveUp(dir)
	return result, err
}

// prepare makes the folder to write in, drops what was written of another snapshot, and checks the space.
func prepare(dir string, snapshot store.Snapshot) (string, error) {
	parent := filepath.Join(dir, writingDir)
	staging := filepath.Join(parent, path.Base(snapshot.Path()))
	written := int64(0)
	if _, err := os.Stat(staging); err == nil {
		_ = filepath.Walk(staging, func(_ string, info fs.FileInfo, err error) error { // What cannot be seen counts as missing.
			if err == nil {
				written += info.Size()
			}
			return nil
		})
	} else if err := os.RemoveAll(parent); err != nil {
		return "", err
	}
	if free, err := folder.FreeSpace(dir); err == nil && free < snapshot.Bytes-written {
		return "", fmt.Errorf("the server needs %s more, and the disk of %s has %s free", humanize.IBytes(uint64(snapshot.Bytes-written)), dir, humanize.IBytes(uint64(free)))
	}
	return staging, os.MkdirAll(staging, 0o700)
}

// moveUp replaces nothing.
func moveUp(dir string) (kept []string, err error) {
	written := filepath.Join(dir, writtenDir)
	entries, err := os.ReadDir(written)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		to := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(to); err == nil {
			kept = append(kept, entry.Name())
		} else if err := os.Rename(filepath.Join(written, entry.Name()), to); err != nil {
			return nil, err
		}
	}
	atomicfile.SyncFolder(os.Open, dir)
	return kept, errors.Join(os.RemoveAll(filepath.Join(dir, writingDir)), os.RemoveAll(written))
}

// IsMoving reports whether a restore was cut short while its files were moved up.
func IsMoving(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, writtenDir))
	return err == nil
}

// Finish completes such a restore. It reports whether there was one.
func Finish(dir string) (bool, error) {
	if !IsMoving(dir) {
		return false, nil
	}
	_, err := moveUp(dir)
	return true, err
}

// Recover is for the start of a server. It calls Finish, and fails if a restore has more
// to write, since the server would make a new world in the folder that looks empty.
func Recover(dir string) error {
	if _, err := Finish(dir); err != nil {
		return err
	}
	unfinished := filepath.Join(dir, writingDir)
	if entries, _ := os.ReadDir(unfinished); len(entries) > 0 { // Usually there is no such folder.
		return fmt.Errorf("the restore of %s into this folder was not finished; repeat its command to go on, or delete %s to give it up",
			store.SnapshotName("snapshots/"+entries[0].Name()), unfinished)
	}
	return nil
}
