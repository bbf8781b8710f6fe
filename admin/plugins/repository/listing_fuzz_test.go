package repository

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzListings has both services answer every question with any one document. A search keeps to its limit,
// paging ends, a jar is known only as a build with its own hash, and an error says what was being read.
func FuzzListings(f *testing.F) {
	f.Add(`{"hits":[{"project_id":"a","slug":"b"},{},null],"total_hits":-1,"id":"..","environment":["client_only"]}`)
	f.Add(`[{"id":"a","loaders":["paper"],"files":[{},{"primary":true,"hashes":{"sha512":"BB"}}],"dependencies":[{"dependency_type":"required"}]},null]`)
	f.Add(`{"id":1,"pagination":{"count":3},"result":[{"id":2,"downloads":{"PAPER":{"fileInfo":{"sha256Hash":"AA"}}}},{},null]}`)
	f.Add(`{"bb":{"id":"a","project_id":"b","files":[{"hashes":{"sha512":"cc"}}]}}`)
	var document atomic.Value
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text := document.Load().(string); strings.HasSuffix(r.URL.Path, "/v2/projects") && !strings.HasPrefix(text, "[") {
			_, _ = io.WriteString(w, "[]") // No one document suits both this and the look-up by hash that leads here.
		} else {
			_, _ = io.WriteString(w, text)
		}
	}))
	f.Cleanup(mirror.Close)
	f.Setenv(download.MirrorVariable, mirror.URL)
	sources, err := Open()
	testkit.Check(f, err)
	sources[1].(hangar).pace.SetLimit(rate.Inf)
	server, jar := plugins.Server{Loader: plugins.Paper, Release: "1.21.4"}, Digests{SHA256: "aa", SHA512: "bb"}
	f.Fuzz(func(t *testing.T, text string) {
		document.Store(text)
		for _, source := range sources {
			page, errSearch := source.Search(t.Context(), "a", server, 0, 2)
			if len(page.Projects) > 2 || slices.ContainsFunc(page.Projects, func(p Project) bool { return p.Service != source.Service() }) {
				t.Errorf("%s found %+v", source.Service(), page)
			}
			project, errProject := source.Project(t.Context(), "a")
			known, errKnown := source.Recognise(t.Context(), []Digests{jar}, server)
			if own := known[jar].Installed; len(known) > 1 || own.ID != "" && !jar.Match(own.File.Checksum) {
				t.Errorf("%s takes the jar for %+v", source.Service(), known)
			}
			failures, builds := []error{errSearch, errProject, errKnown}, 0
			for _, err := range source.Versions(t.Context(), project, server) {
				failures = append(failures, err)
				if builds++; builds > maxHangarVersions+len(text) {
					t.Fatalf("%s lists builds without end", source.Service())
				}
			}
			for _, err := range failures {
				if err != nil {
					testkit.Fails(t, err, "https://")
				}
			}
		}
	})
}
