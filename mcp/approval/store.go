package approval

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// store is the folder that holds one file for each request that waits or whose call is running.
type store string

// stage is the ending of a request's file.
type stage string

const (
	waiting stage = ".json"
	running stage = ".running"
)

func (s store) path(id int, at stage) string {
	return filepath.Join(string(s), strconv.Itoa(id)+string(at))
}

func (s store) save(request Request) error {
	data, err := json.Marshal(request)
	if err == nil {
		err = os.MkdirAll(string(s), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(request.ID, waiting), data, 0o600)
}

// markRunning returns only once the mark is on disk, so that no crash lets a request be approved twice.
func (s store) markRunning(id int) error {
	if os.Rename(s.path(id, waiting), s.path(id, running)) != nil {
		return s.remove(id, waiting) // A full disk may have no room for the new name.
	}
	atomicfile.SyncFolder(os.Open, string(s))
	return nil
}

// remove returns only once the removal is on disk.
func (s store) remove(id int, at stage) error {
	if err := os.Remove(s.path(id, at)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	atomicfile.SyncFolder(os.Open, string(s))
	return nil
}

// load drops a file that it cannot use. That loses nothing, since the caller can ask again.
func (s store) load() map[stage][]Request {
	requests := map[stage][]Request{}
	entries, _ := os.ReadDir(string(s)) // The folder is made with the first request.
	for _, entry := range entries {
		var request Request
		path := filepath.Join(string(s), entry.Name())
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &request)
		}
		at := stage(filepath.Ext(path))
		if err != nil || at != waiting && at != running || request.ID <= 0 || path != s.path(request.ID, at) {
			slog.Warn("dropping a damaged request for approval", "file", path)
			_ = os.Remove(path) // If it stays, the next start says so again.
			continue
		}
		requests[at] = append(requests[at], request)
	}
	return requests
}
