package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// parallelSyncs lets the disk take many small files together.
const parallelSyncs = 16

var copyBuffers pool[[pieceBytes]byte]

// ExtractOptions may all be zero.
type ExtractOptions struct {
	// Owner is a file whose owner everything gets, where this process may give it.
	Owner fs.FileInfo
	// Advance is told of each run of bytes, from several goroutines.
	Advance func(bytes int64)
	// Skip leaves out an entry, by its path in the snapshot, with all below it.
	Skip func(name string) bool
	// Resume goes on with an extraction of the same snapshot that was cut short. Whole files stay, and the others are written again.
	Resume bool
	// Damaged is told of each file that is left out because the store cannot give it whole, from several goroutines.
	// If it is nil, such a file ends the extraction.
	Damaged func(name string)
}

// Extract writes name, with everything below it, to the path to in root, and returns once all is on
// the disk. It replaces nothing: to must not exist, or be ".". After an error, the caller removes what is there.
func (v *View) Extract(ctx context.Context, name string, root *os.Root, to string, options ExtractOptions) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(workers())
	e := extraction{view: v, root: root, ExtractOptions: options}
	e.syncs.SetLimit(parallelSyncs)
	folders := []string{path.Dir(to)}
	err := v.Walk(name, func(at string, entry Entry) (err error) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if options.Skip != nil && options.Skip(at) {
			return fs.SkipDir
		}
		place := path.Join(to, at)
		if name != "." {
			place = path.Join(to, strings.TrimPrefix(at, name))
		}
		switch entry.kind {
		case kindFolder:
			if folders = append(folders, place); place != "." {
				err = e.unlessResumed(root.Mkdir(place, 0o700))
			}
			if err == nil && at != "." {
				err = root.Chmod(place, entry.perm|0o700)
			}
		case kindLink:
			err = e.unlessResumed(root.Symlink(entry.target, place))
		default:
			writes.Go(func() error {
				return safe.Call("restore", func() error { return e.file(ctx, at, entry, place) })
			})
			return nil
		}
		e.giveOwner(place)
		return err
	})
	if failed := writes.Wait(); failed != nil {
		err = failed
	}
	if err := errors.Join(err, e.syncs.Wait()); err != nil {
		return err
	}
	for _, dir := range folders {
		atomicfile.SyncFolder(root.Open, dir)
	}
	return nil
}

type extraction struct {
	ExtractOptions
	view  *View
	root  *os.Root
	syncs errgroup.Group
}

func (e *extraction) giveOwner(place string) {
	if e.Owner != nil {
		folder.GiveOwner(e.root, place, e.Owner)
	}
}

func (e *extraction) unlessResumed(err error) error {
	if e.Resume && errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// keep reports whether an earlier run wrote all of a file. Its time was set last, and its content is compared in case the power failed.
func (e *extraction) keep(entry Entry, place string) bool {
	info, err := e.root.Lstat(place)
	if err != nil || info.Size() != entry.size || !info.ModTime().Equal(entry.ModTime()) {
		return false
	}
	if difference, err := e.view.Compare(entry, filepath.Join(e.root.Name(), place)); err != nil || difference.Differs {
		return false
	}
	file, err := e.root.Open(place)
	return err == nil && errors.Join(file.Sync(), file.Close()) == nil
}

func (e *extraction) file(ctx context.Context, name string, entry Entry, place string) error {
	if e.Resume && e.keep(entry, place) {
		if e.Advance != nil {
			e.Advance(entry.size)
		}
		return nil
	} else if e.Resume {
		_ = e.root.Remove(place) // Usually it is not there.
	}
	out, err := e.root.OpenFile(place, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = e.view.copyTo(ctx, out, name, entry, e.Advance); err == nil {
		e.giveOwner(place)
		err = errors.Join(out.Chmod(entry.perm), e.root.Chtimes(place, entry.ModTime(), entry.ModTime()))
	}
	if err != nil {
		if out.Close(); e.Damaged == nil || !errors.Is(err, ErrDamaged) {
			return err
		}
		e.Damaged(name)
		return e.root.Remove(place)
	}
	e.syncs.Go(func() error { return errors.Join(out.Sync(), out.Close()) })
	return nil
}

func (v *View) copyTo(ctx context.Context, out io.Writer, name string, entry Entry, advance func(int64)) error {
	file, err := v.openFile(name, entry)
	if err != nil {
		return err
	}
	defer file.Close()
	file.readInOrder()
	buffer := copyBuffers.get()
	defer copyBuffers.put(buffer)
	for ctx.Err() == nil {
		count, err := file.Read(buffer[:])
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			_, err = out.Write(buffer[:count])
		}
		if err != nil {
			return err
		}
		if advance != nil {
			advance(int64(count))
		}
	}
	return context.Cause(ctx)
}
