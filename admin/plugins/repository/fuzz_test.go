package repository

import (
	"net/url"
	"path"
	"strings"
	"testing"
)

// FuzzReference checks that a reference reads back as itself, and that its slug stays one element of an address.
func FuzzReference(f *testing.F) {
	for _, text := range []string{"modrinth:worldedit", "HANGAR: Via", "https://modrinth.com/plugin/a%2Fb/versions", "hangar:..", "modrinth:a?b#c"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		service, slug, ok := ParseReference(text)
		if !ok {
			return
		}
		if again, same, _ := ParseReference(Project{Service: service, Slug: slug}.Reference()); again != service || same != strings.TrimSpace(slug) {
			t.Errorf("%s %q reads back as %s %q", service, slug, again, same)
		}
		address, err := url.Parse(modrinthAPI + "/project/" + escapePath(slug))
		if err != nil || path.Dir(address.EscapedPath()) != "/v2/project" || address.RawQuery+address.Fragment != "" {
			t.Errorf("%q leads to %v (%v)", slug, address, err)
		}
	})
}
