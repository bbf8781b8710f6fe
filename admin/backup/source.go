package backup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
)

// A source is what a restore takes its files from: a snapshot or an archive.
type source interface {
	// files returns name and all below it, by their paths from name. It is empty if there is no such thing.
	files(name string) (map[string]sourceFile, error)
	// stage writes each part that has files to the Staged of its swap, and returns once they are on the disk.
	stage(ctx context.Context, parts []part, swaps []swap, advance func(bytes int64)) error
}

// A sourceFile is a file, folder or link that a restore would put in place.
type sourceFile struct {
	mode   fs.FileMode
	size   int64
	target string
	// read and compare are for regular files. compare takes the path of one on disk.
	read    func() ([]byte, error)
	compare func(place string) (store.Difference, error)
}

func relativeName(name, dir string) string { return path.Join(".", strings.TrimPrefix(name, dir)) }

type snapshotSource struct{ view *store.View }

func (s snapshotSource) files(top string) (map[string]sourceFile, error) {
	files := map[string]sourceFile{}
	if _, err := s.view.Entry(top); errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	return files, s.view.Walk(top, func(name string, entry store.Entry) error {
		files[relativeName(name, top)] = sourceFile{
			mode: entry.Mode(), size: entry.Size(), target: entry.Target(),
			read:    func() ([]byte, error) { return fs.ReadFile(s.view, name) },
			compare: func(place string) (store.Difference, error) { return s.view.Compare(entry, place) },
		}
		return nil
	})
}

func (s snapshotSource) stage(ctx context.Context, parts []part, swaps []swap, advance func(int64)) error {
	for i, p := range parts {
		if len(p.files) == 0 {
			continue
		}
		root, err := os.OpenRoot(filepath.Dir(swaps[i].Staged))
		if err != nil {
			return err
		}
		err = s.view.Extract(ctx, p.from, root, filepath.Base(swaps[i].Staged), store.ExtractOptions{Owner: ownerOf(p.place), Advance: advance})
		if root.Close(); err != nil {
			return err
		}
	}
	return nil
}

// ownerOf returns the nearest thing that exists at or above place. What is restored there gets its owner.
func ownerOf(place string) fs.FileInfo {
	for {
		if info, err := os.Stat(place); err == nil || filepath.Dir(place) == place {
			return info
		}
		place = filepath.Dir(place)
	}
}

// byTime compares files by size and time, for sources that have no hashes.
func byTime(bytes int64, modified time.Time) func(string) (store.Difference, error) {
	return func(place string) (store.Difference, error) {
		info, err := os.Stat(place)
		return store.Difference{Differs: err != nil || info.Size() != bytes || info.ModTime().Unix() != modified.Unix()}, err
	}
}

// filesOnDisk is source.files for something that was set aside.
func filesOnDisk(top string) (map[string]sourceFile, error) {
	files := map[string]sourceFile{}
	return files, filepath.Walk(top, func(place string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		file := sourceFile{mode: info.Mode()}
		if info.Mode().IsRegular() {
			file.size, file.compare = info.Size(), byTime(info.Size(), info.ModTime())
			file.read = func() ([]byte, error) { return os.ReadFile(place) }
		} else if info.Mode()&fs.ModeSymlink != 0 {
			file.target, err = os.Readlink(place)
		}
		files[relativeName(filepath.ToSlash(place), filepath.ToSlash(top))] = file
		return err
	})
}
