package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/suggest"
)

// Change is the outcome of a toggle.
type Change struct {
	// Plugin is as it is now.
	Plugin Plugin
	// Was is the file's earlier path; it equals Plugin.File if nothing had to change.
	Was string
	// Breaks are the problems that the change brings about, each with its plugin's name.
	Breaks []string
}

// ErrChecksLogins refuses to set aside a plugin without which anyone could join under an operator's name.
var ErrChecksLogins = errors.New("checks who a player is; only a profile with fs_write: {unsafeWrites: true} may set it aside")

func (p Plugin) checksLogins() bool {
	names := strings.ToLower(p.Name + " " + path.Base(p.File))
	return slices.ContainsFunc([]string{
		"authme", "nlogin", "librelogin", "loginsecurity", "easyauth", "simpleauth", "simplelogin", "jpremium", "bungeeguard", "safenet", "ipwhitelist",
	}, func(known string) bool { return strings.Contains(names, known) })
}

// Toggle sets a plugin aside, or brings it back, by renaming its jar. Its settings and data
// stay, and the running server is not touched. Only the trusted may set a login plugin aside.
func (s *Shelf) Toggle(ctx context.Context, name string, enabled, trusted bool) (Change, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, err := s.list(ctx)
	if err != nil {
		return Change{}, err
	}
	chosen, err := before.choose(name, enabled)
	if err != nil || chosen.Enabled == enabled {
		return Change{Plugin: chosen, Was: chosen.File}, err
	}
	if !enabled && !trusted && chosen.checksLogins() {
		return Change{}, fmt.Errorf("%.80q %w", chosen.Name, ErrChecksLogins)
	}
	target := chosen.File + disabledSuffix
	if enabled {
		target = strings.TrimSuffix(chosen.File, disabledSuffix)
	}
	if err := s.dir.Rename(chosen.File, target); errors.Is(err, fs.ErrExist) {
		return Change{}, fmt.Errorf("%s exists too and would be overwritten; the owner must remove one of the two", target)
	} else if err != nil {
		return Change{}, fmt.Errorf("%w (on Windows, stop the server first)", err)
	}

	change := Change{Was: chosen.File}
	after := slices.Clone(before)
	for i := range after {
		if after[i].Problems = nil; after[i].File == chosen.File {
			after[i].File, after[i].Enabled = target, enabled
		}
	}
	after.findProblems()
	for i, p := range after {
		if p.File == target {
			change.Plugin = p
		}
		for _, problem := range p.Problems {
			if !slices.Contains(before[i].Problems, problem) {
				change.Breaks = append(change.Breaks, p.Name+": "+problem.Text)
			}
		}
	}
	return change, nil
}

// choose never guesses between two jars of one plugin.
func (l List) choose(name string, enabled bool) (Plugin, error) {
	found := l.Find(name)
	if len(found) == 0 {
		var names []string
		for _, p := range l {
			names = append(names, p.Name)
		}
		return Plugin{}, fmt.Errorf("there is no plugin or mod %.80q%s", name, cmp.Or(suggest.Hint(name, names), "; plugins_list shows them"))
	}
	var on, off List
	var files []string
	for _, p := range found {
		if files = append(files, p.File); p.Enabled {
			on = append(on, p)
		} else {
			off = append(off, p)
		}
	}
	switch {
	case len(on) == 1 && (!enabled || len(off) == 0):
		return on[0], nil
	case len(on) == 0 && (!enabled || len(off) == 1):
		return off[0], nil
	}
	return Plugin{}, fmt.Errorf("%.80q has several jars; name one of them: %s", name, strings.Join(files, ", "))
}
