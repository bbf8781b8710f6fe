package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const maxSnapshotBytes = 16 << 20

// A snapshot's file is named by its sequence number, its name, and the start of its record's SHA-256.
var snapshotPattern = &lazy.Regexp{Pattern: `^(\d{8,18})_([0-9A-Za-z][0-9A-Za-z.-]{0,99})_([0-9a-f]{32})\.json$`}

// About is what the maker of a snapshot says of it. The store does not interpret it.
type About struct {
	// Name is unique in the store: up to 100 letters, digits, dots and hyphens.
	Name string    `json:"name"`
	Time time.Time `json:"time"`
	// Elapsed is the time since the first snapshot, by a clock that never runs back or leaps.
	Elapsed time.Duration `json:"elapsed"`
	// Kind says why it was made, and Reason before what.
	Kind   string `json:"kind"`
	Reason string `json:"reason,omitempty"`
	Label  string `json:"label,omitempty"`
	// Server tells the server that made it from a copy of that server.
	Server string `json:"server,omitempty"`
	// Worlds are the folders that are worlds. The first is the main one.
	Worlds []World `json:"worlds"`
	// Linked are the folders that lay elsewhere, by their paths in the snapshot, with where they really were.
	Linked map[string]string `json:"linked,omitempty"`
	// BotLists holds the text of mcsteward's lists of its bots, by their files' names.
	BotLists map[string]string `json:"botLists,omitempty"`
	// LeftOut names what was not wanted, and Warnings say what was wanted and is missing or doubtful.
	LeftOut  []string `json:"leftOut,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Loss is set if much of a world was gone since the snapshot before, and says what.
	Loss string `json:"loss,omitempty"`
}

// World is a world folder in a snapshot.
type World struct {
	// Name is its path in the snapshot.
	Name string `json:"name"`
	// Outside is its absolute path, if the server's settings put it outside the server folder.
	Outside string `json:"outside,omitempty"`
	// Target is where it really was, if a link led there.
	Target string `json:"target,omitempty"`
	// Level is set if its level.dat could be read. Seed is a hash that tells one map from another, or empty.
	Level bool   `json:"level,omitempty"`
	Seed  string `json:"seed,omitempty"`
	// Ticks is how long it has been played.
	Ticks int64 `json:"ticks,omitempty"`
	Totals
}

// Totals count what lies in a folder.
type Totals struct {
	Files  int   `json:"files"`
	Bytes  int64 `json:"bytes"`
	Chunks int   `json:"chunks"`
}

// Snapshot is the record of one snapshot.
type Snapshot struct {
	Format int `json:"format"`
	// Sequence orders the snapshots, whatever the clock said.
	Sequence int64 `json:"sequence"`
	About
	Totals
	// Added is the bytes by which it made the store grow.
	Added int64 `json:"added"`
	// Root is the pages of the top folder.
	Root []ID `json:"root"`

	// Err is set if the record cannot be read. Only Name and Sequence are then known.
	Err error `json:"-"`

	file string
	// flawed is set if the file is damaged but one of its two copies of the record is whole.
	flawed bool
}

// Path returns the snapshot's file, from the store's folder.
func (s Snapshot) Path() string { return snapshotsDir + "/" + s.file }

// Snapshots returns all snapshots, oldest first.
func (s *Store) Snapshots() ([]Snapshot, error) {
	entries, err := readDir(s.files, snapshotsDir)
	if err != nil {
		return nil, err
	}
	var all []Snapshot
	for _, entry := range entries {
		if !snapshotPattern.MatchString(entry.Name()) {
			continue
		}
		data, err := s.readSnapshotFile(entry.Name())
		if errors.Is(err, fs.ErrNotExist) {
			continue // It has just been removed.
		}
		snapshot := parseSnapshot(entry.Name(), data)
		if snapshot.Err != nil && err != nil {
			snapshot.Err = err
		}
		all = append(all, snapshot)
	}
	sorting.Sort(all, func(a, b Snapshot) int {
		return cmp.Or(cmp.Compare(a.Sequence, b.Sequence), cmp.Compare(a.file, b.file))
	})
	return all, nil
}

func (s *Store) readSnapshotFile(name string) ([]byte, error) {
	file, err := s.files.Open(snapshotsDir + "/" + name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxSnapshotBytes))
}

// wholeRecord returns a copy of the record that matches the file's name, or nil.
func wholeRecord(file string, data []byte) []byte {
	sum := snapshotPattern.FindStringSubmatch(file)[3]
	for _, record := range [][]byte{data[:len(data)/2], data[len(data)/2:], data[:bytes.IndexByte(data, '\n')+1]} {
		if idOf(record).String()[:len(sum)] == sum {
			return record
		}
	}
	return nil
}

func parseSnapshot(file string, data []byte) Snapshot {
	var snapshot Snapshot
	record := wholeRecord(file, data)
	var version struct{ Format int }
	if json.Unmarshal(record, &version) == nil && version.Format > formatVersion {
		snapshot.Err = ErrNewerFormat
	} else if json.Unmarshal(record, &snapshot) != nil {
		snapshot = Snapshot{Err: damaged("%s/%s does not match its checksum", snapshotsDir, file)}
	}
	match := snapshotPattern.FindStringSubmatch(file)
	snapshot.Sequence, _ = strconv.ParseInt(match[1], 10, 64) // The pattern admits only numbers that fit.
	snapshot.Name, snapshot.file = match[2], file
	snapshot.flawed = snapshot.Err == nil && !bytes.Equal(data, bytes.Repeat(record, 2))
	return snapshot
}

// writeSnapshot stores the record twice in its file, since everything in the snapshot hangs on it.
func (s *Store) writeSnapshot(snapshot *Snapshot) error {
	record, err := json.Marshal(snapshot)
	if err != nil {
		return err
	}
	record = append(record, '\n')
	snapshot.file = fmt.Sprintf("%08d_%s_%.32s.json", snapshot.Sequence, snapshot.Name, idOf(record))
	if !snapshotPattern.MatchString(snapshot.file) || 2*len(record) > maxSnapshotBytes {
		return fmt.Errorf("%.100q cannot be the name of a snapshot, or its record is too long", snapshot.Name)
	}
	return atomicfile.Write(s.path(snapshot.Path()), bytes.Repeat(record, 2), 0o600)
}

// mendSnapshot writes a flawed file again as it was.
func (s *Store) mendSnapshot(snapshot Snapshot) error {
	data, err := s.readSnapshotFile(snapshot.file)
	if record := wholeRecord(snapshot.file, data); record != nil {
		return atomicfile.Write(s.path(snapshot.Path()), bytes.Repeat(record, 2), 0o600)
	}
	return err
}

// Remove forgets snapshots. Sweep then frees the space that only they took.
func (s *Store) Remove(ctx context.Context, snapshots ...Snapshot) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s.notePruned(snapshots)
	// No sweep may follow before the removal is sure to last.
	defer atomicfile.SyncFolder(os.Open, s.path(snapshotsDir))
	for _, snapshot := range snapshots {
		if snapshot.file == "" {
			return errors.New("that snapshot is not from this store")
		}
		if err := os.Remove(s.path(snapshot.Path())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// File is one of the files that make up a store.
type File struct {
	// Path is slash-separated, from the store's folder.
	Path string
	Size int64
	// Damaged is set for a file that is known to be damaged. It must not replace a copy elsewhere.
	Damaged bool
}

// Files returns what a copy of the store must hold, in the order in which to copy it: the
// marker, the packs, and then the snapshots, oldest first. Every snapshot's packs are among them.
func (s *Store) Files() ([]File, error) {
	snapshots, err := s.Snapshots()
	if err == nil {
		err = s.refresh()
	}
	if err != nil {
		return nil, err
	}
	var files []File
	if s.id != "" {
		files = append(files, File{Path: markerName(s.id)})
	}
	x := s.current()
	for _, p := range x.sortedPacks() {
		files = append(files, File{packPath(p.name), p.size, x.isDamaged(p)})
	}
	for _, snapshot := range snapshots {
		if info, err := fs.Stat(s.files, snapshot.Path()); err == nil {
			files = append(files, File{snapshot.Path(), info.Size(), snapshot.Err != nil || snapshot.flawed})
		}
	}
	return files, nil
}

// FS gives the files that Files names.
func (s *Store) FS() fs.FS { return s.files }
