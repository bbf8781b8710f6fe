package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

const (
	// MaxFileBytes is the largest file that can be changed. Larger ones are read in pieces.
	MaxFileBytes = 8 << 20
	// PageBytes is the most text in one page of a listing, a file or a search, unless a single line is longer.
	PageBytes = 23_000
	// timeLimit ends a read or a search of something endless.
	timeLimit = 30 * time.Second
)

// Store is the server folder's files. It is safe for concurrent use.
type Store struct {
	folder *folder.Folder
	// serverRuns reports whether a server has the worlds open.
	serverRuns func() bool
	// reserve returns the bytes that changes must leave free.
	reserve func() int64

	// changing makes each read, check and replace one step, and guards what follows.
	changing sync.Mutex
	history  history
	// overdraft is what changes have taken from the reserve.
	overdraft int64

	partsRead partsRead
}

// New returns the files of server. World data cannot be changed while serverRuns reports true,
// and changes leave the bytes free that reserve returns.
func New(server *folder.Folder, serverRuns func() bool, reserve func() int64) *Store {
	return &Store{folder: server, serverRuns: serverRuns, reserve: reserve, history: history{dir: filepath.Join(server.Dir(), folder.StateDir, "undo")}}
}

// View is a Store as one profile may use it.
type View struct {
	store *Store
	rules Rules
	logs  logs.Rules
	// approve is nil if nobody can be asked.
	approve func(Change) error
	// standingReason, unless "", is why even a harmless change needs approval.
	standingReason string
	// snapshot, unless nil, is read in place of the server folder.
	snapshot fs.FS
}

// As returns the view of a profile, whose log rules hold for the logs that it reads as files.
func (s *Store) As(rules Rules, logRules logs.Rules) View {
	return View{store: s, rules: rules, logs: logRules.WithDefaults()}
}

// WithApprover returns a view that calls approve before each change that needs the owner's approval, with
// no lock held. The change is made only if approve returns nil and the file is still as it was. Its error is
// returned as it is. Without an approver, such changes fail with ErrNeedsApproval.
func (v View) WithApprover(approve func(Change) error) View {
	v.approve = approve
	return v
}

// AskingAlways returns a view in which every change needs approval, if for no other reason then for this one.
func (v View) AskingAlways(reason string) View {
	v.standingReason = reason
	return v
}

// In returns a view that lists, reads and searches snapshot, a copy of the server folder, under the same
// masks and path rules. It follows no links and changes nothing.
func (v View) In(snapshot fs.FS) View {
	v.snapshot = snapshot
	return v
}

// finder returns the finder of a file's secrets. The server parses a link's target by the link's name.
func (v View) finder(place *location) finder {
	name := place.Path
	if place.Given != name && newFinder(name, false).Syntax == mask.Plain && formatOf(place.Given) != plainText {
		name = place.Given
	}
	return newFinder(name, !v.logs.ShowAddresses)
}

// missing says that name does not exist, and offers its nearest neighbours.
func (v View) missing(name string) error {
	above := path.Dir(name)
	entries, err := v.entries(above)
	if errors.Is(err, fs.ErrNotExist) && above != "." {
		return v.missing(above)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return fmt.Errorf("%s does not exist%s", name, suggest.Hint(path.Base(name), names))
}
