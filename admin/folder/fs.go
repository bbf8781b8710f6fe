package folder

import (
	"io/fs"
	"slices"
)

// Clean returns name as Locate would give it in Place.Given, or the reason for which Locate refuses it
// whatever is on the disk. It is for looking up a name in a copy of the folder.
func (f *Folder) Clean(name string) (string, error) {
	parts, err := f.split(name)
	if err == nil && slices.ContainsFunc(parts, IsPrivateName) {
		err = ErrPrivate
	}
	if err != nil {
		return "", refusal(name[:min(len(name), maxNameBytes)], err)
	}
	return join(parts), nil
}

// FS returns the folder for code that also reads copies of it. Its Open opens only regular files.
func (f *Folder) FS() fs.FS { return fileSystem{f} }

// fileSystem takes Stat and ReadDir from a Folder.
type fileSystem struct{ *Folder }

func (s fileSystem) Open(name string) (fs.File, error) {
	file, err := s.Folder.Open(name)
	if err != nil {
		return nil, err
	}
	return file, nil
}
