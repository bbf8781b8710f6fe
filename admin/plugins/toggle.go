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

	"github.com/mcsteward/mcsteward/admin/authplugins"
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

// authRole says what a login or permission plugin decides, and is "" for any other.
func (p Plugin) authRole() string {
	return cmp.Or(authplugins.Role(p.Name), authplugins.Role(path.Base(p.File)))
}

// Toggle sets a plugin aside, or brings it back, by renaming its jar. Its settings and data stay, and the
// running server is not touched. It first calls approve, and stops if that returns an error. The reason
// is "" unless the change turns a login or permission plugin on or off, or keeps one from loading.
func (in *Installed) Toggle(ctx context.Context, name string, enabled bool, approve func(change Change, reason string) error) (Change, error) {
	server := in.Server(ctx)
	in.mu.Lock()
	defer in.mu.Unlock()
	survey, err := in.survey(ctx, server)
	if err != nil {
		return Change{}, err
	}
	before := survey.List
	chosen, err := before.choose(name, enabled)
	if err != nil || chosen.Enabled == enabled {
		return Change{Plugin: chosen, Was: chosen.File}, err
	}
	target := chosen.File + disabledSuffix
	if enabled {
		target = strings.TrimSuffix(chosen.File, disabledSuffix)
	}
	change, reason := Change{Was: chosen.File}, ""
	if role := chosen.authRole(); role != "" {
		reason = fmt.Sprintf("%.80q %s", chosen.Name, role)
	}
	after := slices.Clone(before)
	for i := range after {
		if after[i].File == chosen.File {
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
				if role := p.authRole(); role != "" && reason == "" {
					reason = fmt.Sprintf("it may keep %.80q from loading, which %s", p.Name, role)
				}
			}
		}
	}
	if err := approve(change, reason); err != nil {
		return Change{}, err
	}
	if err := in.dir.Rename(chosen.File, target); errors.Is(err, fs.ErrExist) {
		return Change{}, fmt.Errorf("%s exists too and would be overwritten; the owner must remove one of the two", target)
	} else if err != nil {
		return Change{}, fmt.Errorf("%w (on Windows, stop the server first)", err)
	}
	return change, nil
}

// NotFoundError means that no jar answers to a name.
type NotFoundError struct {
	Name string
	// Hint is a clause that offers a similar name, or "".
	Hint string
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("there is no plugin or mod %.80q%s", e.Name, e.Hint)
}

// choose finds the jar to rename. It fails if the name fits several.
func (l List) choose(name string, enabled bool) (Plugin, error) {
	found := l.Find(name)
	if len(found) == 0 {
		var names []string
		for _, p := range l {
			names = append(names, p.Name)
		}
		return Plugin{}, &NotFoundError{Name: name, Hint: suggest.Hint(name, names)}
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
