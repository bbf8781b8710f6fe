package installer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/admin/plugins/versions"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// maxTries bounds the builds of one project that are downloaded in search of one that loads.
const maxTries = 5

// choose picks the newest build that will load. It is not needed if the server has it, or something as good.
func (r *resolver) choose(ctx context.Context, project repository.Project, want request) (chosen Change, needed bool, err error) {
	unfit := func(cause Cause, detail string) error {
		return &UnfitError{Project: project, Cause: cause, Detail: detail}
	}
	const forClients = "it is for clients only"
	if project.ClientOnly {
		return Change{}, false, unfit(ClientOnly, forClients)
	}
	source, err := r.source(project.Service)
	if err != nil {
		return Change{}, false, err
	}
	var newestFault error
	tries := 0
	for version, err := range r.builds(ctx, source, project, want) {
		if err != nil {
			return Change{}, false, err
		}
		c := Change{Project: project, Version: version, NeededBy: want.neededBy}
		if version.ClientOnly {
			return Change{}, false, cmp.Or(newestFault, unfit(ClientOnly, forClients))
		}
		// A file that is refused ends the choice: an older build in its place would hide what is wrong.
		if err := checkFile(source, version); err != nil {
			return Change{}, false, cmp.Or(newestFault, unfit(BadBuild, err.Error()))
		}
		if c.Path = r.freePath(r.plan, c); !r.inspects {
			return c, true, nil
		}
		if err := r.inspect(ctx, source, &c); err != nil {
			return Change{}, false, err
		}
		fault := r.fault(c)
		switch {
		case c.jar.ClientOnly:
			return Change{}, false, unfit(ClientOnly, forClients)
		case want.supplies != "" && c.jar.ID != "" && !c.jar.Supplies(want.supplies):
			return Change{}, false, unfit(OtherPlugin, fmt.Sprintf("its jar is %.60q, not %.60q", c.jar.ID, want.supplies))
		case r.isThere(c, want):
			r.notePassedOver(c, newestFault)
			return Change{}, false, nil
		case fault == "":
			r.notePassedOver(c, newestFault)
			r.noteDoubts(c)
			return c, true, nil
		}
		newestFault = cmp.Or(newestFault, unfit(BadBuild, "version "+clean(version.Number, 40)+" would not load: "+clean(fault, 300)))
		if tries++; tries == maxTries || want.version != "" {
			break
		}
	}
	if newestFault != nil {
		return Change{}, false, newestFault
	}
	return Change{}, false, r.noBuild(ctx, source, project, want)
}

func (r *resolver) notePassedOver(c Change, newestFault error) {
	if unfit, ok := errors.AsType[*UnfitError](newestFault); ok {
		r.note("%s is not the newest, since %s", c.title(), unfit.Detail)
	}
}

func (r *resolver) noteDoubts(c Change) {
	if release := r.plan.Server.Release; release != "" && !c.Version.MarkedFor(release) {
		r.note("%s is not marked for release %s by its author, and may not work", c.title(), release)
	}
	if len(c.Replaces) == 0 && c.jar.IsMod() && c.NeededBy == "" {
		r.note("Players need a mod too if it adds blocks, items or creatures")
	}
}

// builds gives the builds to try, best first: a named one, the stable ones, and the rest.
// One that was asked for by its version need not be marked for the server's release.
func (r *resolver) builds(ctx context.Context, source repository.Source, project repository.Project, want request) iter.Seq2[repository.Version, error] {
	isWanted := func(v repository.Version) bool {
		return v.ID == want.version || strings.EqualFold(strings.TrimPrefix(v.Number, "v"), strings.TrimPrefix(want.version, "v"))
	}
	anyRelease := r.plan.Server
	anyRelease.Release = ""
	type pass struct {
		server plugins.Server
		takes  func(repository.Version) bool
	}
	passes := []pass{
		{r.plan.Server, func(v repository.Version) bool { return v.Stable }},
		{r.plan.Server, func(v repository.Version) bool { return !v.Stable }},
	}
	if want.version != "" {
		passes = []pass{{r.plan.Server, isWanted}, {anyRelease, isWanted}}
	} else if want.preferred != "" {
		passes = slices.Insert(passes, 0, pass{r.plan.Server, func(v repository.Version) bool { return v.ID == want.preferred }})
	}
	return func(yield func(repository.Version, error) bool) {
		given := map[string]bool{}
		give := func(version repository.Version) bool {
			again := given[version.ID]
			given[version.ID] = true
			return again || yield(version, nil)
		}
		if want.first != nil && want.version == "" && !give(*want.first) {
			return
		}
		for _, pass := range passes {
			for version, err := range source.Versions(ctx, project, pass.server) {
				if err != nil {
					yield(version, err)
					return
				} else if pass.takes(version) && !give(version) {
					return
				}
			}
		}
	}
}

// noBuild says what the project has instead of the build that was wanted.
func (r *resolver) noBuild(ctx context.Context, source repository.Source, project repository.Project, want request) error {
	server := r.plan.Server
	server.Release = ""
	var newest []repository.Version
	for version, err := range source.Versions(ctx, project, server) {
		if err != nil {
			return err
		}
		if newest = append(newest, version); len(newest) == 8 {
			break
		}
	}
	if len(newest) == 0 {
		return &UnfitError{Project: project, Cause: OtherLoader, Detail: "it has no build for " + clean(server.Flavour, 40)}
	}
	if want.version != "" {
		var numbers []string
		for _, version := range newest {
			numbers = append(numbers, clean(version.Number, 40))
		}
		return &UnfitError{Project: project, Cause: NoSuchVersion, Detail: fmt.Sprintf("it has no version %.40q; the newest are %q", want.version, slices.Compact(numbers))}
	}
	best := newest[max(slices.IndexFunc(newest, func(v repository.Version) bool { return v.Stable }), 0)]
	releases := slices.SortedFunc(slices.Values(best.Releases), func(a, b string) int { return versions.CompareNumbers(b, a) })
	return &UnfitError{Project: project, Cause: OtherRelease, Newest: clean(best.Number, 40), Detail: fmt.Sprintf(
		"no build is marked for release %s; version %.40q is for %s", r.plan.Server.Release, best.Number, clean(brief.List(releases, 4), 120))}
}

// inspect downloads and reads a change's jar, and finds the installed jars that it replaces by their id.
func (r *resolver) inspect(ctx context.Context, source repository.Source, c *Change) error {
	saved, err := r.cache.fetch(ctx, source, c.file())
	if err != nil {
		return err
	}
	jar, err := r.now.Inspect(saved, c.Path)
	if err != nil {
		return err
	}
	for _, old := range r.earlier(c.Project, jar) {
		c.Replaces = append(c.Replaces, replacing(old)...)
	}
	for _, need := range jar.Needs {
		if !plugins.IsBuiltIn(need.ID) {
			c.Needs = append(c.Needs, need.ID)
		}
	}
	c.Path = r.freePath(r.plan, *c)
	jar.File, c.jar = c.Path, &jar
	// The server would swap a forgotten update in for the jar that the owner approved.
	for _, update := range r.now.UnusedUpdates {
		if r.now.Replaces(update, jar) {
			c.Replaces = append(c.Replaces, replacing(update)...)
		}
	}
	return nil
}

// earlier returns the enabled jars that are the same plugin or mod as jar.
func (r *resolver) earlier(project repository.Project, jar plugins.Plugin) plugins.List {
	return slices.DeleteFunc(slices.Clone(r.now.List), func(p plugins.Plugin) bool {
		// A jar that cannot be read is taken for a broken download of the same file.
		same := p.ID != "" && p.ID == jar.ID || p.ID == "" && path.Base(p.File) == path.Base(jar.File)
		// A jar that only packs other mods has no id of its own.
		if known := r.known[p.File]; known != nil && p.ID == "" {
			same = same || sameProject(known.Project, project)
		}
		return !p.Enabled || p.IsMod() != jar.IsMod() || !same
	})
}

// fault says why a build would not load, or is in a version that other jars of the plan cannot use. It is "" if all is well.
func (r *resolver) fault(c Change) string {
	with := r.plan
	with.Changes = append(slices.Clone(with.Changes), c)
	for _, t := range with.troubles(r.now) {
		isOwn := t.of.File == c.Path
		switch {
		case isOwn && (!t.ConcernsOthers() || t.Kind == plugins.Conflict):
			return t.Text
		case isOwn || !c.jar.Supplies(t.Needs):
		case t.Kind == plugins.Conflict, t.Kind == plugins.WrongVersion && (c.NeededBy != "" || len(c.Replaces) == 0):
			return t.String()
		}
	}
	return ""
}

// isThere reports whether installing c would gain nothing, and notes why if it was asked for.
func (r *resolver) isThere(c Change, want request) bool {
	if slices.ContainsFunc(r.plan.Changes, func(other Change) bool { return c.jar.ID != "" && other.jar.ID == c.jar.ID }) {
		return true // It is planned already, from the other service.
	}
	if want.optional {
		// A jar with no id of its own stands for the mods that it packs.
		after, ids := r.plan.outcome(r.now).List, c.jar.PackedIDs()
		if c.jar.ID != "" {
			ids = []string{c.jar.ID}
		}
		isMissing := func(id string) bool {
			return !slices.ContainsFunc(after, func(p plugins.Plugin) bool { return p.Enabled && p.Supplies(id) })
		}
		if len(ids) > 0 {
			return !slices.ContainsFunc(ids, isMissing)
		}
	}
	there := r.earlier(c.Project, *c.jar)
	if len(there) != 1 || there[0].Update != nil {
		return false
	}
	old := there[0]
	if digests, err := r.digests(old); err == nil && digests.Match(c.Version.File.Checksum) {
		r.note("%s is installed already, as %s", c.title(), old.File)
		return true
	}
	// Going back is for when it is asked for, or when the newer jar does not load.
	if want.version == "" && want.neededBy == "" && len(old.Problems) == 0 && isOlder(c.jar.Version, old.Version) {
		r.note("%s has version %s, which is newer than %s", old.File, old.Version, c.title())
		return true
	}
	return false
}

// isOlder compares the numbers before any label, so that 2.0 is not older than 2.0-beta.3.
func isOlder(a, b string) bool {
	numbers := func(version string) string {
		if i := strings.IndexAny(version, "-+ ;"); i >= 0 {
			return version[:i]
		}
		return version
	}
	return versions.CompareNumbers(numbers(a), numbers(b)) < 0
}
