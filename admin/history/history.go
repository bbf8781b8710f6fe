// Package history keeps a server's figures by the minute, and what happened to it, for 30 days in bounded space.
package history

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// Kept is how far back the history goes.
	Kept = 30 * 24 * time.Hour
	// The file of minutes is a ring: each minute has its place, and overwrites the one of 30 days before.
	// A record is the minute since 1970, a float32 for each figure, and a CRC-32 of those, all little-endian.
	minutesFile = "minutes"
	slots       = int64(Kept / time.Minute)
	recordBytes = 4 + 4*int64(figureCount) + 4
	// The file of incidents has a JSON object a line. Past maxIncidentBytes, it is cut to half of that.
	incidentsFile    = "incidents.jsonl"
	maxIncidentBytes = 2 << 20
)

// Figure is one of the things that are measured.
type Figure int

// The figures, in the order in which they are stored.
const (
	// Tick is the mean time of a tick, in milliseconds.
	Tick Figure = iota
	// Players is the most that were online.
	Players
	// Heap is the least that was in use, in bytes, which is near what collections leave.
	Heap
	// HeapLimit is in bytes.
	HeapLimit
	// CPU is in cores.
	CPU
	// DiskFree is in bytes.
	DiskFree
	figureCount
)

// Minute holds the figures of the minute that begins at Time.
type Minute struct {
	Time time.Time
	// values are NaN where nothing was measured.
	values [figureCount]float32
}

// NewMinute returns the minute that holds at, with nothing measured.
func NewMinute(at time.Time) Minute {
	minute := Minute{Time: at.Truncate(time.Minute)}
	for i := range minute.values {
		minute.values[i] = float32(math.NaN())
	}
	return minute
}

// Set stores a figure.
func (m *Minute) Set(figure Figure, value float64) { m.values[figure] = float32(value) }

// Get reports false for a figure that was not measured.
func (m Minute) Get(figure Figure) (float64, bool) {
	value := float64(m.values[figure])
	return value, !math.IsNaN(value)
}

// MarshalJSON gives the time, and the figures in their order, with null for those not measured.
func (m Minute) MarshalJSON() ([]byte, error) {
	var figures [figureCount]*float32
	for figure := range figureCount {
		if _, ok := m.Get(figure); ok {
			figures[figure] = &m.values[figure]
		}
	}
	return json.Marshal(struct {
		Time    time.Time
		Figures [figureCount]*float32
	}{m.Time, figures})
}

// Kind is a kind of incident.
type Kind string

// The kinds of incident.
const (
	Start        Kind = "start"
	Stop         Kind = "stop"
	Crash        Kind = "crash"
	Backup       Kind = "backup"
	FailedBackup Kind = "failed backup"
	Spike        Kind = "lag spike"
	Freeze       Kind = "freeze"
)

// Incident is something that happened.
type Incident struct {
	Time time.Time `json:"time"`
	Kind Kind      `json:"kind"`
	// Text is one or more sentences.
	Text string `json:"text"`
	// Cause is what a spike's or a freeze's samples showed.
	Cause profile.Cause `json:"cause,omitzero"`
}

// Store is the history in one folder. It is safe for concurrent use.
type Store struct {
	// Dir is made when first needed.
	Dir string
	mu  sync.Mutex
}

func (s *Store) open(name string, flags int) (*os.File, error) {
	// Its parent is not made, so that a server folder that was moved away does not come back.
	if err := os.Mkdir(s.Dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.OpenFile(filepath.Join(s.Dir, name), os.O_CREATE|flags, 0o600)
}

func (s *Store) read(name string) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(s.Dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Put stores a minute, in place of any that was stored for that time.
func (s *Store) Put(minute Minute) error {
	number := uint32(minute.Time.Unix() / 60)
	record := binary.LittleEndian.AppendUint32(nil, number)
	for _, value := range minute.values {
		record = binary.LittleEndian.AppendUint32(record, math.Float32bits(value))
	}
	record = binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record))
	s.mu.Lock()
	defer s.mu.Unlock()
	file, err := s.open(minutesFile, os.O_WRONLY)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(record, int64(number)%slots*recordBytes)
	return errors.Join(err, file.Close())
}

// Minutes returns those that overlap the period, oldest first. A damaged one is left out.
func (s *Store) Minutes(from, to time.Time) (minutes []Minute, err error) {
	s.mu.Lock()
	data, err := s.read(minutesFile)
	s.mu.Unlock()
	for record := range slices.Chunk(data, int(recordBytes)) {
		const checked = recordBytes - 4
		if len(record) < int(recordBytes) || crc32.ChecksumIEEE(record[:checked]) != binary.LittleEndian.Uint32(record[checked:]) {
			continue
		}
		minute := Minute{Time: time.Unix(int64(binary.LittleEndian.Uint32(record))*60, 0)}
		for i := range minute.values {
			minute.values[i] = math.Float32frombits(binary.LittleEndian.Uint32(record[4+4*i:]))
		}
		if minute.Time.Add(time.Minute).After(from) && !minute.Time.After(to) {
			minutes = append(minutes, minute)
		}
	}
	sorting.Sort(minutes, func(a, b Minute) int { return a.Time.Compare(b.Time) })
	return minutes, err
}

// Add stores an incident.
func (s *Store) Add(incident Incident) error {
	line, err := json.Marshal(incident)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	file, err := s.open(incidentsFile, os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return err
	}
	// The line break comes first, so that a line which a full disk cut short spoils no other.
	_, err = file.Write(append([]byte("\n"), line...))
	info, statErr := file.Stat()
	if err = errors.Join(err, statErr, file.Close()); err != nil || info.Size() <= maxIncidentBytes {
		return err
	}
	return s.trim(incident.Time.Add(-Kept))
}

// trim drops the oldest spikes before anything else, since a server that lags all day has so many. It needs the lock.
func (s *Store) trim(oldest time.Time) error {
	data, err := s.read(incidentsFile)
	if err != nil {
		return err
	}
	lines, size := bytes.Split(data, []byte("\n")), len(data)
	for _, spikesOnly := range []bool{true, false} {
		lines = slices.DeleteFunc(lines, func(line []byte) bool {
			var incident Incident
			drop := json.Unmarshal(line, &incident) != nil || incident.Time.Before(oldest) ||
				size > maxIncidentBytes/2 && (incident.Kind == Spike || !spikesOnly)
			if drop {
				size -= len(line) + 1
			}
			return drop
		})
	}
	return atomicfile.Write(filepath.Join(s.Dir, incidentsFile), bytes.Join(lines, []byte("\n")), 0o600)
}

// Incidents returns those of the period, oldest first. A damaged one is left out.
func (s *Store) Incidents(from, to time.Time) (incidents []Incident, err error) {
	s.mu.Lock()
	data, err := s.read(incidentsFile)
	s.mu.Unlock()
	for line := range bytes.Lines(data) {
		var incident Incident
		if json.Unmarshal(line, &incident) == nil && !incident.Time.Before(from) && !incident.Time.After(to) {
			incidents = append(incidents, incident)
		}
	}
	sorting.Stable(incidents, func(a, b Incident) int { return a.Time.Compare(b.Time) })
	return incidents, err
}
