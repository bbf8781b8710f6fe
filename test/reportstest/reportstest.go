// Package reportstest gives tests the real data generator's output, which is
// kept outside the repository in merged files. Without it, tests are skipped.
package reportstest

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// imported holds each protocol's *gamedata.Release for the life of the test binary.
var imported sync.Map

// Release returns a protocol's embedded data, or else imports it.
func Release(t testing.TB, protocol int) *gamedata.Release {
	t.Helper()
	if release, err := gamedata.ByProtocol(protocol); err == nil {
		return release
	}
	return Import(t, protocol)
}

// Import returns a protocol's data as read from its reports.
func Import(t testing.TB, protocol int) *gamedata.Release {
	t.Helper()
	if release, ok := imported.Load(protocol); ok {
		return release.(*gamedata.Release)
	}
	release, err := reports.Read(Files(t, protocol), protocol)
	testkit.Check(t, err)
	imported.Store(protocol, release)
	return release
}

// Dir writes Files into a temporary folder, as --reports takes it.
func Dir(t testing.TB, protocol int) string {
	t.Helper()
	files := map[string]string{}
	for name, file := range Files(t, protocol) {
		files[name] = string(file.Data)
	}
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, files)
	return dir
}

// Files lays out a protocol's reports as the generator writes them.
func Files(t testing.TB, protocol int) fstest.MapFS {
	t.Helper()
	files := fstest.MapFS{
		"reports/packets.json":    {Data: Raw(t, protocol, "packets.json")},
		"reports/blocks.json":     {Data: Raw(t, protocol, "blocks.json.gz")},
		"reports/registries.json": {Data: Raw(t, protocol, "registries.json.gz")},
	}
	split := func(folder string, merged []byte) {
		for name, content := range members(t, merged) {
			files[folder+"/"+name+".json"] = &fstest.MapFile{Data: content}
		}
	}
	if items := Raw(t, protocol, "item_components.json.gz"); protocol <= 774 {
		files["reports/items.json"] = &fstest.MapFile{Data: items}
	} else {
		split("reports/minecraft/components/item", items)
	}
	split("data/minecraft/recipe", Raw(t, protocol, "recipes.json.gz"))
	for registry, tags := range members(t, Raw(t, protocol, "tags.json.gz")) {
		split("data/minecraft/tags/"+registry, tags)
	}
	return files
}

// Raw returns one of a protocol's kept files, unpacked.
func Raw(t testing.TB, protocol int, name string) []byte {
	t.Helper()
	file, err := os.Open(testkit.RealData(t, "gamedata", gamedata.VersionOf(protocol), name))
	testkit.Check(t, err)
	defer file.Close()
	var reader io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		reader, err = gzip.NewReader(file)
		testkit.Check(t, err)
	}
	content, err := io.ReadAll(reader)
	testkit.Check(t, err)
	return content
}

func members(t testing.TB, object []byte) map[string]json.RawMessage {
	t.Helper()
	var members map[string]json.RawMessage
	testkit.Check(t, json.Unmarshal(object, &members))
	return members
}
