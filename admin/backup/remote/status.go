package remote

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/internal/duration"
)

// Status is how the remote stands. It holds no secret.
type Status struct {
	// URL is empty if there is no remote.
	URL string
	// Synced is from the last try that went through, and LastWhole is when that was.
	Synced
	LastWhole time.Time
	// Uploading is set during a try. Done and Total are then its bytes.
	Uploading   bool
	Done, Total int64
	// Failure is why the last try failed, and FailingSince when the first in a row did.
	Failure      string
	FailingSince time.Time
	// Lagging is set once a try has taken hours.
	Lagging bool
	// KeyUnsaved is set until the owner has asked for the key.
	KeyUnsaved bool
}

// Trouble says why new backups are not safe from the loss of this machine, as a sentence. It is empty if they are.
func (s Status) Trouble() string {
	switch {
	case s.Failure != "":
		end := "."
		if strings.Contains(s.Failure, "\n") {
			end = "\n" // Its last line is one to copy.
		}
		return fmt.Sprintf("Uploads to %s fail (first %s): %s%s", s.URL, duration.Ago(s.FailingSince), s.Failure, end)
	case s.Lagging:
		return fmt.Sprintf("The upload to %s lags: after more than %s, %s.", s.URL, duration.Text(lagLimit), s.progress())
	}
	return ""
}

func (s Status) progress() string {
	return fmt.Sprintf("%s of %s are up", humanize.IBytes(uint64(s.Done)), humanize.IBytes(uint64(s.Total)))
}

// Facts are sentences on all that Trouble does not say. There are none without a remote.
func (s Status) Facts() (facts []string) {
	switch {
	case s.URL == "":
		return nil
	case s.Trouble() != "" && s.Newest != "":
		facts = append(facts, fmt.Sprintf("The last backup known to be on the remote is %s.", s.Newest))
	case s.Trouble() != "":
	case s.Uploading && s.Total > 0:
		facts = append(facts, fmt.Sprintf("Uploading to %s: %s.", s.URL, s.progress()))
	case s.Uploading || s.LastWhole.IsZero():
		facts = append(facts, fmt.Sprintf("Checking what %s has.", s.URL))
	default:
		facts = append(facts, s.Summary(s.URL))
	}
	if facts = append(facts, s.Notes()...); s.KeyUnsaved {
		facts = append(facts, "The remote's key has not been put away yet; the owner gets it with mcsteward backup key.")
	}
	return facts
}

// Summary is a sentence on a sync that went through.
func (s Synced) Summary(url string) string {
	if s.Snapshots == 0 {
		return fmt.Sprintf("The remote, %s, answers; there is no backup to upload yet.", url)
	}
	return fmt.Sprintf("The remote, %s, has every backup (%d), up to %s.", url, s.Snapshots, s.Newest)
}

// Notes are sentences on what was unusual.
func (s Synced) Notes() (notes []string) {
	if s.RemoteOnly > 0 {
		notes = append(notes, fmt.Sprintf("Backups that are gone here without having been pruned are kept on the remote: %d.", s.RemoteOnly))
	}
	if s.Mended > 0 {
		notes = append(notes, fmt.Sprintf("Damaged local files were put back from the remote: %d.", s.Mended))
	}
	if s.NotPruned != "" {
		notes = append(notes, "Old backups are not being removed from the remote: "+s.NotPruned+".")
	}
	return notes
}
