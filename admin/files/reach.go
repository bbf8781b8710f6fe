package files

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
)

// checkPath refuses a file that no profile may change, whatever the content. names are all that lead to it.
func (v View) checkPath(place *location, names []string) error {
	for _, name := range names {
		switch {
		case matches(name, "eula.txt"):
			return refuse("only the owner can accept the EULA, with mcsteward run --accept-eula")
		case isLog(name):
			return refuse("%s is a log, which no tool changes", name)
		case v.isWorldData(name) && v.store.serverRuns():
			return refuse("%s is world data, which the running server would overwrite; stop the server first", name)
		}
	}
	if place.Info != nil && place.Info.Mode()&0o222 == 0 {
		return refuse("%s is marked read-only", place.Given)
	}
	return nil
}

// classOfAll returns the strictest class among the names that lead to one file.
func (v View) classOfAll(names []string) class {
	if v.isReadByScript(names) {
		return class{unsafeOnly, names[0] + " is read by a start script"}
	}
	mods, _ := v.store.folder.ReadDir("mods") // Most servers have none.
	var strictest class
	for _, name := range names {
		if c := classOf(name, len(mods) > 0); c.protection > strictest.protection {
			strictest = c
		}
	}
	return strictest
}

func (v View) isWorldData(name string) bool {
	found, _ := worlds.Find(v.store.folder) // With a broken server.properties, level.dat still tells.
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		level, err := v.store.folder.Stat(dir + "/level.dat")
		if err == nil && !level.IsDir() || slices.ContainsFunc(found, func(w worlds.World) bool { return strings.EqualFold(w.Name, dir) }) {
			// The server only reads these.
			return !matches(name[len(dir)+1:], "datapacks", "serverconfig", "**/paper-world.yml")
		}
	}
	return false
}

// namesOf returns the names by which the server may reach a file: ops.json may be a link to shared/list.txt.
func (v View) namesOf(place *location) []string {
	names := []string{place.Given, place.Path}
	dirs := []string{".", "config", "plugins"}
	found, _ := worlds.Find(v.store.folder) // Without it, only links inside worlds are missed.
	for _, world := range found {
		dirs = append(dirs, world.Name, world.Name+"/datapacks")
	}
	for ; len(dirs) > 0; dirs = dirs[1:] {
		dir := dirs[0]
		entries, _ := v.store.folder.ReadDir(dir) // Not every server has these folders.
		for _, entry := range entries {
			if entry.IsDir() && (dir == "plugins" || dir == "config") {
				dirs = append(dirs, path.Join(dir, entry.Name()))
			}
			if entry.Type()&fs.ModeSymlink == 0 {
				continue
			}
			link, err := v.store.folder.Locate(path.Join(dir, entry.Name()))
			if err != nil {
				continue
			}
			link.Close()
			if rest, ok := strings.CutPrefix(folder.Fold(place.Path)+"/", folder.Fold(link.Path)+"/"); ok {
				names = append(names, path.Join(link.Given, rest))
			}
		}
	}
	return slices.Compact(names)
}

// scriptInput finds the files that a shell or Java takes as code or arguments.
var scriptInput = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:@|(?:^|[\s;])(?:source|\.)\s+|(?:\$\(|` + "`" + `)\s*(?:cat\s|<)\s*|[fF]ile=)["']?([^\s"');` + "`" + `]+)`)
})

func (v View) isReadByScript(names []string) bool {
	entries, _ := v.store.folder.ReadDir(".") // If the folder cannot be listed, the write fails too.
	for _, entry := range entries {
		if !isScript(entry.Name()) && entry.Name() != "user_jvm_args.txt" {
			continue
		}
		script, _ := v.store.folder.ReadFile(entry.Name(), 1<<20) // A script that cannot be read cannot start the server either.
		for _, match := range scriptInput().FindAllStringSubmatch(string(script), -1) {
			input := path.Base(strings.ReplaceAll(match[1], `\`, "/"))
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(path.Base(name), input) }) {
				return true
			}
		}
	}
	return false
}
