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
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// parallelSyncs lets the disk take many small files together.
	parallelSyncs = 16
	// maxHeldBytes bounds the risky files of an archive that are kept for comparing. The rest count as changed.
	maxHeldBytes = 64 << 20
)

// An archiveSource is an archive that has been read through once, and found sound.
type archiveSource struct {
	path string
	manifest
	// entries are those of each world.
	entries []map[string]sourceFile
}

func scanArchive(ctx context.Context, archivePath string) (*archiveSource, error) {
	a, err := openArchive(archivePath)
	if err != nil {
		return nil, err
	}
	defer a.close()
	s := &archiveSource{path: archivePath, manifest: a.manifest}
	for range a.Worlds {
		s.entries = append(s.entries, map[string]sourceFile{".": {mode: fs.ModeDir}})
	}
	var held int64
	return s, a.walk(ctx, func(int64) {}, func(world int, name string, header *tar.Header, content io.Reader) (err error) {
		if _, repeated := s.entries[world][name]; repeated && header.Typeflag != tar.TypeDir {
			return damaged(fmt.Errorf("it has %q twice", header.Name))
		}
		var data []byte
		if header.Size <= min(files.MaxFileBytes, maxHeldBytes-held) && files.MayBeRiskyInWorld(header.Name) {
			data, err = io.ReadAll(content)
			held += header.Size
		}
		s.entries[world][name] = sourceFile{
			mode: header.FileInfo().Mode(), size: header.Size, target: header.Linkname,
			read: func() ([]byte, error) { return data, nil }, compare: byTime(header.Size, header.ModTime),
		}
		return err
	})
}

func (s *archiveSource) worlds() (all []store.World) {
	for _, name := range s.Worlds {
		all = append(all, store.World{Name: name})
	}
	return all
}

func (s *archiveSource) files(world string) (map[string]sourceFile, error) {
	return s.entries[slices.Index(s.Worlds, world)], nil
}

// An extraction writes an archive's worlds into their staging folders.
type extraction struct {
	// roots has nil for a world that is not wanted. owners are the folders whose owner each world's files get.
	roots   []*os.Root
	owners  []fs.FileInfo
	buffer  []byte
	syncs   errgroup.Group
	folders []string
}

func (s *archiveSource) stage(ctx context.Context, parts []part, swaps []swap, advance func(int64)) error {
	a, err := openArchive(s.path)
	if err != nil {
		return err
	}
	defer a.close()
	if !slices.Equal(a.Worlds, s.Worlds) {
		return fmt.Errorf("%s has changed meanwhile", s.path)
	}
	e := extraction{roots: make([]*os.Root, len(a.Worlds)), owners: make([]fs.FileInfo, len(a.Worlds)), buffer: make([]byte, 1<<20)}
	e.syncs.SetLimit(parallelSyncs)
	for i, p := range parts {
		if world := slices.Index(a.Worlds, p.from); world >= 0 {
			if err := makeFolders(swaps[i].Staged); err != nil {
				return err
			}
			if e.roots[world], err = os.OpenRoot(swaps[i].Staged); err != nil {
				return err
			}
			defer e.roots[world].Close()
			e.owners[world] = ownerOf(p.place)
		}
	}
	err = a.walk(ctx, advance, e.receive)
	if err := errors.Join(err, e.syncs.Wait()); err != nil {
		return err
	}
	for _, dir := range e.folders {
		atomicfile.SyncFolder(os.Open, dir)
	}
	return nil
}

func (e *extraction) receive(world int, name string, header *tar.Header, content io.Reader) (err error) {
	root, mode := e.roots[world], fs.FileMode(header.Mode).Perm()
	if root == nil {
		return nil
	}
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
