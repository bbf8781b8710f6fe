package mirror

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

func hangarRoutes() map[string]func(projectList, *http.Request) any {
	return map[string]func(projectList, *http.Request) any{
		"GET /projects": func(all projectList, r *http.Request) any {
			var found []object
			for _, p := range all {
				if p.matches(r.FormValue("query")) && slices.ContainsFunc(p.Builds, func(b Build) bool { return b.onHangarFor(r, "version") }) {
					found = append(found, p.hangar())
				}
			}
			return hangarPage(r, found)
		},
		"GET /projects/{key}": func(all projectList, r *http.Request) any {
			if p, ok := all.find(r.PathValue("key")); ok {
				return p.hangar()
			}
			return nil
		},
		"GET /projects/{key}/versions": func(all projectList, r *http.Request) any {
			p, ok := all.find(r.PathValue("key"))
			if !ok {
				return nil
			} else if r.FormValue("platformVersion") != "" && r.FormValue("platform") == "" {
				return errors.New("the platform is required")
			}
			var found []object
			for i, b := range slices.Backward(p.Builds) {
				if b.onHangarFor(r, "platformVersion") {
					found = append(found, all.hangarVersion(p, i))
				}
			}
			return hangarPage(r, found)
		},
		"GET /versions/hash/{hash}": func(all projectList, r *http.Request) any {
			for _, p := range all {
				if slices.ContainsFunc(p.Builds, func(b Build) bool { return b.sha256() == r.PathValue("hash") }) {
					return p.hangar()
				}
			}
			return nil
		},
	}
}

func (b Build) sha256() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(b.Jar))) }

func (b Build) onHangarFor(r *http.Request, releaseParameter string) bool {
	return allows(r.URL.Query()["platform"], "PAPER") && allows(r.URL.Query()[releaseParameter], b.Releases...)
}

func hangarPage(r *http.Request, all []object) object {
	return object{"pagination": object{"count": len(all)}, "result": pageOf(r, all, 25)}
}

func (p Project) hangar() object {
	return object{
		"id": p.id, "name": p.Title, "description": p.Description,
		"namespace": object{"owner": p.Author, "slug": p.slug()}, "stats": object{"downloads": p.Downloads},
	}
}

func (all projectList) hangarVersion(p Project, index int) object {
	b, needs := p.Builds[index], []object{}
	for _, title := range b.Needs {
		need := object{"name": title, "required": true, "projectId": nil, "externalUrl": "https://elsewhere.example/", "platform": "PAPER"}
		if other, ok := all.find(title); ok {
			need["projectId"], need["externalUrl"] = other.id, nil
		}
		needs = append(needs, need)
	}
	jar := object{"fileInfo": object{"name": b.FileName, "sizeBytes": len(b.Jar), "sha256Hash": b.sha256()}, "externalUrl": nil, "downloadUrl": b.URL}
	if b.External {
		jar = object{"fileInfo": nil, "externalUrl": b.URL, "downloadUrl": nil}
	}
	channel := object{"name": "Release", "flags": []string{"PINNED"}}
	if b.Beta {
		channel = object{"name": "Nightly", "flags": []string{"UNSTABLE"}}
	}
	return object{
		"id": p.id*1000 + index, "projectId": p.id, "name": b.Number, "createdAt": published(index), "channel": channel, "author": p.Author,
		"downloads": object{"PAPER": jar}, "pluginDependencies": object{"PAPER": needs}, "platformDependencies": object{"PAPER": b.Releases},
	}
}
