package installer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/download"
)

// maxNewJars bounds what one plan brings in besides updates of what is there.
const maxNewJars = 64

// resolver builds one plan. One goroutine uses it.
type resolver struct {
	*Installer
	sources []repository.Source
	// now is the jars before the plan, judged for the plan's server.
	now  plugins.Survey
	plan Plan
	// inspects tells that jars are downloaded and read. Otherwise the services' word is taken until Download.
	inspects bool
	// names are what was asked for.
	names []string
	// present are the projects that are known to be installed, by their ids.
	present map[string]repository.Project
	// known has the jars whose hashes were looked up, by their paths. It is nil for one that no service knew.
	known         map[string]*repository.Known
	lookUpFailure error
	// needed spares asking again for a project that many need.
	needed map[repository.Need]repository.Project
	// chain is the projects whose dependencies are being added, outermost first.
	chain []repository.Project
}

func (in *Installer) newResolver(now plugins.Survey) (*resolver, error) {
	sources, err := in.sourcesFor(now.Server)
	return &resolver{
		Installer: in, sources: sources, now: now, plan: Plan{Server: now.Server},
		present: map[string]repository.Project{}, known: map[string]*repository.Known{}, needed: map[repository.Need]repository.Project{},
	}, err
}

func (r *resolver) note(format string, values ...any) {
	if note := fmt.Sprintf(format, values...); !slices.Contains(r.plan.Notes, note) {
		r.plan.Notes = append(r.plan.Notes, note)
	}
}

// Plan chooses the builds that install or update those plugins or mods, with all that they need. A name is
// a reference, a project's name or an installed jar's. version, which goes with one name, is "" for the
// newest that suits. The jars are downloaded into mcsteward's own folder and read, but nothing is run.
func (in *Installer) Plan(ctx context.Context, names []string, version string) (Plan, error) {
	now, err := in.installed.Survey(ctx)
	if err != nil {
		return Plan{}, err
	}
	r, err := in.newResolver(now)
	if err != nil {
		return Plan{}, err
	}
	r.inspects, r.names = true, names
	_ = r.lookUp(ctx, names...) // A failure is reported for the name that it concerns.
	for _, name := range names {
		if err := r.addByName(ctx, name, request{version: version}); err != nil {
			return Plan{}, err
		}
	}
	if err := r.mend(ctx); err != nil {
		return Plan{}, err
	}
	return r.plan, nil
}

// request is what is wanted of a project.
type request struct {
	// version is the number or id of the only build that will do, or "".
	version string
	// first is a build to try before any is listed, or nil.
	first *repository.Version
	// preferred is the id of a build to try first, or "".
	preferred string
	// supplies is an id that the jar must answer to, or "".
	supplies string
	// neededBy is the title of what needs it, and "" if it was asked for.
	neededBy string
	// optional tells that a jar which is already there will do, in any version.
	optional bool
}

func sameProject(a, b repository.Project) bool { return a.Service == b.Service && a.ID == b.ID }

func (r *resolver) planned(project repository.Project) bool {
	return slices.ContainsFunc(r.plan.Changes, func(c Change) bool { return sameProject(c.Project, project) })
}

// add puts a build of project into the plan, unless there is no need.
func (r *resolver) add(ctx context.Context, project repository.Project, want request) error {
	if start := slices.IndexFunc(r.chain, func(p repository.Project) bool { return sameProject(p, project) }); start >= 0 {
		return r.checkCycle(start)
	}
	if r.planned(project) {
		return nil
	}
	change, needed, err := r.choose(ctx, project, want)
	if err != nil || !needed {
		return err
	}
	return r.addChange(ctx, change)
}

// checkCycle judges the cycle from that place in the chain to its end. Mods pass if each was asked for by name.
func (r *resolver) checkCycle(start int) error {
	var cycle CycleError
	areMods, areNamed := r.plan.Server.Folder() == "mods", true
	for _, project := range r.chain[start:] {
		cycle.Titles = append(cycle.Titles, clean(project.Title, 60))
		if areMods {
			cycle.Together = append(cycle.Together, clean(project.Reference(), 80))
		}
		areNamed = areNamed && slices.ContainsFunc(r.names, func(name string) bool {
			return sameName(name, project.Reference()) || sameName(name, project.Slug) || sameName(name, project.Title)
		})
	}
	if areMods && areNamed {
		return nil
	}
	cycle.Titles = append(cycle.Titles, cycle.Titles[0])
	return &cycle
}

// addChange adds a build and then the dependencies that its service lists.
func (r *resolver) addChange(ctx context.Context, c Change) error {
	if len(r.plan.Changes) >= maxNewJars+len(r.now.List) {
		return fmt.Errorf("it would take more than %d new jars", maxNewJars)
	}
	source, err := r.source(c.Project.Service)
	if err != nil {
		return err
	}
	index := len(r.plan.Changes)
	r.plan.Changes, r.chain = append(r.plan.Changes, c), append(r.chain, c.Project)
	defer func() { r.chain = r.chain[:len(r.chain)-1] }()
	for _, need := range c.Version.Needs {
		title, err := r.addNeed(ctx, source, c, need)
		if err != nil {
			return err
		}
		if c := &r.plan.Changes[index]; title != "" && !slices.ContainsFunc(c.Needs, func(id string) bool { return sameName(id, title) }) {
			c.Needs = append(c.Needs, title)
		}
	}
	for _, id := range c.Version.Rivals[:min(len(c.Version.Rivals), maxNewJars)] {
		rival, err := r.projectOf(ctx, source, repository.Need{ProjectID: id})
		if err != nil && !errors.Is(err, download.ErrNotFound) {
			return err
		} else if err == nil && r.has(rival) {
			return fmt.Errorf("%s is marked as incompatible with %s, which this server has", c.title(), clean(rival.Title, 60))
		}
	}
	return nil
}

func (r *resolver) projectOf(ctx context.Context, source repository.Source, need repository.Need) (repository.Project, error) {
	if project, ok := r.present[need.ProjectID]; ok && project.Service == source.Service() {
		return project, nil
	}
	if project, ok := r.needed[need]; ok && project.Service == source.Service() {
		return project, nil
	}
	project, err := repository.ProjectOf(ctx, source, need)
	if err == nil {
		r.needed[need] = project
	}
	return project, err
}

// has reports whether the project is installed or planned, going by hashes where they were looked up, and by names.
func (r *resolver) has(project repository.Project) bool {
	return sameProject(r.present[project.ID], project) || r.planned(project) || r.hasNamed(project.Slug) || r.hasNamed(project.Title)
}

func (r *resolver) hasNamed(name string) bool {
	return slices.ContainsFunc(r.plan.outcome(r.now).List, func(p plugins.Plugin) bool {
		return p.Enabled && (sameName(p.Name, name) || sameName(p.ID, name) || p.Supplies(name))
	})
}

// addNeed sees to one listed dependency, and returns its title. A service lists the same ones for all of a build's
// loaders and for clients, so one that this server cannot use is left out. If the jar needs it after all, mend finds that.
func (r *resolver) addNeed(ctx context.Context, source repository.Source, of Change, need repository.Need) (string, error) {
	leaveOut := func(name, why string) (string, error) {
		r.note("%s lists %s as required, which is left out: %s", of.title(), clean(name, 60), why)
		return "", nil
	}
	if need.ProjectID == "" && need.VersionID == "" {
		if r.hasNamed(need.Name) || of.jar != nil && slices.ContainsFunc(of.jar.Needs, func(d plugins.Dependency) bool { return sameName(d.ID, need.Name) }) {
			return need.Name, nil
		}
		return leaveOut(need.Name, "it is not on "+string(source.Service()))
	}
	project, err := r.projectOf(ctx, source, need)
	switch {
	case errors.Is(err, download.ErrNotFound):
		return leaveOut("a project", "it is no longer on "+string(source.Service()))
	case err != nil:
		return "", err
	case sameProject(project, of.Project):
		return "", nil
	case r.has(project) && !r.isNew(project):
		return project.Title, nil
	}
	err = r.add(ctx, project, request{preferred: need.VersionID, neededBy: of.Project.Title, optional: true})
	if unfit, ok := errors.AsType[*UnfitError](err); ok && sameProject(unfit.Project, project) {
		if unfit.Cause == ClientOnly || unfit.Cause == OtherLoader {
			return leaveOut(project.Title, unfit.Detail)
		}
		return "", fmt.Errorf("%s needs %w", of.title(), err)
	}
	return project.Title, err
}

// isNew reports whether the plan brings the project to the server for the first time.
func (r *resolver) isNew(project repository.Project) bool {
	return slices.ContainsFunc(r.plan.Changes, func(c Change) bool { return sameProject(c.Project, project) && len(c.Replaces) == 0 })
}

// mend adds what the jars themselves turn out to need, which authors often leave out of a service's list.
func (r *resolver) mend(ctx context.Context) error {
	for tried := map[[2]string]bool{}; ; {
		troubles := r.plan.troubles(r.now)
		if len(troubles) == 0 {
			return r.checkCycles()
		}
		i := slices.IndexFunc(troubles, func(t trouble) bool {
			return !tried[[2]string{t.of.ID, t.Needs}] && (t.Kind == plugins.UnmetNeed || t.Kind == plugins.WrongVersion)
		})
		if i < 0 {
			return troubleError(troubles)
		}
		t := troubles[i]
		tried[[2]string{t.of.ID, t.Needs}] = true
		if t.Kind == plugins.UnmetNeed && slices.ContainsFunc(r.now.List, func(p plugins.Plugin) bool { return !p.Enabled && p.Supplies(t.Needs) }) {
			return &DisabledError{Name: clean(t.Needs, 60), NeededBy: clean(t.of.Name, 60)}
		}
		name, want := t.Needs, request{supplies: t.Needs, neededBy: t.of.Name}
		if !slices.ContainsFunc(r.plan.Changes, func(c Change) bool { return c.Path == t.of.File }) {
			// The plan would break an installed jar, which a newer build of that may mend.
			name, want = t.of.File, request{neededBy: "the new " + t.Needs}
		}
		if err := r.addByName(ctx, name, want); err != nil {
			return fmt.Errorf("%s; and %w", t, err)
		}
	}
}

// checkCycles refuses new plugins whose own descriptors need each other. Mod loaders allow that.
func (r *resolver) checkCycles() error {
	after, done := r.plan.outcome(r.now).List, map[string]bool{}
	var visit func(p plugins.Plugin) error
	visit = func(p plugins.Plugin) error {
		if start := slices.IndexFunc(r.chain, func(on repository.Project) bool { return on.ID == p.File }); start >= 0 {
			return r.checkCycle(start)
		} else if done[p.File] || p.Loader != plugins.Bukkit {
			return nil
		}
		done[p.File], r.chain = true, append(r.chain, repository.Project{ID: p.File, Title: p.Name})
		defer func() { r.chain = r.chain[:len(r.chain)-1] }()
		for _, needed := range after.Requires(p) {
			if err := visit(needed); err != nil {
				return err
			}
		}
		return nil
	}
	for _, c := range r.plan.Changes {
		if err := visit(*c.jar); err != nil {
			return err
		}
	}
	return nil
}
