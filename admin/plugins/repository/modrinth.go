package repository

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const modrinthAPI = "https://api.modrinth.com/v2"

type modrinth struct{ client *download.Client }

func newModrinth() (modrinth, error) {
	client, err := download.NewClient("*.modrinth.com")
	return modrinth{client}, err
}

func (modrinth) Service() Service                  { return Modrinth }
func (m modrinth) Client() *download.Client        { return m.client }
func (modrinth) Serves(server plugins.Server) bool { return len(modrinthLoaders(server)) > 0 }

// modrinthLoaders names the loaders whose builds the server takes, its own first.
func modrinthLoaders(server plugins.Server) []string {
	switch server.Flavour {
	case "Folia":
		return []string{"folia"}
	case "Purpur":
		return []string{"purpur", "paper", "spigot", "bukkit"}
	case "Waterfall":
		return []string{"waterfall", "bungeecord"}
	}
	return map[plugins.Loader][]string{
		plugins.Paper: {"paper", "spigot", "bukkit"}, plugins.Bukkit: {"spigot", "bukkit"},
		plugins.Fabric: {"fabric"}, plugins.Quilt: {"quilt", "fabric"}, plugins.Forge: {"forge"}, plugins.NeoForge: {"neoforge"},
		plugins.Velocity: {"velocity"}, plugins.BungeeCord: {"bungeecord"},
	}[server.Loader]
}

func modrinthGet[Document any](ctx context.Context, m modrinth, path string, query url.Values) (Document, error) {
	return download.GetJSON[Document](ctx, m.client, strings.TrimSuffix(modrinthAPI+path+"?"+query.Encode(), "?"), download.Checksum{})
}

// jsonList is how Modrinth takes a list in an address.
func jsonList[Item string | []string](items []Item) []string {
	text, _ := json.Marshal(items) // Strings can always be written.
	return []string{string(text)}
}

func isClientEnvironment(environment string) bool {
	return environment == "client_only" || environment == "singleplayer_only"
}

// modrinthProject is a project, or a search's hit, which has a ProjectID and an Author instead of an ID and a Team.
type modrinthProject struct {
	ID, Slug, Title, Description, Author string
	ProjectID                            string `json:"project_id"`
	Downloads                            int64
	Environment                          []string
	ServerSide                           string `json:"server_side"`
}

func (p modrinthProject) project() Project {
	clientOnly := p.ServerSide == "unsupported" // The older field, which cannot tell versions apart.
	if len(p.Environment) > 0 && !slices.Contains(p.Environment, "unknown") {
		clientOnly = !slices.ContainsFunc(p.Environment, func(one string) bool { return !isClientEnvironment(one) })
	}
	id := cmp.Or(p.ProjectID, p.ID)
	return Project{
		Service: Modrinth, ID: id, Slug: cmp.Or(p.Slug, id), Title: p.Title, Description: p.Description,
		Author: p.Author, Downloads: p.Downloads, ClientOnly: clientOnly,
	}
}

type modrinthHits struct {
	Hits  []modrinthProject
	Total int `json:"total_hits"`
}

func (m modrinth) search(ctx context.Context, query string, facets [][]string, offset, limit int) (modrinthHits, error) {
	return modrinthGet[modrinthHits](ctx, m, "/search", url.Values{
		"query": {query}, "facets": jsonList(facets), "offset": {strconv.Itoa(offset)}, "limit": {strconv.Itoa(limit)},
	})
}

// anyOf is a facet that holds if the field has one of the values.
func anyOf(field string, values ...string) (facet []string) {
	for _, value := range values {
		facet = append(facet, field+":"+value)
	}
	return facet
}

func (m modrinth) Search(ctx context.Context, query string, server plugins.Server, offset, limit int) (Page, error) {
	facets := [][]string{anyOf("project_type", "mod", "plugin")}
	if m.Serves(server) {
		facets = append(facets, anyOf("categories", modrinthLoaders(server)...))
	}
	if server.Release != "" {
		facets = append(facets, anyOf("versions", server.Release))
	}
	// Client-only mods are dropped here, not by a facet, which would also drop projects that state no environment.
	found, err := m.search(ctx, query, facets, offset, limit)
	page := Page{Total: found.Total}
	for _, hit := range found.Hits[:min(len(found.Hits), limit)] {
		page.Projects = append(page.Projects, hit.project())
	}
	return page, err
}

func (m modrinth) Project(ctx context.Context, idOrSlug string) (Project, error) {
	found, err := modrinthGet[modrinthProject](ctx, m, "/project/"+escapePath(idOrSlug), nil)
	if err != nil {
		return Project{}, err
	}
	projects := []Project{found.project()}
	if err := m.nameAuthors(ctx, projects); err != nil || projects[0].Author != "" {
		return projects[0], err
	}
	// A project that is unlisted or archived is in no search.
	members, err := modrinthGet[[]struct{ User struct{ Username string } }](ctx, m, "/project/"+escapePath(found.ID)+"/members", nil)
	var names []string
	for _, member := range members {
		names = append(names, member.User.Username)
	}
	if projects[0].Author = strings.Join(names, ", "); errors.Is(err, download.ErrNotFound) {
		err = nil
	}
	return projects[0], err
}

// batch bounds the ids in one address.
const batch = 100

// nameAuthors asks the search, which alone names the person or organisation that owns a project.
func (m modrinth) nameAuthors(ctx context.Context, projects []Project) error {
	var ids []string
	for _, project := range projects {
		ids = append(ids, project.ID)
	}
	found, err := m.search(ctx, "", [][]string{anyOf("project_id", ids...)}, 0, batch)
	for _, hit := range found.Hits {
		if i := slices.Index(ids, hit.ProjectID); i >= 0 {
			projects[i].Author = hit.Author
		}
	}
	return err
}

type modrinthFile struct {
	URL, Filename string
	Primary       bool
	Size          int64
	Hashes        struct{ SHA512 string }
}

type modrinthVersion struct {
	ID, Environment string
	ProjectID       string    `json:"project_id"`
	Number          string    `json:"version_number"`
	Type            string    `json:"version_type"`
	Published       time.Time `json:"date_published"`
	Releases        []string  `json:"game_versions"`
	Loaders         []string
	Files           []modrinthFile
	Dependencies    []struct {
		ProjectID string `json:"project_id"`
		VersionID string `json:"version_id"`
		FileName  string `json:"file_name"`
		Type      string `json:"dependency_type"`
	}
}

func (v modrinthVersion) version() Version {
	version := Version{
		ID: v.ID, Number: v.Number, Stable: v.Type == "release", Published: v.Published,
		Releases: v.Releases, ClientOnly: isClientEnvironment(v.Environment),
	}
	if len(v.Files) > 0 { // Where none is marked, the first is the primary one.
		file := v.Files[max(slices.IndexFunc(v.Files, func(f modrinthFile) bool { return f.Primary }), 0)]
		version.FileName = file.Filename
		version.File = download.File{URL: file.URL, Size: file.Size, Checksum: download.Checksum{Algorithm: download.SHA512, Hex: file.Hashes.SHA512}}
	}
	for _, other := range v.Dependencies {
		if other.Type == "required" {
			version.Needs = append(version.Needs, Need{ProjectID: other.ProjectID, VersionID: other.VersionID, Name: other.FileName})
		} else if other.Type == "incompatible" && other.ProjectID != "" && other.VersionID == "" {
			version.Rivals = append(version.Rivals, other.ProjectID)
		}
	}
	return version
}

func (m modrinth) Versions(ctx context.Context, project Project, server plugins.Server) iter.Seq2[Version, error] {
	return func(yield func(Version, error) bool) {
		loaders := modrinthLoaders(server)
		query := url.Values{"loaders": jsonList(loaders), "include_changelog": {"false"}}
		if server.Release != "" {
			query["game_versions"] = jsonList([]string{server.Release})
		}
		all, err := modrinthGet[[]modrinthVersion](ctx, m, "/project/"+escapePath(project.ID)+"/version", query)
		if err != nil {
			yield(Version{}, err)
			return
		}
		// One version may be published once for each loader. Those builds stand together, the server's own first.
		newest := map[string]int64{}
		for _, v := range all {
			newest[v.Number] = max(newest[v.Number], v.Published.UnixMilli())
		}
		closeness := func(v modrinthVersion) int {
			return slices.IndexFunc(loaders, func(loader string) bool { return slices.Contains(v.Loaders, loader) })
		}
		sorting.Stable(all, func(a, b modrinthVersion) int {
			return cmp.Or(cmp.Compare(newest[b.Number], newest[a.Number]), closeness(a)-closeness(b), b.Published.Compare(a.Published))
		})
		for _, v := range all {
			if closeness(v) >= 0 && !yield(v.version(), nil) {
				return
			}
		}
	}
}

// hashQuery is the body of both look-ups by hash.
type hashQuery struct {
	Hashes    []string `json:"hashes"`
	Algorithm string   `json:"algorithm"`
	Loaders   []string `json:"loaders,omitempty"`
	Releases  []string `json:"game_versions,omitempty"`
	Types     []string `json:"version_types,omitempty"`
}

func (m modrinth) Recognise(ctx context.Context, jars []Digests, server plugins.Server) (map[Digests]Known, error) {
	ask := func(path string, query hashQuery) (map[string]modrinthVersion, error) {
		return download.PostJSON[map[string]modrinthVersion](ctx, m.client, modrinthAPI+path, query)
	}
	query := hashQuery{Algorithm: "sha512"}
	for _, jar := range jars {
		query.Hashes = append(query.Hashes, jar.SHA512)
	}
	installed, err := ask("/version_files", query)
	if err != nil || len(installed) == 0 {
		return nil, err
	}
	query.Hashes, query.Loaders = slices.Sorted(maps.Keys(installed)), modrinthLoaders(server)
	if server.Release != "" {
		query.Releases = []string{server.Release}
	}
	latest, err := ask("/version_files/update", query)
	if err != nil {
		return nil, err
	}
	query.Types = []string{"release"}
	stable, err := ask("/version_files/update", query)
	if err != nil {
		return nil, err
	}
	projects, err := m.projectsOf(ctx, installed)
	if err != nil {
		return nil, err
	}
	known := map[Digests]Known{}
	for _, jar := range jars {
		pick := func(from map[string]modrinthVersion) *Version {
			if v, ok := from[jar.SHA512]; ok {
				return new(v.version())
			}
			return nil
		}
		own := installed[jar.SHA512]
		// A version's further files, such as add-ons, are other plugins than the primary one that an update would bring.
		if project, ok := projects[own.ProjectID]; ok && jar.Match(own.version().File.Checksum) {
			known[jar] = Known{Project: project, Installed: own.version(), Stable: pick(stable), Latest: pick(latest)}
		}
	}
	return known, nil
}

func (m modrinth) projectsOf(ctx context.Context, versions map[string]modrinthVersion) (map[string]Project, error) {
	projects := map[string]Project{}
	for _, v := range versions {
		projects[v.ProjectID] = Project{Service: Modrinth, ID: v.ProjectID, Slug: v.ProjectID, Title: v.ProjectID}
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(projects)), batch) {
		found, err := modrinthGet[[]modrinthProject](ctx, m, "/projects", url.Values{"ids": jsonList(ids)})
		var some []Project
		for _, p := range found {
			some = append(some, p.project())
		}
		if len(some) > 0 {
			err = m.nameAuthors(ctx, some)
		}
		if err != nil {
			return nil, err
		}
		for _, p := range some {
			projects[p.ID] = p
		}
	}
	return projects, nil
}

// ProjectOf returns the project that a need stands for. Modrinth lets a need name a build alone.
func ProjectOf(ctx context.Context, source Source, need Need) (Project, error) {
	if m, ok := source.(modrinth); ok && need.ProjectID == "" {
		version, err := modrinthGet[modrinthVersion](ctx, m, "/version/"+escapePath(need.VersionID), nil)
		if err != nil {
			return Project{}, err
		}
		need.ProjectID = version.ProjectID
	}
	return source.Project(ctx, need.ProjectID)
}
