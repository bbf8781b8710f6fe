package installer

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
)

// digests hashes the jar that the next start will load.
func (in *Installer) digests(p plugins.Plugin) (repository.Digests, error) {
	if p.Update != nil {
		p = *p.Update
	}
	jar, err := in.installed.Folder().Open(p.File)
	if err != nil {
		return repository.Digests{}, err
	}
	defer jar.Close()
	return digestsOf(jar)
}

// recognise sends the jars' hashes to each service in turn, until one knows them. Its result goes by the
// jars' paths. A service that does not answer is one of the failures; only an ended context is an error.
func (r *resolver) recognise(ctx context.Context, jars plugins.List) (known map[string]*repository.Known, failures []error, err error) {
	known = map[string]*repository.Known{}
	var unknown []repository.Digests
	files := map[repository.Digests][]string{}
	for _, p := range jars {
		if digests, err := r.digests(p); err == nil && ctx.Err() == nil { // The listing says why a jar cannot be read.
			unknown, files[digests] = append(unknown, digests), append(files[digests], p.File)
		}
	}
	for _, source := range r.sources {
		if len(unknown) == 0 {
			break
		}
		found, err := source.Recognise(ctx, unknown, r.plan.Server)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s did not answer: %w", source.Service(), err))
		}
		for digests, one := range found {
			for _, file := range files[digests] {
				known[file] = &one
			}
		}
		unknown = slices.DeleteFunc(unknown, func(digests repository.Digests) bool { return found[digests].Project.ID != "" })
	}
	return known, failures, ctx.Err()
}

// newer returns the build that should take the place of a jar, or nil. It is never an older one.
func newer(known *repository.Known, release string) *repository.Version {
	if known == nil {
		return nil
	}
	best, own := known.Best(release), known.Installed
	if best == nil || best.ID == own.ID || best.Number == own.Number && own.MarkedFor(release) {
		return nil
	}
	// Authors publish one version for several releases in any order.
	if best.Published.After(own.Published) || !own.MarkedFor(release) && !isOlder(best.Number, own.Number) {
		return best
	}
	return nil
}

// Update is a newer build of an installed jar.
type Update struct {
	File, Name, Installed string
	Project               repository.Project
	Version               string
	Stable                bool
}

// Updates is what the services say of the enabled jars.
type Updates struct {
	Outdated []Update
	// Current counts the jars for which there is no newer build.
	Current int
	// Unknown are the jars that no service that answered knows.
	Unknown []string
	// Failures say which services did not answer, and why.
	Failures []string
}

func enabled(all plugins.List) plugins.List {
	return slices.DeleteFunc(slices.Clone(all), func(p plugins.Plugin) bool { return !p.Enabled })
}

// Updates sends the hashes of the enabled jars to the services, and says which have a newer build for the server.
func (in *Installer) Updates(ctx context.Context, now plugins.Survey) (Updates, error) {
	r, err := in.newResolver(now)
	if err != nil {
		return Updates{}, err
	}
	jars := enabled(now.List)
	known, failures, err := r.recognise(ctx, jars)
	var updates Updates
	for _, failure := range failures {
		updates.Failures = append(updates.Failures, failure.Error())
	}
	for _, p := range jars {
		switch version := newer(known[p.File], now.Server.Release); {
		case known[p.File] == nil:
			updates.Unknown = append(updates.Unknown, p.File)
		case version == nil:
			updates.Current++
		default:
			updates.Outdated = append(updates.Outdated, Update{
				File: p.File, Name: p.Name, Installed: p.AtNextStart().Version, Project: known[p.File].Project, Version: version.Number, Stable: version.Stable,
			})
		}
	}
	return updates, err
}

func (u Update) String() string {
	text := fmt.Sprintf("%s %s can be updated to %s (%s)", clean(u.Name, 60), clean(u.Installed, 40), clean(u.Version, 40), clean(u.Project.Reference(), 80))
	if !u.Stable {
		text += ", which is not a stable release"
	}
	return text
}
