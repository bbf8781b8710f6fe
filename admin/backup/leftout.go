package backup

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/mcsteward/mcsteward/admin/backup/sqlitecopy"
	"github.com/mcsteward/mcsteward/admin/folder"
)

// notWanted is what a snapshot leaves out by default. The globs are in lower case, from the server folder.
var notWanted = []struct {
	why   string
	globs []string
}{
	{"logs", []string{"logs", "crash-reports", "debug", "*.log", "*.hprof"}},
	{"caches", []string{"cache", ".cache", ".fabric", ".mixin.out", "plugins/.paper-remapped", "plugins/spark/tmp*"}},
	{"can be downloaded again", []string{"libraries", "versions"}},
	{"map tiles", []string{"{plugins/,config/,}{dynmap,squaremap,pl3xmap}/web/tiles", "{plugins/,}dynmap/dynmap.db*", "{plugins/,}bluemap/web/maps"}},
	{"other backups", []string{"{backup,backups,simplebackups}/**/*.{zip,tar,tgz,gz,xz,zst,7z}"}},
}

// byOwner is the reason for leaving out what the settings exclude.
const byOwner = "backups.exclude"

// signsOfInstaller mark a server that an installer put together. It cannot fetch its libraries again, and does not start without them.
var signsOfInstaller = []string{
	"libraries/net/minecraftforge/forge", "libraries/net/neoforged/neoforge", "libraries/net/neoforged/forge",
	"fabric-server-launch.jar", "quilt-server-launch.jar",
}

func tidyGlob(glob string) string {
	glob = folder.Fold(strings.ReplaceAll(strings.TrimSpace(glob), `\`, "/"))
	// As in .gitignore, a bare name applies at every depth.
	if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		glob = "**/" + glob
	}
	return path.Clean(glob)
}

func validateGlobs(globs []string) error {
	for _, glob := range globs {
		bare := strings.TrimPrefix(strings.TrimSpace(glob), "!")
		switch tidy := tidyGlob(bare); {
		case bare == "" || path.IsAbs(tidy) || slices.Contains(strings.Split(bare, "/"), ".."):
			return fmt.Errorf("exclude has %q; write a path from the server folder, such as plugins/Foo/cache", glob)
		case !doublestar.ValidatePattern(tidy):
			return fmt.Errorf("exclude has %q, with an unclosed [ or {", glob)
		}
	}
	return nil
}

// A filter says what a snapshot leaves out.
type filter struct {
	excluded, included []string
	// backupDir has its links resolved.
	backupDir      string
	needsLibraries bool
}

func (m *Manager) filterOf(config Config) filter {
	f := filter{backupDir: resolveLinks(m.libraryOf(config).dir)}
	f.needsLibraries = slices.ContainsFunc(signsOfInstaller, func(name string) bool { return exists(filepath.Join(m.folder.Dir(), name)) })
	for _, glob := range config.Exclude {
		if wanted, ok := strings.CutPrefix(strings.TrimSpace(glob), "!"); ok {
			f.included = append(f.included, tidyGlob(wanted))
		} else {
			f.excluded = append(f.excluded, tidyGlob(glob))
		}
	}
	return f
}

// whyLeftOut returns "" for what is wanted. name is its path in a snapshot, and place that on disk. No default applies in a world.
func (f filter) whyLeftOut(name, place string, inWorld bool) string {
	// A database and its log go together. Apart, the one lacks its latest commits, and the other corrupts a restored copy.
	for _, suffix := range sqlitecopy.Suffixes {
		if database, ok := strings.CutSuffix(name, suffix); ok && sqlitecopy.IsDatabase(strings.TrimSuffix(place, suffix)) {
			name = database
			break
		}
	}
	folded := folder.Fold(name)
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, folded) }
	switch {
	case place == f.backupDir:
		return "the backups"
	case slices.ContainsFunc(f.included, matches):
		return ""
	case slices.ContainsFunc(f.excluded, matches):
		return byOwner
	case inWorld, f.needsLibraries && folded == "libraries":
		return ""
	}
	for _, group := range notWanted {
		if slices.ContainsFunc(group.globs, matches) {
			return group.why
		}
	}
	return ""
}
