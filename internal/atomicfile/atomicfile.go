// Package atomicfile replaces files so that a crash or a full disk leaves
// either the old content or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a file that is still being written.
const TempPrefix = ".mcsteward-tmp-"

// Write replaces the file at path with data and gives it exactly mode.
func Write(path string, data []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	return WriteIn(root, filepath.Base(path), data, mode)
}

// WriteIn is Write for a name inside root.
func WriteIn(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	return stream(root, name, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// stream replaces name inside root with what fill writes. If fill fails, name is untouched.
func stream(root *os.Root, name string, mode fs.FileMode, fill func(io.Writer) error) error {
	folder := filepath.Dir(name)
	tempName := filepath.Join(folder, TempPrefix+rand.Text())
	temp, err := root.OpenFile(tempName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = fill(temp); err == nil {
		inheritOwner(root, name, temp)
		err = errors.Join(temp.Chmod(mode), temp.Sync())
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = root.Rename(tempName, name)
	}
	if err != nil {
		return errors.Join(err, root.Remove(tempName))
	}
	SyncFolder(root.Open, folder)
	return nil
}

// SyncFolder makes the names in a folder survive a power cut, where the file
// system allows it. open is os.Open, or the Open of a root.
func SyncFolder(open func(string) (*os.File, error), name string) {
	if folder, err := open(name); err == nil {
		_ = folder.Sync() // Windows and some network file systems refuse.
		folder.Close()
	}
}
