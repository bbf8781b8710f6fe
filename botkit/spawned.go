package botkit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// spawnedBot is an entry of the list that Config.SpawnedFile keeps.
type spawnedBot struct {
	Name string `json:"name"`
	// By is the caller who spawned it.
	By string `json:"by"`
	// SelectedBy are the callers whose default it is.
	SelectedBy []string `json:"selectedBy,omitempty"`
}

// memoryFile returns where a bot's memory is kept, or "". The name has been checked, so it is safe in a path.
func (f *Fleet) memoryFile(name string) string {
	if f.config.MemoryDir == "" {
		return ""
	}
	// The prefix keeps a bot called "nul" from naming a device of Windows.
	return filepath.Join(f.config.MemoryDir, "memory-"+strings.ToLower(name)+".json")
}

// Rejoin brings back the bots that were spawned before a restart, without waiting for them.
// spawner returns a caller's present rights, or false if it may no longer spawn bots.
func (f *Fleet) Rejoin(spawner func(name string) (Caller, bool)) error {
	f.listing.Lock()
	spawned, err := f.readSpawned()
	f.listing.Unlock()
	for _, listed := range spawned {
		caller, allowed := spawner(listed.By)
		if !allowed || caller.MayUseBot(listed.Name) != nil {
			f.listSpawned(listed.Name, nil)
			continue
		}
		if bot, made, failure := f.add(caller, listed.Name); failure != nil {
			err = errors.Join(err, fmt.Errorf("%.20q stays away: %w", listed.Name, failure))
		} else if made {
			bot.unclaimed.Store(true)
			f.mu.Lock()
			for _, caller := range listed.SelectedBy {
				f.selected[caller] = cmp.Or(f.selected[caller], bot)
			}
			f.mu.Unlock()
		}
	}
	return err
}

func (f *Fleet) readSpawned() (spawned []spawnedBot, err error) {
	if f.config.SpawnedFile == "" {
		return nil, nil
	}
	data, err := os.ReadFile(f.config.SpawnedFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if text, _ := textfile.Decode(data); err == nil {
		err = json.Unmarshal([]byte(text), &spawned)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.config.SpawnedFile, err)
	}
	return spawned, nil
}

// listSpawned records who spawned a bot, or with nil that it is gone.
func (f *Fleet) listSpawned(name string, by *Caller) {
	f.saveSpawned(func(spawned []spawnedBot) []spawnedBot {
		isNamed := func(listed spawnedBot) bool { return strings.EqualFold(listed.Name, name) }
		if by == nil {
			return slices.DeleteFunc(spawned, isNamed)
		}
		if at := slices.IndexFunc(spawned, isNamed); at >= 0 {
			spawned[at].By = by.Name
			return spawned
		}
		return append(spawned, spawnedBot{Name: name, By: by.Name})
	})
}

// listSelected records which bot a caller has selected.
func (f *Fleet) listSelected(name string, by Caller) {
	f.saveSpawned(func(spawned []spawnedBot) []spawnedBot {
		for i := range spawned {
			listed := &spawned[i]
			listed.SelectedBy = slices.DeleteFunc(listed.SelectedBy, func(caller string) bool { return caller == by.Name })
			if strings.EqualFold(listed.Name, name) {
				listed.SelectedBy = append(listed.SelectedBy, by.Name)
			}
		}
		return spawned
	})
}

func (f *Fleet) saveSpawned(edit func([]spawnedBot) []spawnedBot) {
	if f.config.SpawnedFile == "" {
		return
	}
	f.listing.Lock()
	defer f.listing.Unlock()
	spawned, err := f.readSpawned()
	if err == nil {
		data, _ := json.Marshal(edit(spawned)) // Strings cannot fail.
		err = errors.Join(os.MkdirAll(filepath.Dir(f.config.SpawnedFile), 0o700), atomicfile.Write(f.config.SpawnedFile, data, 0o600))
	}
	if err != nil {
		slog.Warn("the list of bots that come back after a restart is out of date", "error", err)
	}
}
