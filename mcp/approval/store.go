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

// store is the folder that holds one file for each waiting request.
type store string

func (s store) path(id int) string { return filepath.Join(string(s), strconv.Itoa(id)+".json") }

func (s store) save(request Request) error {
	data, err := json.Marshal(request)
	if err == nil {
		err = os.MkdirAll(string(s), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(request.ID), data, 0o600)
}

// remove returns only once the removal is on disk, so that no crash lets a request be approved twice.
func (s store) remove(id int) error {
	if err := os.Remove(s.path(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	atomicfile.SyncFolder(os.Open, string(s))
	return nil
}

// load drops a file that it cannot use. That loses nothing, since the caller can ask again.
func (s store) load() (requests []Request) {
	entries, _ := os.ReadDir(string(s)) // The folder is made with the first request.
	for _, entry := range entries {
		var request Request
		path := filepath.Join(string(s), entry.Name())
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &request)
		}
		if err != nil || path != s.path(request.ID) {
			slog.Warn("dropping a damaged request for approval", "file", path)
			_ = os.Remove(path) // If it stays, the next start says so again.
			continue
		}
		requests = append(requests, request)
	}
	return requests
}
