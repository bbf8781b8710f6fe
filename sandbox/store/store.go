// Package store keeps the sandbox's world folder. level.dat and the player files
// follow the game's layout for the release. Terrain comes from the seed or
// from a real world; either the changes to it are saved, or region files.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// Brand is the server brand that marks a level.dat as the sandbox's.
const Brand = "mcsteward-sandbox"

// LevelFile is the name of the world's main file.
const LevelFile = "level.dat"

// firstNestedProtocol is that of 26.1, which moved players and dimensions into folders of their own.
const firstNestedProtocol = 775

// ErrLocked means that another server is running on the world.
var ErrLocked = errors.New("already locked (possibly by other Minecraft instance?)")

// Store is a world folder, or a world in memory. Its owner serialises access.
type Store struct {
	dir    string
	nested bool
	lock   *os.File
	// memory replaces the folder when dir is empty.
	memory map[string]nbt.Tag
}

// InMemory returns a store that touches no disk.
func InMemory() *Store { return &Store{memory: map[string]nbt.Tag{}} }

// Open creates the folder if need be and takes its session.lock.
func Open(dir string, protocol int) (*Store, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "session.lock")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	if _, err = file.WriteString("☃"); err == nil && lock(file) != nil {
		err = fmt.Errorf("%s: %w", path, ErrLocked)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &Store{dir: dir, nested: protocol >= firstNestedProtocol, lock: file}, nil
}

// Close gives up the lock.
func (s *Store) Close() {
	if s.lock != nil {
		s.lock.Close()
	}
}

// ReadLevel returns the level.dat in dir, or the zero Tag, without taking the lock.
func ReadLevel(dir string) (nbt.Tag, error) { return (&Store{dir: dir}).Read(LevelFile) }

// Folders lists the folders that a store in dir may write in, in either layout.
func Folders(dir string) []string {
	folders := []string{dir}
	for _, s := range []Store{{}, {nested: true}} {
		for _, file := range []string{s.ChangesFile("overworld"), s.ChangesFile("the_nether"), s.PlayerFile(uuid.Nil), s.statsFile(uuid.Nil)} {
			folders = append(folders, filepath.Dir(filepath.Join(dir, file)))
		}
	}
	return folders
}

// Foreign reports whether dir holds a world that another server has made or run.
func Foreign(dir string) bool {
	level, err := ReadLevel(dir)
	if err != nil {
		return true
	}
	if level.Exists() {
		return !level.Get("Data", "ServerBrands").Equal(nbt.List(nbt.String(Brand)))
	}
	// A real world that has lost its level.dat still has chunks, or the previous copy.
	for _, pattern := range []string{"level.dat_old", "region/*.mca", "dimensions/*/*/region/*.mca"} {
		if found, _ := fs.Glob(os.DirFS(dir), pattern); len(found) > 0 {
			return true
		}
	}
	return false
}

// PlayerFile returns the name of a player's data.
func (s *Store) PlayerFile(id uuid.UUID) string {
	if s.nested {
		return "players/data/" + id.String() + ".dat"
	}
	return "playerdata/" + id.String() + ".dat"
}

func (s *Store) statsFile(id uuid.UUID) string {
	if s.nested {
		return "players/stats/" + id.String() + ".json"
	}
	return "stats/" + id.String() + ".json"
}

// ChangesFile returns the name of the file that holds a dimension's changed blocks.
func (s *Store) ChangesFile(dimension string) string {
	const name = "region/sandbox-changes.dat"
	switch {
	case s.nested:
		return "dimensions/minecraft/" + dimension + "/" + name
	case dimension == "the_nether":
		return "DIM-1/" + name
	}
	return name
}

// RegionFolder returns the path of a dimension's region files. The store must be a folder.
func (s *Store) RegionFolder(dimension string) string {
	return filepath.Dir(filepath.Join(s.dir, s.ChangesFile(dimension)))
}

// Read returns a file's content, or the zero Tag if there is no such file.
func (s *Store) Read(name string) (nbt.Tag, error) {
	if s.dir == "" {
		return s.memory[name], nil
	}
	file, err := os.Open(filepath.Join(s.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nbt.Tag{}, nil
	}
	if err != nil {
		return nbt.Tag{}, err
	}
	defer file.Close()
	tag, err := nbt.ReadGzip(file)
	if err != nil {
		return nbt.Tag{}, fmt.Errorf("%s: %w", file.Name(), err)
	}
	return tag, nil
}

// Write replaces a file.
func (s *Store) Write(name string, tag nbt.Tag) error {
	if s.dir == "" {
		s.memory[name] = tag
		return nil
	}
	var packed bytes.Buffer
	if err := nbt.WriteGzip(&packed, tag); err != nil {
		return err
	}
	return s.writeFile(name, packed.Bytes())
}

// WriteStats records how many ticks a player has played and how often they have died.
func (s *Store) WriteStats(id uuid.UUID, dataVersion int, playTicks, deaths int64) error {
	if s.dir == "" {
		return nil
	}
	const layout = `{"stats":{"minecraft:custom":{"minecraft:play_time":%d,"minecraft:deaths":%d}},"DataVersion":%d}`
	return s.writeFile(s.statsFile(id), fmt.Appendf(nil, layout, playTicks, deaths, dataVersion))
}

func (s *Store) writeFile(name string, content []byte) error {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o644)
}
