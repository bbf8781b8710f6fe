package anvil

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// Level is what level.dat says of a world.
type Level struct {
	Name string
	// Version is the release that saved the world last, such as "1.21.4".
	Version     string
	DataVersion int
	Spawn       cube.Pos
	// SpawnDimension is empty if the file states no spawn.
	SpawnDimension string
	// Data is the file's main compound.
	Data nbt.Tag
}

// Level reads level.dat or, as the game does when that fails, level.dat_old.
// Without either, the error wraps fs.ErrNotExist.
func (w *World) Level() (Level, error) {
	level, err := w.readLevel("level.dat")
	if err != nil {
		if older, olderErr := w.readLevel("level.dat_old"); olderErr == nil {
			return older, nil
		}
	}
	return level, err
}

func (w *World) readLevel(name string) (Level, error) {
	// Opening a named pipe would wait for ever.
	if info, err := fs.Stat(w.FS, path.Join(w.Dir, name)); err == nil && !info.Mode().IsRegular() {
		return Level{}, fmt.Errorf("%s is not a regular file", name)
	}
	file, err := w.FS.Open(path.Join(w.Dir, name))
	if err != nil {
		return Level{}, err
	}
	defer file.Close()
	root, err := nbt.ReadGzip(file)
	if err != nil {
		return Level{}, fmt.Errorf("%s: %w", name, err)
	}
	data := root.Get("Data")
	if !data.Exists() {
		return Level{}, fmt.Errorf("%s has no Data", name)
	}
	level := Level{
		Name: data.Get("LevelName").Text(), Version: data.Get("Version", "Name").Text(),
		DataVersion: int(data.Get("DataVersion").Int()), Data: data,
	}
	spawn := data.Get("spawn", "pos") // from 1.21.9 on
	if !spawn.Exists() {
		spawn = nbt.List(data.Get("SpawnX"), data.Get("SpawnY"), data.Get("SpawnZ"))
	}
	if spawn.Len() == 3 {
		axis := func(i int) int { return int(int32(spawn.Index(i).Int())) }
		level.Spawn = cube.Pos{X: axis(0), Y: axis(1), Z: axis(2)}
		level.SpawnDimension = cmp.Or(gamedata.Bare(data.Get("spawn", "dimension").Text()), Overworld)
	}
	return level, nil
}
