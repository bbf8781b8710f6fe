// Package worlds finds the folders in which a server keeps its worlds.
package worlds

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// World is one world folder.
type World struct {
	// Name is the slash-separated path from the server folder or, for a world outside it, the folder's own name.
	Name string
	// Path is absolute. It may be a link.
	Path string
}

// Find returns the server's worlds. The first is the one that the server loads, even if it does not exist yet. The rest
// are its Bukkit dimensions and every other folder with a level.dat, beside it or one folder down, as plugins add them.
func Find(server *folder.Folder) ([]World, error) {
	settings, err := properties.LoadServer(server.Dir())
	if err != nil {
		return nil, err
	}
	container, level := locate(server, settings.String("level-name", "world"))
	main := resolve(container, level)
	paths := []string{main}
	for _, dimension := range []string{main + "_nether", main + "_the_end"} {
		// A link whose disk is gone is still one of the worlds.
		if info, err := os.Lstat(dimension); err == nil && !info.Mode().IsRegular() {
			paths = append(paths, dimension)
		}
	}
	return describe(server.Dir(), appendWorldsIn(paths, container, 2))
}

func appendWorldsIn(paths []string, dir string, depth int) []string {
	entries, _ := os.ReadDir(dir) // A container that is not there yet holds no worlds.
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		switch {
		case entry.Type().IsRegular() || strings.HasPrefix(name, ".") || IsAddOnFolder(name) || slices.Contains(paths, path):
		case HasLevel(path):
			paths = append(paths, path)
		case depth > 1 && mayHoldWorlds(name) && !exists(filepath.Join(path, "server.properties")):
			paths = appendWorldsIn(paths, path, depth-1)
		}
	}
	return paths
}

// IsAddOnFolder reports whether name is a folder of the server's own code or settings, which is never taken for a world.
func IsAddOnFolder(name string) bool {
	return slices.Contains([]string{"plugins", "mods", "config", "defaultconfigs", "libraries"}, folder.Fold(name))
}

// mayHoldWorlds passes over the folders that hold many files, or copies of worlds.
func mayHoldWorlds(name string) bool {
	name = folder.Fold(name)
	return !IsAddOnFolder(name) && !strings.HasPrefix(name, ".") && !strings.Contains(name, "backup") &&
		!slices.Contains([]string{"logs", "crash-reports", "cache", "versions"}, name)
}

func describe(dir string, paths []string) ([]World, error) {
	found := make([]World, len(paths))
	for i, path := range paths {
		if back, err := filepath.Rel(path, dir); err == nil && filepath.IsLocal(back) {
			return nil, fmt.Errorf("the world folder %s holds the server folder; give level-name a folder of its own", path)
		}
		name, err := filepath.Rel(dir, path)
		if err != nil || !filepath.IsLocal(name) {
			name = filepath.Base(path)
		}
		found[i] = World{Name: filepath.ToSlash(name), Path: path}
	}
	return found, nil
}

// Container returns the folder that holds the worlds.
func Container(server *folder.Folder) string {
	settings, _ := properties.LoadServer(server.Dir()) // Find reports the error.
	container, _ := locate(server, settings.String("level-name", "world"))
	return container
}

// PathOf returns where the world called name belongs, even if it is not there.
func PathOf(server *folder.Folder, name string) string {
	container := Container(server)
	if inside, err := filepath.Rel(server.Dir(), container); err == nil && filepath.IsLocal(inside) {
		return filepath.Join(server.Dir(), name)
	}
	return filepath.Join(container, name)
}

// locate returns the folder that holds the worlds, and the main world's name. The command line outranks the settings.
func locate(server *folder.Folder, levelName string) (container, level string) {
	flags := loadFlags(server)
	if level = cmp.Or(flags.World, levelName); flags.Universe != "" {
		return resolve(server.Dir(), flags.Universe), level
	}
	return findContainer(server, level), level
}

// findContainer returns the folder in bukkit.yml, or else the server folder, or else one that may have been passed to --universe.
func findContainer(server *folder.Folder, level string) string {
	var bukkit struct {
		Settings struct {
			Container string `yaml:"world-container"`
		} `yaml:"settings"`
	}
	if data, err := server.ReadFile("bukkit.yml", 1<<20); err == nil {
		text, _ := textfile.Decode(data)
		if yaml.Unmarshal([]byte(text), &bukkit) == nil && bukkit.Settings.Container != "" {
			// Another kind of server ignores a bukkit.yml that was left behind.
			if container := resolve(server.Dir(), bukkit.Settings.Container); isFolder(container) {
				return container
			}
		}
	}
	for _, name := range []string{".", "worlds", "universe"} {
		if container := resolve(server.Dir(), name); isFolder(resolve(container, level)) {
			return container
		}
	}
	entries, _ := os.ReadDir(server.Dir()) // Then it holds no worlds.
	for _, entry := range entries {
		// Once the command line is known, a folder such as "old" must not pass for a deleted world's home.
		container := resolve(server.Dir(), entry.Name())
		if !entry.Type().IsRegular() && mayHoldWorlds(entry.Name()) && HasLevel(resolve(container, level)) &&
			!exists(flagsPath(server)) && !exists(resolve(server.Dir(), level)) && !exists(filepath.Join(container, "server.properties")) {
			return container
		}
	}
	return server.Dir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// HasLevel reports whether the folder at path has a level.dat, or the copy that the game keeps of it.
func HasLevel(path string) bool {
	return slices.ContainsFunc([]string{"level.dat", "level.dat_old"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(path, name))
		return err == nil && !info.IsDir() // A client can make a folder of any name.
	})
}
