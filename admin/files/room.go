package files

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

const (
	// maxOverdraft is what changes may take in all from the reserve, so that a
	// setting can still be mended on a disk that is nearly full.
	maxOverdraft = 16 << 20
	// blockBytes is the least that a file or a folder takes.
	blockBytes = 4 << 10
)

// claimRoom refuses to write data at t if that would take the free space that the world needs.
// An undo needs no claim, since the version that it drops is larger than what it writes.
func (s *Store) claimRoom(t *target, data []byte) error {
	// The present version is kept in base64, and each folder on the way may be new.
	needed := int64(len(data) + len(t.data)*4/3 + blockBytes*(2+strings.Count(t.place.Path, "/")))
	free, err := t.place.live.FreeSpace()
	if err != nil {
		return fmt.Errorf("%s was left as it is, since the disk's free space is unknown: %w", t.place.Given, err)
	}
	switch reserve := s.reserve(); {
	case free-needed >= reserve:
	case s.overdraft+needed <= maxOverdraft:
		s.overdraft += needed
	default:
		return fmt.Errorf("%s was not written: the disk has %s free, and %s is reserved for the world; the owner can free some space, or lower backups.reserveMiB",
			t.place.Given, humanize.IBytes(uint64(free)), humanize.IBytes(uint64(reserve)))
	}
	return nil
}
