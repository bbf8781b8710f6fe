package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// sameName compares names as people do, whatever their case, spaces and punctuation.
func sameName(a, b string) bool {
	bare := func(name string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '+' {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
	}
	return bare(a) != "" && bare(a) == bare(b)
}

// addByName adds the project that a reference, an installed jar's name or a project's name stands for.
func (r *resolver) addByName(ctx context.Context, name string, want request) error {
	if service, slug, ok := repository.ParseReference(name); ok {
		return r.addByReference(ctx, name, service, slug, want)
	} else if strings.Contains(name, "://") {
		return fmt.Errorf("%.120q is not a project's page on Modrinth or Hangar, and nothing is installed from elsewhere", name)
	}
	if old, installed := r.installedAs(name); installed {
		failure := r.lookUp(ctx, name)
		if known := r.known[old.File]; known != nil {
			want.first, want.supplies = newer(known, r.plan.Server.Release), old.ID
			if want.first == nil && want.version == "" && want.neededBy == "" && old.Enabled && len(old.Problems) == 0 {
				r.note("%s is installed already, and %s has no newer build for this server", old.File, known.Project.Reference())
				return nil
			}
			return asked(r.add(ctx, known.Project, want))
		} else if failure != nil {
			return failure // Its name might lead to another author's project.
		}
		name, want.supplies = cmp.Or(old.ID, old.Name), old.ID
	}
	want.supplies = cmp.Or(want.supplies, r.missingID(name))
	return r.addBySearch(ctx, name, want)
}

// installedAs returns the jar with that name, an enabled one if there is one.
func (r *resolver) installedAs(name string) (plugins.Plugin, bool) {
	there := r.now.List.Find(name)
	if len(there) == 0 {
		return plugins.Plugin{}, false
	}
	return append(enabled(there), there...)[0], true
}

// lookUp finds the projects of the installed jars among names, all at once, which spares a service's
// allowance of requests. It returns why a service did not answer, now or earlier.
func (r *resolver) lookUp(ctx context.Context, names ...string) error {
	var jars plugins.List
	for _, name := range names {
		old, installed := r.installedAs(name)
		if _, done := r.known[old.File]; installed && !done {
			jars, r.known[old.File] = append(jars, old), nil
		}
	}
	known, failures, err := r.recognise(ctx, jars)
	for _, old := range jars {
		if r.known[old.File] = known[old.File]; known[old.File] != nil && old.Enabled {
			r.present[known[old.File].Project.ID] = known[old.File].Project
		}
	}
	r.lookUpFailure = cmp.Or(r.lookUpFailure, err, errors.Join(failures...))
	return r.lookUpFailure
}

// asked words the failure of a project that was named.
func asked(err error) error {
	if _, ok := err.(*UnfitError); ok { //nolint:errorlint // One that is wrapped is a dependency's, and has its words.
		return fmt.Errorf("the name stands for %w", err)
	}
	return err
}

func (r *resolver) addByReference(ctx context.Context, name string, service repository.Service, slug string, want request) error {
	i := slices.IndexFunc(r.sources, func(source repository.Source) bool { return source.Service() == service })
	if i < 0 {
		return fmt.Errorf("%s has nothing for %s servers", service, r.plan.Server.Loader)
	}
	project, err := r.sources[i].Project(ctx, slug)
	if errors.Is(err, download.ErrNotFound) {
		return &NotFoundError{Name: name}
	} else if err != nil {
		return err
	}
	return asked(r.add(ctx, project, want))
}

// missingID returns the dependency of that name which an installed jar lacks, or "".
func (r *resolver) missingID(name string) string {
	for _, p := range r.now.List {
		for _, problem := range p.Problems {
			if problem.Kind == plugins.UnmetNeed && sameName(problem.Needs, name) {
				return problem.Needs
			}
		}
	}
	return ""
}

// addBySearch takes the first project of that name that has a build for the server.
func (r *resolver) addBySearch(ctx context.Context, name string, want request) error {
	named, similar, failure := r.candidates(ctx, name)
	candidates := named
	if want.supplies != "" {
		// A project's name may differ from its jar's id. The jar is read, so the best matches can be tried too.
		candidates = slices.Concat(named, similar[:min(len(similar), 3)])
	}
	var firstUnfit error
	for i, project := range candidates {
		err := r.add(ctx, project, want)
		unfit, ok := errors.AsType[*UnfitError](err)
		if !ok || !sameProject(unfit.Project, project) {
			if err == nil && want.supplies != "" && r.planned(project) {
				r.note("%s was found by a search for %s. Its jar has that name, but anybody can give a jar any name, so check its author", project.Reference(), name)
			}
			if err == nil && failure != nil {
				r.note("Not every service answered: %v", failure)
			}
			return err
		}
		if i < len(named) {
			firstUnfit = cmp.Or(firstUnfit, asked(err))
		}
	}
	notFound := &NotFoundError{Name: name}
	for _, project := range similar[:min(len(similar), 5)] {
		notFound.Similar = append(notFound.Similar, clean(project.Reference(), 80))
	}
	return cmp.Or(failure, firstUnfit, error(notFound))
}

// candidates returns the projects with that slug or title, the most downloaded first, since anybody can
// take a well-known name on a service where its author has not. It also returns a search's other results.
func (r *resolver) candidates(ctx context.Context, name string) (named, similar []repository.Project, failure error) {
	if r.plan.Server.Folder() == "mods" && regexp.MustCompile(`^fabric(-api-base|-.+-v\d+)?$`).MatchString(name) {
		name = "fabric-api" // It holds these modules.
	}
	for _, source := range r.sources {
		page, err := source.Search(ctx, name, r.plan.Server, 0, PageSize)
		if err == nil && !slices.ContainsFunc(page.Projects, func(p repository.Project) bool { return strings.EqualFold(p.Slug, name) }) {
			// The search leaves out a project with no build for this release, of which there is more to say than that it was not found.
			var project repository.Project
			if project, err = source.Project(ctx, strings.ReplaceAll(name, " ", "-")); err == nil && !slices.Contains(page.Projects, project) {
				page.Projects = append(page.Projects, project)
			}
		}
		if err != nil && !errors.Is(err, download.ErrNotFound) {
			failure = cmp.Or(failure, err)
		}
		for _, project := range page.Projects {
			if sameName(project.Slug, name) || sameName(project.Title, name) || project.ID == name {
				named = append(named, project)
			} else if !project.ClientOnly {
				similar = append(similar, project)
			}
		}
	}
	byDownloads := func(a, b repository.Project) int { return cmp.Compare(b.Downloads, a.Downloads) }
	sorting.Stable(named, byDownloads)
	return named, similar, failure
}
