package players

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/properties"
)

// GetIn is Get for a snapshot of the server folder, such as a backup. It asks the running server nothing.
func (d *Directory) GetIn(snapshot fs.FS, nameOrUUID string) (Player, error) {
	world, err := d.mainWorldIn(snapshot)
	if err != nil {
		return Player{}, err
	}
	r := &records{roster: loadRoster(snapshot), saves: saves{world: world}, savedNames: new(savedNames)}
	player, file, err := d.findPlayer(r, nil, nameOrUUID)
	if err != nil {
		return Player{}, err
	}
	return r.complete(player, file), nil
}

// mainWorldIn looks for the world that the snapshot's own server.properties names, and then for today's.
func (d *Directory) mainWorldIn(snapshot fs.FS) (fs.FS, error) {
	var names []string
	if data, err := readFile(snapshot, "server.properties"); err == nil {
		settings, _ := properties.Parse("server.properties", data) // A broken file names no world.
		names = append(names, path.Clean(settings.String("level-name", "world")))
	}
	found, err := worlds.Find(d.dir)
	if err == nil {
		names = append(names, found[0].Name)
	}
	for _, name := range names {
		if info, err := fs.Stat(snapshot, name); err == nil && info.IsDir() {
			return fs.Sub(snapshot, name)
		}
	}
	return nil, errors.Join(fmt.Errorf("the backup has no world called %s", strings.Join(names, " or ")), err)
}
