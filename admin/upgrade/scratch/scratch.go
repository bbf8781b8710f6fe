// Package scratch keeps a throwaway copy of a folder. The copy has no link of any kind, so nothing that is written in it reaches the original.
package scratch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// Source is what is to be copied, by slash-separated name, with each folder before its entries.
type Source struct {
	dir     string
	entries []entry
	// Bytes is the size of all its files.
	Bytes int64
}

type entry struct {
	name string
	info fs.FileInfo
}

// List reads the folder dir, following links. It passes over what skip picks, and over what is neither a file nor a folder.
func List(ctx context.Context, dir string, skip func(name string, info fs.FileInfo) bool) (*Source, error) {
	top, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	s := &Source{dir: dir}
	return s, s.add(ctx, ".", skip, []fs.FileInfo{top})
}

func (s *Source) add(ctx context.Context, dir string, skip func(string, fs.FileInfo) bool, above []fs.FileInfo) error {
	found, err := os.ReadDir(filepath.Join(s.dir, dir))
	if err := errors.Join(err, context.Cause(ctx)); err != nil {
		return err
	}
	for _, each := range found {
		name := path.Join(dir, each.Name())
		info, err := os.Stat(filepath.Join(s.dir, name))
		switch {
		case err != nil || skip(name, info): // The server could not follow such a link either.
		case info.Mode().IsRegular():
			s.entries, s.Bytes = append(s.entries, entry{name, info}), s.Bytes+info.Size()
		case info.IsDir() && !slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			s.entries = append(s.entries, entry{name, info})
			if err := s.add(ctx, name, skip, append(above, info)); err != nil {
				return err
			}
		}
	}
	return nil
}

// CopyTo makes the folder dir equal to the source, but for the files in without. It copies only what
// differs in size or time, so putting a used copy right costs no more than what was changed in it.
func (s *Source) CopyTo(ctx context.Context, dir string, without map[string]bool) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lacking := map[string]fs.FileInfo{}
	for _, e := range s.entries {
		if !without[e.name] {
			lacking[e.name] = e.info
		}
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, present fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if info, err := present.Info(); err == nil && lacking[name] != nil && isCopy(info, lacking[name]) {
			delete(lacking, name)
			return nil
		}
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil || !present.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	for _, e := range s.entries {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return err
		} else if lacking[e.name] != nil {
			err = s.copy(e, filepath.Join(dir, e.name))
		}
	}
	return err
}

func isCopy(info, original fs.FileInfo) bool {
	return info.Mode().Type() == original.Mode().Type() && (info.IsDir() || info.Size() == original.Size() && info.ModTime().Equal(original.ModTime()))
}

func (s *Source) copy(e entry, to string) error {
	if e.info.IsDir() {
		return os.Mkdir(to, 0o700)
	}
	in, _, err := folder.OpenRegular(os.OpenFile, filepath.Join(s.dir, e.name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // It was removed since the listing.
	} else if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, e.info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(to, e.info.ModTime(), e.info.ModTime()))
}
