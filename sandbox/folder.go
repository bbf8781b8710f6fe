package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/settings"
	"github.com/mcsteward/mcsteward/sandbox/store"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
)

const propertiesFile = "server.properties"

// CheckFolder returns an error if the sandbox cannot run in dir with the land of
// terrainDir, or with generated land if that is empty. Above all it refuses a
// world that the sandbox did not make, which it would ruin. It changes nothing.
func CheckFolder(dir, terrainDir string) error {
	_, err := checkFolders(dir, terrainDir)
	return err
}

// ownWorld returns the folder in which a sandbox in dir saves.
func ownWorld(dir string) (string, error) {
	file, err := properties.LoadServer(dir)
	if err != nil {
		return "", err
	}
	world := worldFolder(dir, file.String("level-name", "world"))
	if store.Foreign(world) {
		return "", fmt.Errorf("%s is a world that the sandbox did not make; use an empty folder for the sandbox, with --dir", world)
	}
	return world, nil
}

// checkFolders is CheckFolder, and returns the terrain that it opened.
func checkFolders(dir, terrainDir string) (*terrain.World, error) {
	land, err := openTerrain(terrainDir)
	if err != nil {
		return nil, err
	}
	if err := checkOutside(land, dir, filepath.Join(dir, "logs")); err != nil {
		return nil, err
	}
	world, err := ownWorld(dir)
	if err != nil {
		return nil, err
	}
	if err := checkOutside(land, store.Folders(world)...); err != nil {
		return nil, err
	}
	level, err := store.ReadLevel(world)
	if err != nil || !level.Exists() {
		return land, err
	}
	// Saved changes and players' positions make sense only on the land that they came from.
	switch earlier := game.SavedTerrain(level); {
	case earlier == "" && land != nil:
		return nil, fmt.Errorf("%s was played on generated land; for this terrain, give an empty folder with --dir", world)
	case earlier != "" && (land == nil || land.Dir != earlier):
		return nil, fmt.Errorf("%s was played on the terrain of %s; give that with --terrain, or give an empty folder with --dir", world, earlier)
	}
	return land, nil
}

// checkOutside refuses folders that the sandbox writes in, if they lie in the terrain.
func checkOutside(land *terrain.World, folders ...string) error {
	for i := 0; land != nil && i < len(folders); i++ {
		if inside, err := land.Contains(folders[i]); err != nil {
			return err
		} else if inside {
			return fmt.Errorf("the sandbox would write in %s, which is part of the terrain; give an empty folder outside it with --dir", folders[i])
		}
	}
	return nil
}

func worldFolder(dir, levelName string) string {
	if filepath.IsAbs(levelName) {
		return levelName
	}
	return filepath.Join(dir, levelName)
}

// loadSettings reads server.properties, and writes it first if there is none.
func loadSettings(dir string) (settings.Settings, error) {
	path := filepath.Join(dir, propertiesFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := atomicfile.Write(path, []byte(settings.Template), 0o644); err != nil {
			return settings.Settings{}, err
		}
	}
	file, err := properties.Load(path)
	if err != nil {
		return settings.Settings{}, err
	}
	return settings.Read(file)
}

// codeOfConduct returns the text that players must accept, if the settings ask for one.
func (s *Server) codeOfConduct() string {
	if !s.game.Settings.CodeOfConduct {
		return ""
	}
	if s.dir != "" {
		if text, err := os.ReadFile(filepath.Join(s.dir, "codeofconduct", "en_us.txt")); err == nil && len(text) > 0 {
			return string(text)
		}
	}
	return "Be kind."
}

// process is the server as commands see it. They run under its lock.
type process struct{ *Server }

func (p process) Stop() { p.stop() }

func (p process) TickTimes() []time.Duration { return p.tickTimes[:] }

func (p process) SaveSetting(key, value string) {
	if p.dir == "" {
		return
	}
	if err := setProperty(filepath.Join(p.dir, propertiesFile), key, value); err != nil {
		p.log.Error("Failed to store properties to file: %v", err)
	}
}

func setProperty(path, key, value string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	lines := slices.DeleteFunc(strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), func(line string) bool {
		return strings.HasPrefix(line, key+"=")
	})
	return atomicfile.Write(path, []byte(strings.Join(append(lines, key+"="+value+"\n"), "\n")), info.Mode().Perm())
}
