package repository

import (
	"context"
	"errors"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/download"
)

const (
	hangarAPI = "https://hangar.papermc.io/api/v1"
	// hangarPageSize is the most that Hangar gives at once.
	hangarPageSize = 25
	// maxHangarVersions bounds how far back a project's versions are read. Some publish every commit.
	maxHangarVersions = 500
)

type hangar struct {
	client *download.Client
	// pace keeps below Hangar's 20 requests in 5 s and overdraft of 100, of which its answers say nothing.
	pace *rate.Limiter
}

func newHangar() (hangar, error) {
	client, err := download.NewClient("hangar.papermc.io", "hangarcdn.papermc.io")
	return hangar{client, rate.NewLimiter(4, 80)}, err
}

func (hangar) Service() Service                  { return Hangar }
func (h hangar) Client() *download.Client        { return h.client }
func (hangar) Serves(server plugins.Server) bool { return hangarPlatform(server) != "" }

func hangarPlatform(server plugins.Server) string {
	return map[plugins.Loader]string{plugins.Paper: "PAPER", plugins.Bukkit: "PAPER", plugins.Velocity: "VELOCITY", plugins.BungeeCord: "WATERFALL"}[server.Loader]
}

func hangarGet[Document any](ctx context.Context, h hangar, path string, query url.Values) (document Document, err error) {
	if err := h.pace.Wait(ctx); err != nil {
		return document, err
	}
	return download.GetJSON[Document](ctx, h.client, strings.TrimSuffix(hangarAPI+path+"?"+query.Encode(), "?"), download.Checksum{})
}

type hangarPage[Item any] struct {
	Pagination struct{ Count int }
	Result     []Item
}

// hangarFilter asks for a page of what suits server. The parameter for the release has two names.
func hangarFilter(server plugins.Server, releaseParameter string, offset, limit int) url.Values {
	query := url.Values{"offset": {strconv.Itoa(offset)}, "limit": {strconv.Itoa(limit)}}
	if platform := hangarPlatform(server); platform != "" {
		if query.Set("platform", platform); platform == "PAPER" && server.Release != "" {
			query.Set(releaseParameter, server.Release)
		}
	}
	return query
}

type hangarProject struct {
	ID                int64
	Name, Description string
	Namespace         struct{ Owner, Slug string }
	Stats             struct{ Downloads int64 }
}

func (p hangarProject) project() Project {
	return Project{
		Service: Hangar, ID: strconv.FormatInt(p.ID, 10), Slug: p.Namespace.Slug, Title: p.Name,
		Description: p.Description, Author: p.Namespace.Owner, Downloads: p.Stats.Downloads,
	}
}

func (h hangar) Search(ctx context.Context, text string, server plugins.Server, offset, limit int) (Page, error) {
	query := hangarFilter(server, "version", offset, min(limit, hangarPageSize))
	query.Set("query", text)
	found, err := hangarGet[hangarPage[hangarProject]](ctx, h, "/projects", query)
	page := Page{Total: found.Pagination.Count}
	for _, p := range found.Result[:min(len(found.Result), limit)] {
		page.Projects = append(page.Projects, p.project())
	}
	return page, err
}

func (h hangar) Project(ctx context.Context, idOrSlug string) (Project, error) {
	found, err := hangarGet[hangarProject](ctx, h, "/projects/"+escapePath(idOrSlug), nil)
	return found.project(), err
}

type hangarVersion struct {
	ID        int64
	Name      string
	CreatedAt time.Time
	Channel   struct {
		Name  string
		Flags []string
	}
	Downloads map[string]struct {
		FileInfo struct {
			Name, SHA256Hash string
			SizeBytes        int64
		}
		DownloadURL, ExternalURL string
	}
	PluginDependencies map[string][]struct {
		Name      string
		ProjectID int64
		Required  bool
	}
	PlatformDependencies map[string][]string
}

func (v hangarVersion) version(platform string) Version {
	jar := v.Downloads[platform]
	// Authors name their channels, and not all of them flag the unstable ones.
	unstable := slices.Contains(v.Channel.Flags, "UNSTABLE") || slices.Contains([]string{"snapshot", "alpha", "beta", "dev"}, strings.ToLower(v.Channel.Name))
	version := Version{
		ID: strconv.FormatInt(v.ID, 10), Number: v.Name, Stable: !unstable, Published: v.CreatedAt,
		Releases: v.PlatformDependencies[platform], FileName: jar.FileInfo.Name, Elsewhere: jar.ExternalURL,
		File: download.File{URL: jar.DownloadURL, Size: jar.FileInfo.SizeBytes, Checksum: download.Checksum{Algorithm: download.SHA256, Hex: jar.FileInfo.SHA256Hash}},
	}
	for _, other := range v.PluginDependencies[platform] {
		if other.Required && other.ProjectID != 0 {
			version.Needs = append(version.Needs, Need{ProjectID: strconv.FormatInt(other.ProjectID, 10), Name: other.Name})
		} else if other.Required {
			version.Needs = append(version.Needs, Need{Name: other.Name})
		}
	}
	return version
}

func (h hangar) Versions(ctx context.Context, project Project, server plugins.Server) iter.Seq2[Version, error] {
	return func(yield func(Version, error) bool) {
		for offset := 0; offset < maxHangarVersions; {
			page, err := hangarGet[hangarPage[hangarVersion]](ctx, h, "/projects/"+escapePath(project.ID)+"/versions", hangarFilter(server, "platformVersion", offset, hangarPageSize))
			if err != nil {
				yield(Version{}, err)
				return
			}
			for _, v := range page.Result {
				if !yield(v.version(hangarPlatform(server)), nil) {
					return
				}
			}
			if offset += len(page.Result); len(page.Result) == 0 || offset >= page.Pagination.Count {
				return
			}
		}
	}
}

// Recognise returns what it has found so far along with any error, since each jar takes requests of its own.
func (h hangar) Recognise(ctx context.Context, jars []Digests, server plugins.Server) (map[Digests]Known, error) {
	known := map[Digests]Known{}
	for _, jar := range jars {
		found, err := hangarGet[hangarProject](ctx, h, "/versions/hash/"+jar.SHA256, nil)
		if errors.Is(err, download.ErrNotFound) {
			continue
		} else if err != nil {
			return known, err
		}
		one, err := h.readHistory(ctx, found.project(), jar, server)
		if err != nil {
			return known, err
		}
		known[jar] = one
	}
	return known, nil
}

// readHistory goes back through a project's versions to the jar's own, since a look-up by hash gives only the project.
func (h hangar) readHistory(ctx context.Context, project Project, jar Digests, server plugins.Server) (Known, error) {
	known, release := Known{Project: project}, server.Release
	server.Release = ""
	for v, err := range h.Versions(ctx, project, server) {
		if err != nil {
			return Known{}, err
		}
		if release == "" || v.MarkedFor(release) {
			if known.Latest == nil {
				known.Latest = &v
			}
			if known.Stable == nil && v.Stable {
				known.Stable = &v
			}
		}
		if jar.Match(v.File.Checksum) {
			known.Installed = v
			break
		}
	}
	return known, nil
}
