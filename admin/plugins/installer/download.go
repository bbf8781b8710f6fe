package installer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/download"
)

// File is one step of applying a plan.
type File struct {
	// Path is from the server folder.
	Path string
	// From is the verified file to put there, or "" to remove Path.
	From string
}

func (c Change) file() download.File {
	file := c.Version.File
	file.Title = c.title()
	return file
}

// Download puts the plan's jars into dir, each with the checksum that the plan shows, and returns
// the steps that install them. It fails if the jars turn out not to suit the server or each other.
func (in *Installer) Download(ctx context.Context, plan Plan, dir string, note func(string)) ([]File, error) {
	survey, err := in.installed.Survey(ctx)
	if err != nil {
		return nil, err
	}
	survey = survey.On(plan.Server)
	plan.Changes = slices.Clone(plan.Changes)
	var files []File
	for i, c := range plan.Changes {
		source, err := in.source(c.Project.Service)
		if err != nil {
			return nil, err
		}
		if in.freePath(Plan{Server: plan.Server, Changes: plan.Changes[:i]}, c) != c.Path {
			return nil, fmt.Errorf("the files in %s/ have changed since %s was planned", plan.Server.Folder(), c.title())
		}
		note("Fetching " + c.title())
		saved, err := in.cache.take(ctx, source, c.file(), dir)
		if err != nil {
			return nil, err
		}
		jar, err := survey.Inspect(saved, c.Path)
		if err != nil {
			return nil, err
		}
		plan.Changes[i].jar, files = &jar, append(files, File{Path: c.Path, From: saved})
		for _, old := range c.Replaces {
			// One project may publish several plugins, and an update must not swap one for another.
			if was := survey.List.Find(old.Path); len(was) > 0 && was[0].ID != "" && jar.ID != "" && !jar.Supplies(was[0].ID) {
				return nil, fmt.Errorf("%s is %.60q, so it cannot replace %s, which is %.60q", c.title(), jar.ID, clean(old.Path, 260), was[0].ID)
			}
			if old.Path != c.Path {
				files = append(files, File{Path: old.Path})
			}
		}
	}
	if troubles := plan.troubles(survey); len(troubles) > 0 {
		return nil, troubleError(troubles)
	}
	return files, nil
}

func troubleError(troubles []trouble) error {
	var texts []string
	for _, t := range troubles[:min(len(troubles), 5)] {
		texts = append(texts, t.String())
	}
	return fmt.Errorf("the jars would not load: %s", strings.Join(texts, "; "))
}
