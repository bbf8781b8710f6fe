package mirror

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Project is a plugin or mod on Modrinth or, if Hangar is set, there.
type Project struct {
	Hangar bool
	// Title also gives the slug, in lower case. Author is "someone" unless it is set.
	Title, Author, Description string
	Downloads                  int
	ClientOnly                 bool
	// Builds are in the order of their publication.
	Builds []Build

	id int
}

// Build is one version of a project.
type Build struct {
	Number string
	// Jar is the file's content.
	Jar string
	// Addon is the content of a second file, on Modrinth.
	Addon string
	// Loader is "paper" and Releases is 1.21.4 unless they are set. Hangar has only Paper here.
	Loader   string
	Releases []string
	Beta     bool
	// Needs and Rivals are titles of projects on the same service. A need that is not there is an external one.
	Needs, Rivals []string
	// FileName and URL replace the usual ones. With External, Hangar only points to the URL.
	FileName, URL string
	External      bool
}

func (p Project) slug() string { return strings.ToLower(strings.ReplaceAll(p.Title, " ", "-")) }

// JarPath returns where the build with that number is served.
func (p Project) JarPath(number string) string {
	host := map[bool]string{false: "/cdn.modrinth.com/data/", true: "/hangarcdn.papermc.io/plugins/"}[p.Hangar]
	return host + p.slug() + "/versions/" + number + "/file.jar"
}

// Publish adds projects, or replaces those with the same title on the same service.
func (m *Mirror) Publish(projects ...Project) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range projects {
		p.Author, p.Builds = cmp.Or(p.Author, "someone"), slices.Clone(p.Builds)
		for i := range p.Builds {
			b := &p.Builds[i]
			b.Loader, b.FileName = cmp.Or(b.Loader, "paper"), cmp.Or(b.FileName, p.slug()+"-"+b.Number+".jar")
			b.URL = cmp.Or(b.URL, "https:/"+p.JarPath(b.Number))
			if b.Releases == nil {
				b.Releases = []string{"1.21.4"}
			}
			m.files[p.JarPath(b.Number)] = b.Jar
		}
		p.id = slices.IndexFunc(m.projects, func(old Project) bool { return old.Hangar == p.Hangar && old.Title == p.Title }) + 1
		if m.projects = slices.Clone(m.projects); p.id == 0 {
			p.id, m.projects = len(m.projects)+1, append(m.projects, Project{})
		}
		m.projects[p.id-1] = p
	}
}

// Serve makes content the file at path.
func (m *Mirror) Serve(path, content string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files[path] = content
}

// projectList is the projects of one service at one moment.
type projectList []Project

func (m *Mirror) projectsOn(hangar bool) projectList {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.projects), func(p Project) bool { return p.Hangar != hangar })
}

func (all projectList) find(key string) (Project, bool) {
	i := slices.IndexFunc(all, func(p Project) bool { return key == p.key() || strings.EqualFold(key, p.slug()) || key == p.Title })
	if i < 0 {
		return Project{}, false
	}
	return all[i], true
}

func (p Project) key() string {
	if p.Hangar {
		return fmt.Sprint(p.id)
	}
	return fmt.Sprintf("P%07d", p.id)
}

func (p Project) matches(query string) bool {
	return strings.Contains(strings.ToLower(p.slug()+" "+p.Title+" "+p.Description), strings.ToLower(query))
}

func published(index int) time.Time {
	return time.Date(2025, 1, 1+index, 12, 0, 0, 123456000, time.UTC)
}

// object is a JSON object whose keys are spelled out, as in the services' specifications.
type object = map[string]any

// answerJSON answers 404 for a nil document, and 400 for an error.
func answerJSON(w http.ResponseWriter, document any) {
	if err, refused := document.(error); refused {
		http.Error(w, err.Error(), http.StatusBadRequest)
	} else if document == nil {
		w.WriteHeader(http.StatusNotFound)
	} else {
		_ = json.NewEncoder(w).Encode(document) // The client has gone.
	}
}

// pageOf applies a request's offset and limit.
func pageOf(r *http.Request, all []object, most int) []object {
	offset, limit := 0, 10
	_, _ = fmt.Sscan(r.FormValue("offset"), &offset) // Either may be absent.
	_, _ = fmt.Sscan(r.FormValue("limit"), &limit)
	all = all[min(offset, len(all)):]
	return append([]object{}, all[:min(limit, most, len(all))]...)
}

// repositories routes the requests to Modrinth's and Hangar's APIs.
func (m *Mirror) repositories() *http.ServeMux {
	routes := http.NewServeMux()
	add := func(hangar bool, base string, handlers map[string]func(projectList, *http.Request) any) {
		for pattern, handle := range handlers {
			routes.HandleFunc(strings.Replace(pattern, " ", " "+base, 1), func(w http.ResponseWriter, r *http.Request) { answerJSON(w, handle(m.projectsOn(hangar), r)) })
		}
	}
	add(false, "/api.modrinth.com/v2", modrinthRoutes())
	add(true, "/hangar.papermc.io/api/v1", hangarRoutes())
	return routes
}
