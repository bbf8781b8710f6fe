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
}

// As returns the view of a profile, whose log rules hold for the logs that it reads as files.
func (s *Store) As(rules Rules, logRules logs.Rules) View {
	return View{s, rules, logRules.WithDefaults()}
}

// A refusal is a decision of policy, as opposed to a failure.
type refusal struct{ error }

func refuse(format string, values ...any) error { return refusal{fmt.Errorf(format, values...)} }

// IsRefusal reports whether err says that a profile may not do what it asked.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused || errors.Is(err, folder.ErrOutside) || errors.Is(err, folder.ErrPrivate)
}

// locate follows name, if the rules permit both the name and what its links lead to.
func (v View) locate(name string) (*folder.Place, error) {
	place, err := v.store.folder.Locate(name)
	if err != nil {
		return nil, err
	}
	permits := v.rules.permits
	if isFolder(place) {
		permits = v.rules.permitsFolder
	}
	if !permits(place.Given) || !permits(place.Path) {
		place.Close()
		return nil, refuse("%s is outside the paths that this profile may use", place.Given)
	}
	return place, nil
}

// locateFile is locate for a file whose content may be shown, or for one that is not there.
func (v View) locateFile(name string) (*folder.Place, error) {
	place, err := v.locate(name)
	switch {
	case err != nil:
		return nil, err
	case isFolder(place):
		err = fmt.Errorf("%s is a folder; fs_list shows what is in it", place.Given)
	case either(place, isSealed):
		err = refuse("%s holds secrets that cannot be masked, so no tool reads or changes it", place.Given)
	default:
		return place, nil
	}
	place.Close()
	return nil, err
}

func isFolder(place *folder.Place) bool { return place.Info != nil && place.Info.IsDir() }

// either tests both the name that was given and the one that its links lead to.
func either(place *folder.Place, test func(name string) bool) bool {
	return test(place.Path) || place.Given != place.Path && test(place.Given)
}

// finder returns the finder of a file's secrets. The server parses a link's target by the link's name.
func (v View) finder(place *folder.Place) finder {
	name := place.Path
	if formatOf(name) == plainText {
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
