package schedule

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// record is an entry with its past. Scheduler.mu guards it.
type record struct {
	Entry
	// Profile and Fingerprint identify the token that set it. They are empty for an entry in config.yml.
	Profile     string `json:"profile,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	// Handled is the moment up to which every run has been made or missed.
	Handled time.Time `json:"handled"`
	Last    *Run      `json:"last,omitempty"`
	// Failing keeps an entry that fails at each run from being reported each time.
	Failing bool `json:"failing,omitempty"`

	times times
	// cancel is set while a run is under way.
	cancel context.CancelFunc
}

// load returns the stored records. A damaged file is set aside, so that the next save does not overwrite it.
func load(path string) (records []*record) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = json.Unmarshal(data, &records)
	}
	for _, r := range records {
		if err == nil && r == nil {
			err = errors.New("it has an empty entry")
		} else if err == nil {
			err = r.Validate()
		}
	}
	if err != nil {
		aside := path + ".damaged"
		slog.Error("the entries that tools have scheduled cannot be read, and will not run", "keptAs", aside, "cause", errors.Join(err, os.Rename(path, aside)))
		return nil
	}
	return records
}

func save(path string, records []*record) error {
	data, err := json.Marshal(records)
	if err == nil {
		err = atomicfile.Write(path, data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("the schedule could not be saved: %w", err)
	}
	return nil
}
