package players

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// layouts are where a world keeps its players, from 26.1 and before it.
var layouts = [...]struct{ data, stats string }{
	{"players/data", "players/stats"},
	{"playerdata", "stats"},
}

// saves is the player files of the main world. One goroutine owns and closes it.
type saves struct {
	// world is nil until the server has made one.
	world fs.FS
	// opened is the folder behind world, unless that is a snapshot's.
	opened *folder.Folder
}

// openSaves follows a link to the world, as the server does: owners keep worlds on other disks.
func openSaves(dir *folder.Folder) (saves, error) {
	found, err := worlds.Find(dir)
	if err != nil {
		return saves{}, err
	}
	world, err := folder.Open(found[0].Path)
	if errors.Is(err, fs.ErrNotExist) {
		return saves{}, nil
	} else if err != nil {
		return saves{}, err
	}
	return saves{world.FS(), world}, nil
}

func (s saves) close() {
	if s.opened != nil {
		s.opened.Close()
	}
}

// savedFile is one player's data file.
type savedFile struct {
	id    uuid.UUID
	name  string
	stats string
	saved time.Time
}

// find returns the player's file; the newer one, if an upgrade left two.
func (s saves) find(id uuid.UUID) (file savedFile, ok bool) {
	for _, layout := range layouts {
		if s.world == nil {
			break
		}
		name := path.Join(layout.data, id.String()+".dat")
		if info, err := fs.Stat(s.world, name); err == nil && (!ok || info.ModTime().After(file.saved)) {
			file, ok = savedFile{id, name, path.Join(layout.stats, id.String()+".json"), info.ModTime()}, true
		}
	}
	return file, ok
}

// all returns every player's file, the last saved first.
func (s saves) all() []savedFile {
	if s.world == nil {
		return nil
	}
	var files []savedFile
	for _, layout := range layouts {
		entries, _ := fs.ReadDir(s.world, layout.data) // A world has only one of the layouts.
		for _, entry := range entries {
			base, isData := strings.CutSuffix(entry.Name(), ".dat")
			id, err := uuid.Parse(base)
			if !isData || err != nil {
				continue
			}
			if info, err := entry.Info(); err == nil {
				files = append(files, savedFile{id: id, name: path.Join(layout.data, entry.Name()), saved: info.ModTime()})
			}
		}
	}
	sorting.Sort(files, func(a, b savedFile) int { return b.saved.Compare(a.saved) })
	seen := make(map[uuid.UUID]bool, len(files))
	return slices.DeleteFunc(files, func(file savedFile) bool {
		repeated := seen[file.id]
		seen[file.id] = true
		return repeated
	})
}

func (s saves) read(name string) (nbt.Tag, error) {
	file, err := s.world.Open(name)
	if err != nil {
		return nbt.Tag{}, err
	}
	defer file.Close()
	data, err := nbt.ReadGzip(file)
	if err != nil {
		return nbt.Tag{}, fmt.Errorf("%s is damaged: %w", name, err)
	}
	return data, nil
}

// Stats are the totals that the server last saved for a player.
type Stats struct {
	PlayTime time.Duration
	Deaths   int64
}

// stats returns nil if none were saved.
func (s saves) stats(id uuid.UUID) (*Stats, error) {
	var file struct {
		Stats map[string]map[string]float64 `json:"stats"`
	}
	var names []string
	if saved, ok := s.find(id); ok {
		names = append(names, saved.stats)
	}
	for _, layout := range layouts {
		names = append(names, path.Join(layout.stats, id.String()+".json"))
	}
	for _, name := range names {
		if s.world == nil || file.Stats != nil {
			break
		}
		if err := readJSON(s.world, name, &file); err != nil {
			return nil, err
		}
	}
	if file.Stats == nil {
		return nil, nil
	}
	custom := file.Stats["minecraft:custom"]
	// Before 1.17 the same count of ticks had a misleading name.
	ticks := max(custom["minecraft:play_time"], custom["minecraft:play_one_minute"])
	return &Stats{PlayTime: time.Duration(ticks) * tick, Deaths: int64(custom["minecraft:deaths"])}, nil
}

// savedNames remembers the names that Bukkit writes into player files, which
// outlast the user cache's month. It is safe for concurrent use.
type savedNames struct {
	mu    sync.Mutex
	names map[uuid.UUID]string
}

// of returns "" for a file without a name.
func (n *savedNames) of(s saves, file savedFile) string {
	n.mu.Lock()
	name, known := n.names[file.id]
	n.mu.Unlock()
	if known {
		return name
	}
	data, err := s.read(file.name)
	if err != nil {
		return ""
	}
	name = strings.Clone(data.Get("bukkit", "lastKnownName").Text())
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.names == nil {
		n.names = map[uuid.UUID]string{}
	}
	n.names[file.id] = name
	return name
}

// search returns the file that was last saved under name.
func (n *savedNames) search(s saves, name string) (Identity, bool) {
	// If this many files in a row have no name, the server is not one that writes any.
	const mostNameless = 50
	nameless := 0
	for _, file := range s.all() {
		saved := n.of(s, file)
		if strings.EqualFold(saved, name) {
			return Identity{Name: saved, UUID: file.id}, true
		}
		if nameless++; saved != "" {
			nameless = 0
		} else if nameless == mostNameless {
			break
		}
	}
	return Identity{}, false
}
