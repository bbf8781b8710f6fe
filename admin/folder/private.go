package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// StateDir is the folder, inside the server folder, that holds mcsteward's tokens, keys and backups.
const StateDir = ".mcsteward"

// These files in StateDir tell the bots' traces in the server's own files from those of players, so they go with a backup.
const (
	// BotNamesFile lists the names of our own bots.
	BotNamesFile = "bots.txt"
	// WhitelistedBotsFile names the entries of the whitelist that are ours to remove.
	WhitelistedBotsFile = "whitelisted-bots.txt"
)

// IsPrivateName reports whether base is the name of the state folder, that of a server in a subfolder, a copy
// such as ".mcsteward.bak", or one of our half-written files.
func IsPrivateName(base string) bool { return strings.HasPrefix(Fold(base), StateDir) }

// privateSet recognises mcsteward's state by identity, whatever name leads to it.
type privateSet struct {
	dir string
	// known is the state folder and whatever its own entries link to.
	known []fs.FileInfo
}

func (f *Folder) privateSet() privateSet {
	set := privateSet{dir: filepath.Join(f.Dir(), StateDir)}
	state, err := os.Stat(set.dir)
	if err != nil || !state.IsDir() {
		return set
	}
	set.known = append(set.known, state)
	entries, _ := os.ReadDir(set.dir) // If it cannot be listed, no client can read its files either.
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := os.Stat(filepath.Join(set.dir, entry.Name())); err == nil {
			set.known = append(set.known, target)
		}
	}
	return set
}

func (s privateSet) holds(info fs.FileInfo) bool {
	if slices.ContainsFunc(s.known, func(known fs.FileInfo) bool { return os.SameFile(known, info) }) {
		return true
	}
	return len(s.known) > 0 && info.Mode().IsRegular() && mayHaveOtherNames(info) && s.hasHardLink(info)
}

func (s privateSet) hasHardLink(info fs.FileInfo) (found bool) {
	// The trailing separator makes the walk enter a state folder that is itself a link.
	_ = filepath.Walk(s.dir+string(filepath.Separator), func(_ string, other fs.FileInfo, _ error) error {
		if found = other != nil && os.SameFile(other, info); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
