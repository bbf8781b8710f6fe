package installer

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzPublishedFile takes what a service says of a build. One that passes would come over HTTPS from
// the service's own hosts, and land among the jars and in the cache. Nothing is fetched.
func FuzzPublishedFile(f *testing.F) {
	f.Setenv("MCSTEWARD_MIRROR", "")
	sources, err := repository.Open()
	testkit.Check(f, err)
	sum := strings.Repeat("aB", 64)
	f.Add("homes-1.jar", "https://cdn.modrinth.com/data/x/homes-1.jar", sum, int64(1000))
	f.Add(`..\start.jar`, "https://cdn.modrinth.com@other.example/", "../"+sum[3:], int64(-1))
	f.Fuzz(func(t *testing.T, name, address, sum string, size int64) {
		file := download.File{URL: address, Size: size, Checksum: download.Checksum{Algorithm: download.SHA512, Hex: sum}}
		if checkFile(sources[0], repository.Version{FileName: name, File: file}) != nil {
			return
		}
		if place := path.Join("plugins", name); path.Dir(place) != "plugins" || path.Ext(place) != ".jar" || strings.ContainsAny(name, "\\\x00\n") {
			t.Errorf("the jar would be %q", place)
		}
		if place := (cache{"cache"}).path(file); filepath.Dir(place) != "cache" {
			t.Errorf("it would be cached as %q", place)
		}
		if from, err := url.Parse(address); err != nil || from.Scheme != "https" || !strings.HasSuffix(strings.ToLower(from.Hostname()), ".modrinth.com") {
			t.Errorf("it would come from %q", address)
		}
	})
}
