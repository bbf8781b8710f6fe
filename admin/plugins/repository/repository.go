// Package repository asks Modrinth and Hangar about plugins and mods, and gives
// their answers one form. All text in them is a stranger's.
package repository

import (
	"context"
	"iter"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/download"
)

// Service names a repository.
type Service string

// The services.
const (
	Modrinth Service = "Modrinth"
	Hangar   Service = "Hangar"
)

// Source is one service. It is safe for concurrent use. What it does not have is a download.ErrNotFound.
type Source interface {
	Service() Service
	// Serves reports whether it has anything for that server's loader.
	Serves(server plugins.Server) bool
	// Search returns the projects with a build for server, best match first.
	Search(ctx context.Context, query string, server plugins.Server, offset, limit int) (Page, error)
	Project(ctx context.Context, idOrSlug string) (Project, error)
	// Versions gives the builds for the server's loader and, unless it is "", its release, newest first.
	Versions(ctx context.Context, project Project, server plugins.Server) iter.Seq2[Version, error]
	// Recognise looks jars up by their hashes, and leaves out those that it does not know.
	Recognise(ctx context.Context, jars []Digests, server plugins.Server) (map[Digests]Known, error)
	// Client fetches from the service's own hosts, and from no other.
	Client() *download.Client
}

// Open returns the services, in the order in which they are asked. It sends nothing.
func Open() ([]Source, error) {
	modrinth, err := newModrinth()
	if err != nil {
		return nil, err
	}
	hangar, err := newHangar()
	return []Source{modrinth, hangar}, err
}

// Project is a plugin or mod, in all its versions.
type Project struct {
	Service                      Service
	ID, Slug, Title, Description string
	Author                       string
	Downloads                    int64
	// ClientOnly tells that no version is for a server.
	ClientOnly bool
}

// Reference names the project beyond doubt, as in "modrinth:worldedit".
func (p Project) Reference() string { return strings.ToLower(string(p.Service)) + ":" + p.Slug }

// ParseReference reads what Reference writes, or the address of a project's page.
func ParseReference(text string) (service Service, slug string, ok bool) {
	prefix, rest, _ := strings.Cut(text, ":")
	for _, service := range []Service{Modrinth, Hangar} {
		if strings.EqualFold(prefix, string(service)) {
			return service, strings.TrimSpace(rest), true
		}
	}
	page, err := url.Parse(text)
	if err != nil {
		return "", "", false
	}
	// The pages are modrinth.com/KIND/SLUG and hangar.papermc.io/OWNER/SLUG.
	service, ok = map[string]Service{"modrinth.com": Modrinth, "www.modrinth.com": Modrinth, "hangar.papermc.io": Hangar}[page.Host]
	if parts := strings.Split(page.Path, "/"); ok && len(parts) > 2 {
		return service, parts[2], true
	}
	return "", "", false
}

// Page is a part of a search's results.
type Page struct {
	Projects []Project
	// Total counts the results on all pages.
	Total int
}

// Version is one build of a project.
type Version struct {
	ID, Number string
	// Stable is false for an alpha, a beta or a snapshot.
	Stable    bool
	Published time.Time
	// Releases are those of the game for which its author has marked it.
	Releases   []string
	ClientOnly bool
	// FileName is as the service gives it, and may be anything. File has no URL if the service does not hold the jar.
	FileName string
	File     download.File
	// Elsewhere is where the author points for a jar that the service does not hold.
	Elsewhere string
	Needs     []Need
	// Rivals are the ids of the projects that it cannot be used with.
	Rivals []string
}

// MarkedFor reports whether the author has marked the build for that release.
func (v Version) MarkedFor(release string) bool { return slices.Contains(v.Releases, release) }

// Need is a required dependency. One that is not on the same service has only a Name.
type Need struct {
	ProjectID string
	// VersionID is set if the author names one build.
	VersionID string
	Name      string
}

// Digests are a jar's hashes, in hexadecimal.
type Digests struct{ SHA256, SHA512 string }

// Match reports whether sum is one of them.
func (d Digests) Match(sum download.Checksum) bool {
	return sum.Hex != "" && (strings.EqualFold(sum.Hex, d.SHA256) || strings.EqualFold(sum.Hex, d.SHA512))
}

// Known is what a service knows of a jar.
type Known struct {
	Project Project
	// Installed is the jar's own version. It is empty if that is too far back to be found.
	Installed Version
	// Stable is the newest stable build for the server, and Latest the newest of any kind. Either may be nil.
	Stable, Latest *Version
}

// Best returns the build to have on that release, or nil if there is none. It is a stable one
// unless the jar is not stable itself, or only an unstable build is marked for the release.
func (k Known) Best(release string) *Version {
	if k.Installed.ID != "" && !k.Installed.Stable || k.Stable == nil && !k.Installed.MarkedFor(release) {
		return k.Latest
	}
	return k.Stable
}

// escapePath makes text one element of an address. No id or slug is made of dots alone.
func escapePath(text string) string {
	if strings.Trim(text, ".") == "" {
		return "-"
	}
	return url.PathEscape(text)
}
