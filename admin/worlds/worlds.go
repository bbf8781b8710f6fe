// Package worlds finds the folders in which a server keeps its worlds.
package worlds

import (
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

// Find returns the server's worlds. The first is the one that server.properties names, even if it does not
// exist yet. The rest are its Bukkit dimensions and every other folder with a level.dat, as plugins add them.
func Find(server *folder.Folder) ([]World, error) {
	settings, err := properties.LoadServer(server.Dir())
	if err != nil {
		return nil, err
	}
	level := settings.String("level-name", "world")
	container := findContainer(server, level)
	main := resolve(container, level)
	paths := []string{main}
	for _, dimension := range []string{main + "_nether", main + "_the_end"} {
		if isFolder(dimension) {
			paths = append(paths, dimension)
		}
	}
	entries, _ := os.ReadDir(container) // A container that is not there yet holds no worlds.
	for _, entry := range entries {
		path := filepath.Join(container, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && !slices.Contains(paths, path) && hasLevel(path) {
			paths = append(paths, path)
		}
	}
	return describe(server.Dir(), paths)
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
	return findContainer(server, settings.String("level-name", "world"))
}

// PathOf returns where the world called name belongs, even if it is not there.
func PathOf(server *folder.Folder, name string) string {
	container := Container(server)
	if inside, err := filepath.Rel(server.Dir(), container); err == nil && filepath.IsLocal(inside) {
		return filepath.Join(server.Dir(), name)
	}
	return filepath.Join(container, name)
}

// findContainer returns the folder that holds the worlds: the one in bukkit.yml, or else
// the server folder, or else one of those that people pass to --universe.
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
	return server.Dir()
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

func hasLevel(path string) bool {
	return slices.ContainsFunc([]string{"level.dat", "level.dat_old"}, func(name string) bool {
		info, err := os.Stat(filepath.Join(path, name))
		return err == nil && !info.IsDir() // A client can make a folder of any name.
	})
}
