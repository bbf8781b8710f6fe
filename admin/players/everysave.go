package players

import (
	"io/fs"
	"time"

	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// Save is one player's data file.
type Save struct {
	Identity
	// Path is from the world's folder.
	Path  string
	Saved time.Time
	from  saves
}

// SavesIn lists the players of a main world, the last saved first. Their names come from the lists in server.
func SavesIn(world, server fs.FS) (all []Save) {
	from, known := saves{world: world}, loadRoster(server)
	for _, file := range from.all() {
		who := Identity{UUID: file.id}
		for _, list := range []list{known.bans, known.operators, known.whitelist, known.cache} {
			if entry, ok := list.find(who); ok {
				who.Name = entry.Name
			}
		}
		all = append(all, Save{who, file.name, file.saved, from})
	}
	return all
}

// Read returns the file's content. If no list had the player's name, it takes the one that Bukkit saves.
func (s *Save) Read() (nbt.Tag, error) {
	data, err := s.from.read(s.Path)
	if s.Name == "" {
		s.Name = data.Get("bukkit", "lastKnownName").Text()
	}
	return data, err
}
