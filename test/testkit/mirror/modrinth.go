package mirror

import (
	"crypto/sha1"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

func modrinthRoutes() map[string]func(projectList, *http.Request) any {
	return map[string]func(projectList, *http.Request) any{
		"GET /search": projectList.modrinthSearch,
		"GET /project/{key}": func(all projectList, r *http.Request) any {
			if p, ok := all.find(r.PathValue("key")); ok {
				return p.modrinth("id")
			}
			return nil
		},
		"GET /projects": func(all projectList, r *http.Request) any {
			found := []object{}
			for _, key := range listIn[string](r, "ids") {
				if p, ok := all.find(key); ok {
					found = append(found, p.modrinth("id"))
				}
			}
			return found
		},
		"GET /project/{key}/version": func(all projectList, r *http.Request) any {
			if p, ok := all.find(r.PathValue("key")); ok {
				return all.modrinthVersions(p, versionFilter{Loaders: listIn[string](r, "loaders"), Releases: listIn[string](r, "game_versions")})
			}
			return nil
		},
		"POST /version_files":        func(all projectList, r *http.Request) any { return all.modrinthByHash(r, false) },
		"POST /version_files/update": func(all projectList, r *http.Request) any { return all.modrinthByHash(r, true) },
	}
}

// listIn reads a parameter that holds a JSON list.
func listIn[Item any](r *http.Request, name string) (items []Item) {
	_ = json.Unmarshal([]byte(r.FormValue(name)), &items) // It may be absent.
	return items
}

func (p Project) environment() string {
	return map[bool]string{false: "server_only", true: "client_only"}[p.ClientOnly]
}

// modrinth gives the project with its id under the key that the endpoint uses.
func (p Project) modrinth(idKey string) object {
	return object{
		idKey: p.key(), "slug": p.slug(), "title": p.Title, "description": p.Description, "downloads": p.Downloads, "project_type": "mod",
		"environment": []string{p.environment()}, "server_side": map[bool]string{false: "required", true: "unsupported"}[p.ClientOnly],
	}
}

func (all projectList) modrinthSearch(r *http.Request) any {
	var hits []object
	for _, p := range all {
		facts := []string{"project_id:" + p.key()}
		for _, b := range p.Builds {
			facts = append(facts, "categories:"+b.Loader, "project_type:"+map[bool]string{true: "plugin", false: "mod"}[b.Loader == "paper"])
			for _, release := range b.Releases {
				facts = append(facts, "versions:"+release)
			}
		}
		if p.matches(r.FormValue("query")) && !slices.ContainsFunc(listIn[[]string](r, "facets"), func(facet []string) bool { return !allows(facet, facts...) }) {
			hit := p.modrinth("project_id")
			hit["author"], hits = p.Author, append(hits, hit)
		}
	}
	return object{"hits": pageOf(r, hits, 100), "total_hits": len(hits)}
}

// allows reports whether a filter is empty or has one of the values.
func allows(filter []string, values ...string) bool {
	return len(filter) == 0 || slices.ContainsFunc(values, func(value string) bool { return slices.Contains(filter, value) })
}

type versionFilter struct {
	Loaders  []string
	Releases []string `json:"game_versions"`
	Types    []string `json:"version_types"`
}

func (b Build) channel() string { return map[bool]string{false: "release", true: "beta"}[b.Beta] }

func (all projectList) modrinthVersions(p Project, filter versionFilter) []object {
	versions := []object{}
	for i, b := range slices.Backward(p.Builds) {
		if allows(filter.Loaders, b.Loader) && allows(filter.Releases, b.Releases...) && allows(filter.Types, b.channel()) {
			versions = append(versions, all.modrinthVersion(p, i))
		}
	}
	return versions
}

func (all projectList) modrinthVersion(p Project, index int) object {
	b, dependencies := p.Builds[index], []object{}
	for i, title := range slices.Concat(b.Needs, b.Rivals) {
		dependency := object{"version_id": nil, "project_id": nil, "file_name": title, "dependency_type": map[bool]string{true: "required", false: "incompatible"}[i < len(b.Needs)]}
		if other, ok := all.find(title); ok {
			dependency["project_id"], dependency["file_name"] = other.key(), nil
		}
		dependencies = append(dependencies, dependency)
	}
	file := func(name, address, content string, primary bool) object {
		hashes := object{"sha1": fmt.Sprintf("%x", sha1.Sum([]byte(content))), "sha512": fmt.Sprintf("%x", sha512.Sum512([]byte(content)))}
		return object{"url": address, "filename": name, "primary": primary, "size": len(content), "hashes": hashes}
	}
	return object{
		"id": fmt.Sprintf("V%03d%04d", p.id, index), "project_id": p.key(), "version_number": b.Number, "version_type": b.channel(),
		"date_published": published(index), "loaders": []string{b.Loader}, "game_versions": b.Releases, "environment": p.environment(), "dependencies": dependencies,
		"files": []object{file("addon.jar", strings.Replace(b.URL, "file.jar", "addon.jar", 1), b.Addon, false), file(b.FileName, b.URL, b.Jar, true)},
	}
}

func (all projectList) modrinthByHash(r *http.Request, newest bool) any {
	var query struct {
		versionFilter
		Hashes    []string
		Algorithm string
	}
	if json.NewDecoder(r.Body).Decode(&query) != nil || query.Algorithm != "sha512" || r.Header.Get("Content-Type") != "application/json" {
		return errors.New("invalid input")
	}
	found := object{}
	for _, p := range all {
		for i, b := range p.Builds {
			for _, content := range []string{b.Jar, b.Addon} {
				hash := fmt.Sprintf("%x", sha512.Sum512([]byte(content)))
				if !slices.Contains(query.Hashes, hash) {
					continue
				} else if !newest {
					found[hash] = all.modrinthVersion(p, i)
				} else if versions := all.modrinthVersions(p, query.versionFilter); len(versions) > 0 {
					found[hash] = versions[0]
				}
			}
		}
	}
	return found
}
