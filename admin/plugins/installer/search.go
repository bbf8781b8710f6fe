package installer

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// PageSize is how many results each service gives at a time.
const PageSize = 10

// Results is one page of a search.
type Results struct {
	// Server is what the results have builds for.
	Server plugins.Server
	// Projects has those of each service in turn, best match first.
	Projects []repository.Project
	// ClientOnly counts the mods that were left out, since a server has no use for them.
	ClientOnly int
	// More tells that a service has results beyond this page.
	More bool
	// Failures say which services did not answer, and why.
	Failures []string
}

// Search asks every service at once. It fails only if none answers. Where the server has no known loader, it shows everything.
func (in *Installer) Search(ctx context.Context, query string, offset int) (Results, error) {
	results := Results{Server: in.Server(ctx)}
	sources, err := in.sourcesFor(results.Server)
	if errors.Is(err, ErrUnknownServer) || results.Server.Loader == "" {
		results.Server = plugins.Server{}
		sources, err = in.sources()
	}
	if err != nil {
		return Results{}, err
	}
	results.Server.Java, results.Server.LoaderVersion = 0, "" // The services know nothing of these.
	pages, failures := make([]repository.Page, len(sources)), make([]error, len(sources))
	var group errgroup.Group
	for i, source := range sources {
		group.Go(func() error {
			failures[i] = safe.Call("a search", func() (err error) {
				pages[i], err = source.Search(ctx, query, results.Server, offset, PageSize)
				return err
			})
			return nil
		})
	}
	if _ = group.Wait(); !slices.Contains(failures, nil) {
		return Results{}, errors.Join(failures...)
	}
	for i, page := range pages {
		if failures[i] != nil {
			results.Failures = append(results.Failures, notAsked(sources[i], failures[i]))
		}
		results.More = results.More || page.Total > offset+PageSize
		for _, project := range page.Projects {
			if project.ClientOnly {
				results.ClientOnly++
			} else {
				results.Projects = append(results.Projects, project)
			}
		}
	}
	return results, nil
}

func notAsked(source repository.Source, err error) string {
	return string(source.Service()) + " did not answer: " + err.Error()
}
