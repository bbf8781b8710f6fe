package installer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/printable"
)

// Plan is a set of jars to install together.
type Plan struct {
	// Server is what the builds were chosen for.
	Server  plugins.Server
	Changes []Change
	// Notes say what was left out or is in doubt.
	Notes []string
}

// Change is one jar to install.
type Change struct {
	Project repository.Project
	Version repository.Version
	// Path is where the jar goes, from the server folder.
	Path string
	// Replaces are the jars that go away: its earlier version, and any update of that which waits.
	Replaces []Replaced
	// Needs names its required dependencies, whether they are installed or in the plan.
	Needs []string
	// NeededBy is the title of what brought it in, and "" if it was asked for.
	NeededBy string

	// jar is what the file holds. It is nil if that has not been downloaded.
	jar *plugins.Plugin
}

// Replaced is a jar that goes away.
type Replaced struct{ Path, Version string }

// Empty reports whether there is nothing to install.
func (p Plan) Empty() bool { return len(p.Changes) == 0 }

// Fingerprint differs between plans that would leave other files, or that come from other projects.
// It leaves out what changes by itself, such as the count of downloads.
func (p Plan) Fingerprint() string {
	var text strings.Builder
	for _, c := range p.Changes {
		fmt.Fprintf(&text, "%q %q %q %q %q\n", c.Project.Service, c.Project.ID, c.Path, c.Version.File.Checksum, c.Replaces)
	}
	return text.String()
}

// Title names what was asked for, as in "WorldEdit 7.3.1".
func (p Plan) Title() string {
	var asked []string
	for _, c := range p.Changes {
		if c.NeededBy == "" {
			asked = append(asked, c.title())
		}
	}
	if more := len(p.Changes) - len(asked); more > 0 {
		return fmt.Sprintf("%s with %d more that it needs", brief.List(asked, 3), more)
	}
	return brief.List(asked, 3)
}

// clean makes a stranger's text one short line, which cannot pass for more of ours.
func clean(text string, limit int) string {
	return printable.Line(brief.Text(strings.Join(strings.Fields(text), " "), limit))
}

func (c Change) title() string { return clean(c.Project.Title, 60) + " " + clean(c.Version.Number, 40) }

// String has all that an owner needs to decide.
func (p Plan) String() string {
	var lines []string
	for _, c := range p.Changes {
		project, file := c.Project, c.Version.File
		heading := c.title()
		if !c.Version.Stable {
			heading += " (not a stable release)"
		}
		if c.NeededBy != "" {
			heading += ", needed by " + clean(c.NeededBy, 60)
		}
		author := "an author whom the service does not name"
		if project.Author != "" {
			author = clean(project.Author, 80)
		}
		lines = append(lines, heading,
			fmt.Sprintf("  project  %s, by %s, %s downloads", clean(project.Reference(), 80), author, humanize.Comma(project.Downloads)),
			fmt.Sprintf("  file     %s, %s", c.Path, humanize.IBytes(uint64(file.Size))),
			"  hash     "+file.Checksum.String())
		if len(c.Needs) > 0 {
			lines = append(lines, "  needs    "+clean(strings.Join(c.Needs, ", "), 600))
		}
		for _, old := range c.Replaces {
			lines = append(lines, fmt.Sprintf("  replaces %s (version %s)", clean(old.Path, 260), clean(old.Version, 40)))
		}
	}
	for _, note := range p.Notes {
		lines = append(lines, "Note: "+clean(note, 400))
	}
	return strings.Join(lines, "\n")
}

// outcome judges the jars as they will be once those that have been downloaded are installed.
func (p Plan) outcome(now plugins.Survey) plugins.Survey {
	var added plugins.List
	var removed []string
	for _, c := range p.Changes {
		if c.jar == nil {
			continue
		}
		added = append(added, *c.jar)
		for _, old := range c.Replaces {
			removed = append(removed, old.Path)
		}
	}
	return now.With(added, removed)
}

// trouble is a problem, with the jar that has it.
type trouble struct {
	plugins.Problem
	of plugins.Plugin
}

func (t trouble) String() string { return clean(t.of.Name, 60) + ": " + clean(t.Text, 300) }

// troubles are the problems of the plan's jars, and those that it brings to others.
func (p Plan) troubles(now plugins.Survey) (found []trouble) {
	for _, jar := range p.outcome(now).List {
		var before []plugins.Problem
		isNew := slices.ContainsFunc(p.Changes, func(c Change) bool { return c.Path == jar.File })
		if i := slices.IndexFunc(now.List, func(old plugins.Plugin) bool { return old.File == jar.File }); i >= 0 && !isNew {
			before = now.List[i].Problems
		}
		for _, problem := range jar.Problems {
			if !slices.Contains(before, problem) {
				found = append(found, trouble{problem, jar})
			}
		}
	}
	return found
}
