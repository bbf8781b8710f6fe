package install

import (
	"crypto/sha1"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// FuzzServerListings chooses a server from any list of releases and any document about one, in which SUM stands for that document's hash.
// The choice is the release that was asked for, with enough Java, and only Fabric's has no kind of checksum.
func FuzzServerListings(f *testing.F) {
	f.Add(`{"versions":{"1.21":["1.21.4"]}}`, `[{"id":1,"channel":"STABLE","downloads":{"server:default":{"url":"a"}}},{"id":2},null]`)
	f.Add(`{"versions":[{"id":"1.21.4","url":"https://a.mojang.com/one","sha1":"SUM"}]}`, `{"downloads":{"server":{"url":"a"}},"javaVersion":{"majorVersion":-1}}`)
	f.Add(`[{"version":"1.21.4"}]`, `[{"version":"a/b?","stable":true}]`)
	f.Add(`null`, `{`)
	var documents atomic.Value
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		both := documents.Load().([2]string)
		switch "https:/" + r.URL.Path {
		case paperProject, mojangManifest, fabricVersions + "/game":
			_, _ = io.WriteString(w, both[0])
		case paperProject + "/versions/1.21.4":
			_, _ = io.WriteString(w, "{}")
		default:
			_, _ = io.WriteString(w, both[1])
		}
	}))
	f.Cleanup(mirror.Close)
	f.Setenv(download.MirrorVariable, mirror.URL)
	from, err := newSource(f.TempDir(), report{})
	testkit.Check(f, err)
	f.Fuzz(func(t *testing.T, releases, details string) {
		documents.Store([2]string{strings.ReplaceAll(releases, "SUM", fmt.Sprintf("%x", sha1.Sum([]byte(details)))), details})
		for _, kind := range []string{"paper", "vanilla", "fabric"} {
			chosen, err := chooseServer(t.Context(), from, kind, "1.21.4", "")
			if err != nil {
				testkit.Fails(t, err, "finding a "+kind+" server")
				continue
			}
			if chosen.Release != "1.21.4" || chosen.Java < launch.JavaForRelease("1.21.4") || (chosen.File.Checksum == download.Checksum{}) != (kind == "fabric") {
				t.Errorf("the %s server is %+v", kind, chosen)
			}
			rest, isFabric := strings.CutPrefix(chosen.File.URL, fabricVersions+"/loader/1.21.4/")
			if kind == "fabric" && (!isFabric || strings.Count(rest, "/") != 3 || strings.ContainsAny(rest, "?#")) {
				t.Errorf("Fabric comes from %s", chosen.File.URL)
			}
		}
	})
}
