// Package files lists, reads, searches and changes the files of the server folder for a client,
// within its profile's rules and with secrets masked.
package files

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// Rules is what one profile may do with files. The zero value reads everything and makes safe writes.
//
// Allow and Deny hold globs relative to the server folder, in any letter case. "*" stays within one
// name and "**" crosses folders. A glob that matches a folder covers everything in it.
type Rules struct {
	// Allow limits the profile to these paths. Empty means every path.
	Allow []string
	// Deny hides these paths, whatever Allow says. A glob with no slash applies at every depth.
	Deny []string
	// UnsafeWrites opens the files and keys that give code execution or operator rights.
	UnsafeWrites bool
}

// Validate reports the first glob that is malformed or could match nothing.
func (r Rules) Validate() error {
	for _, glob := range slices.Concat(r.Allow, r.Deny) {
		tidy := tidyGlob(glob)
		switch {
		case strings.TrimSpace(glob) == "":
			return fmt.Errorf("a path glob is empty; write %q for every path", "**")
		case slices.Contains(strings.Split(tidy, "/"), ".."), path.IsAbs(tidy):
			return fmt.Errorf("path glob %q must be relative to the server folder, such as plugins/**", glob)
		case !doublestar.ValidatePattern(tidy):
			return fmt.Errorf("path glob %q has an unclosed [ or {", glob)
		}
	}
	return nil
}

func tidyGlob(glob string) string {
	tidy := path.Clean(folder.Fold(strings.ReplaceAll(strings.TrimSpace(glob), `\`, "/")))
	if tidy == "." {
		return "**"
	}
	return tidy
}

// covers reports whether glob matches name, which is folded, or a folder above it.
func covers(glob, name string) bool {
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

func (r Rules) denies(name string) bool {
	return slices.ContainsFunc(r.Deny, func(glob string) bool {
		if glob = tidyGlob(glob); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return name != "." && covers(glob, folder.Fold(name))
	})
}

// permits reports whether the profile may use the file called name.
func (r Rules) permits(name string) bool {
	allowed := slices.ContainsFunc(r.Allow, func(glob string) bool { return covers(tidyGlob(glob), folder.Fold(name)) })
	return (allowed || len(r.Allow) == 0) && !r.denies(name)
}

// Permits is for a file that is changed by other means, such as a restore.
func (r Rules) Permits(name string) bool { return r.permits(name) }

// permitsFolder reports whether the folder called name may hold a file that the profile may use.
func (r Rules) permitsFolder(name string) bool {
	onTheWay := name == "." || slices.ContainsFunc(r.Allow, func(glob string) bool {
		glob = tidyGlob(glob)
		for i, c := range glob {
			if c == '{' && strings.Contains(glob[i:i+max(0, strings.IndexByte(glob[i:], '}'))], "/") {
				return true // Alternatives that span folders cannot be cut at a slash.
			}
			if c == '/' && doublestar.MatchUnvalidated(glob[:i], folder.Fold(name)) {
				return true
			}
		}
		return false
	})
	return r.permits(name) || onTheWay && !r.denies(name)
}
