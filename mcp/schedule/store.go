package schedule

import (
	"bytes"
	"cmp"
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

// load returns the stored records that are sound. A damaged file is set aside, so that the next save does not overwrite it.
func load(path string) (records []*record) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		records, err = parseRecords(data)
	}
	if err != nil {
		aside := path + ".damaged"
		if err = errors.Join(err, os.Rename(path, aside)); len(records) > 0 {
			err = errors.Join(err, save(path, records))
		}
		slog.Error("entries that tools have scheduled cannot be read, and will not run", "stillRunning", len(records), "keptAs", aside, "cause", err)
	}
	return records
}

// parseRecords returns the sound records even with an error, which is that of the first damage.
func parseRecords(data []byte) (records []*record, damage error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if first, err := decoder.Token(); err != nil || first != nil && first != json.Delim('[') {
		return nil, errors.New("it is no list of entries")
	} else if first == nil {
		return nil, nil // An empty schedule is stored as null.
	}
	for decoder.More() {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return records, cmp.Or(damage, err)
		}
		r := &record{}
		if err := cmp.Or(json.Unmarshal(text, r), r.Validate()); err != nil {
			damage = cmp.Or(damage, fmt.Errorf("the entry %.40q: %w", r.Name, err))
		} else {
			records = append(records, r)
		}
	}
	_, err := decoder.Token()
	return records, cmp.Or(damage, err)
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
