package backup

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// idName, in the state folder, holds the id that markName, in backups.dir, must repeat.
	idName   = "backup-id"
	markName = ".mcsteward-server"
	homeName = "backup-home.json"
)

// A home records where the id file was last seen. No copy keeps its inode or its change time.
type home struct {
	Dir     string `json:"dir"`
	Inode   uint64 `json:"inode"`
	Changed int64  `json:"changed"`
	Server  string `json:"server"`
}

// ServerID returns what this server's snapshots carry. A copy of the server folder gets a
// new one. So does a folder that has moved to another disk, since it cannot be told from a copy.
func (l Library) ServerID() (string, error) {
	_, server, err := l.identify()
	return server, err
}

func (l Library) identify() (id, server string, err error) {
	idPath, homePath := filepath.Join(l.stateDir(), idName), filepath.Join(l.stateDir(), homeName)
	var was home
	_ = readJSON(homePath, &was) // Without it, no earlier snapshot is taken for ours.
	if id, err = readOrCreate(idPath, rand.Text()); err != nil {
		return "", "", err
	}
	isCopy := was.Dir != "" && hasTwin(idPath, id, filepath.Join(OpenLibrary(was.Dir, Config{}).stateDir(), idName))
	if isCopy {
		id = rand.Text()
		if err := atomicfile.Write(idPath, []byte(id), 0o600); err != nil {
			return "", "", err
		}
	}
	info, err := os.Stat(idPath)
	if err != nil {
		return "", "", err
	}
	inode, changed := store.Identity(info)
	now := home{l.serverDir, inode, changed.UnixNano(), was.Server}
	// A change of owner alters the time, and some network disks number their files anew.
	if isCopy || was.Server == "" || now.Inode != was.Inode && now.Changed != was.Changed {
		now.Server = rand.Text()
	}
	if now != was {
		err = writeJSON(homePath, now)
	}
	return id, now.Server, err
}

// hasTwin reports whether other is a different file with the same id.
func hasTwin(path, id, other string) bool {
	theirs, _ := os.ReadFile(other) // Then the folder has moved away from there.
	ours, err := os.Stat(path)
	info, otherErr := os.Stat(other)
	return string(theirs) == id && err == nil && otherErr == nil && !os.SameFile(ours, info)
}

// isPrivate reports whether the backups lie in the server folder, so that a copy of it has backups of its own.
func (l Library) isPrivate() bool { return isWithin(resolveLinks(l.dir), resolveLinks(l.serverDir)) }

// claim makes the folder, and refuses one that another server uses.
func (l Library) claim() (server string, err error) {
	// With a missing parent, a disk that is not mounted would be taken for an empty one.
	mkdir := os.Mkdir
	if isWithin(l.dir, l.stateDir()) {
		mkdir = os.MkdirAll
	}
	if err := mkdir(l.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("backups.dir: %w", err)
	}
	id, server, err := l.identify()
	if err != nil || l.isPrivate() {
		return server, err
	}
	mark := filepath.Join(l.dir, markName)
	theirs, err := readOrCreate(mark, id)
	if err == nil && theirs != id {
		err = fmt.Errorf("%s holds another server's backups; give each its own backups.dir or, if it is this one's, delete %s", l.dir, mark)
	}
	return server, err
}

func readOrCreate(path, content string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return content, atomicfile.Write(path, []byte(content), 0o600)
	}
	return string(data), err
}
