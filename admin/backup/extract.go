package backup

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// parallelSyncs lets the disk take many small files together.
const parallelSyncs = 16

// An extraction writes an archive's worlds into their staging folders.
type extraction struct {
	roots []*os.Root
	// owners are the folders whose owner each world's files get.
	owners  []fs.FileInfo
	buffer  []byte
	syncs   errgroup.Group
	folders []string
}

// extract returns once everything is on the disk.
func extract(ctx context.Context, a *archive, plan []swap, advance func(bytes int64)) error {
	e := extraction{buffer: make([]byte, frameBytes)}
	e.syncs.SetLimit(parallelSyncs)
	for _, step := range plan[:len(a.Worlds)] {
		root, owner, err := makeStaging(step)
		if err != nil {
			return err
		}
		defer root.Close()
		e.roots, e.owners = append(e.roots, root), append(e.owners, owner)
	}
	err := a.walk(ctx, advance, e.receive)
	if err := errors.Join(err, e.syncs.Wait()); err != nil {
		return err
	}
	for _, dir := range e.folders {
		atomicfile.SyncFolder(os.Open, dir)
	}
	return nil
}

func makeStaging(step swap) (*os.Root, fs.FileInfo, error) {
	if err := errors.Join(os.RemoveAll(step.Staged), os.MkdirAll(step.Staged, 0o755)); err != nil {
		return nil, nil, err
	}
	owner, err := os.Stat(step.Place)
	if err != nil {
		if owner, err = os.Stat(filepath.Dir(step.Place)); err != nil {
			return nil, nil, err
		}
	}
	root, err := os.OpenRoot(step.Staged)
	return root, owner, err
}

func (e *extraction) receive(world int, name string, header *tar.Header, content io.Reader) (err error) {
	root, mode := e.roots[world], fs.FileMode(header.Mode).Perm()
	switch header.Typeflag {
	case tar.TypeDir:
		err = errors.Join(root.MkdirAll(name, 0o700), root.Chmod(name, mode|0o700))
		e.folders = append(e.folders, filepath.Join(root.Name(), name))
	case tar.TypeSymlink:
		err = root.Symlink(header.Linkname, name)
	case tar.TypeReg:
		if err = e.file(root, name, mode, content); err == nil {
			err = root.Chtimes(name, header.ModTime, header.ModTime)
		}
	default:
		err = damaged(fmt.Errorf("%q is not a file, a folder or a link", header.Name))
	}
	folder.GiveOwner(root, name, e.owners[world])
	return err
}

func (e *extraction) file(root *os.Root, name string, mode fs.FileMode, content io.Reader) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(copyThrough(file, content, e.buffer), file.Chmod(mode)); err != nil {
		file.Close()
		return err
	}
	e.syncs.Go(func() error { return errors.Join(file.Sync(), file.Close()) })
	return nil
}
