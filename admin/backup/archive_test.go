package backup

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

// writeArchive writes an archive as earlier releases did.
func (f *fixture) writeArchive(name, worlds string, content map[string]string, odd ...tar.Header) []byte {
	var out bytes.Buffer
	packed, err := zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	testkit.Check(f.t, err)
	entries := tar.NewWriter(packed)
	add := func(name, data string) {
		testkit.Check(f.t, entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(data))}))
		fmt.Fprint(entries, data)
	}
	add(manifestName, `{"format":1,"worlds":`+worlds+`}`)
	for _, header := range odd {
		testkit.Check(f.t, entries.WriteHeader(&header))
	}
	for _, name := range slices.Sorted(maps.Keys(content)) {
		if strings.Contains(name, "/") && !strings.Contains(name, "/up/") {
			testkit.Check(f.t, entries.WriteHeader(&tar.Header{Name: path.Dir(name) + "/", Mode: 0o755}))
		}
		add(name, content[name])
	}
	add(endName, fmt.Sprint(len(content)))
	testkit.Check(f.t, errors.Join(entries.Close(), packed.Close()))
	f.write(map[string]string{".mcsteward/backups/" + name + archiveExtension: out.String()})
	return out.Bytes()
}

func TestArchivesAreListedRestoredAndKept(t *testing.T) {
	t.Parallel()
	f, _, present := playedOn(t)
	names := []string{"2037-01-01T00-00-00.000Z-scheduled", "2037-01-01T00-00-00.000Z-manual", "before the update", "2020-01-01T00-00-00.000Z-manual"}
	for _, name := range names {
		f.writeArchive(name, `["world","world_nether","creative"]`, someWorlds())
	}
	f.restore(Request{Name: names[3] + archiveExtension})
	f.wantRestored(present)

	f.write(map[string]string{"world/level.dat": "new", "creative/level.dat": "new"})
	testkit.Contains(t, f.plan(Request{Name: names[2], DryRun: true}).String(), "replace creative/level.dat")
	f.restore(Request{Name: names[2], World: "creative"})
	if now := filesIn(t, f.dir); now["world/level.dat"] != "new" || now["creative/level.dat"] != "other" {
		t.Error("another world than the one named was restored")
	}
	wantFailure(t, "is an archive")(f.start(Request{Name: names[2], Path: "world/level.dat"}))

	f.age(100 * week)
	for i := range 3 {
		f.write(map[string]string{"world/a": fmt.Sprint(i)})
		f.make(Scheduled)
	}
	if got := f.names(Archive); len(got) != len(names) || f.Health().Latest.Kind != Scheduled {
		t.Errorf("kept %v; the latest is %v", got, f.Health().Latest)
	}
}

func TestWorldsThatAnEarlierReleaseSetAsideComeBackAndStay(t *testing.T) {
	t.Parallel()
	const old = "2026-01-01T00-00-00.000Z-replaced"
	f := newFixture(t, map[string]string{
		"world/level.dat": "now", asideName + "/" + old + "/world/level.dat": "then", asideName + "/" + old + "/world_nether/a": "nether",
	}, wrapper.Stopped)
	name := f.backUp()
	for range maxSetAside + 2 {
		f.restore(Request{Name: name})
	}
	f.restore(Request{Name: old})
	wantFiles(t, f.dir, map[string]string{"world/level.dat": "then", "world_nether/a": "nether"})
}

func TestABadArchiveChangesNothing(t *testing.T) {
	t.Parallel()
	f := newFixture(t, map[string]string{"world/level.dat": "x", "creative/level.dat": "y", "plugins/A/a.yml": "a", "logs/x": "", "ops.json": "[]"}, wrapper.Stopped)
	present := filesIn(t, f.dir)
	refused := func() {
		t.Helper()
		wantFailure(t, "nothing was changed")(f.start(Request{Name: "bad"}))
		wantFiles(t, f.dir, present)
	}
	for _, c := range []struct {
		worlds, file string
		odd          []tar.Header
	}{
		{`["world"]`, "ops.json", nil},
		{`["world"]`, "world/../ops.json", nil},
		{`["world"]`, "world/up/ops.json", []tar.Header{{Name: "world/up", Typeflag: tar.TypeSymlink, Linkname: ".."}}},
		{`["world"]`, "world/a", []tar.Header{{Name: "world/x", Typeflag: tar.TypeLink, Linkname: "../.mcsteward/config.yml"}}},
		{`["../x"]`, "../x/a", nil},
		{`[".mcsteward"]`, ".mcsteward/config.yml", nil},
		{`["world"],"format":2`, "world/a", nil},
		{`["plugins"]`, "plugins/level.dat", nil},
		{`["plugins/New"]`, "plugins/New/level.dat", nil},
		{`["mods"]`, "mods/level.dat", nil},
		{`["logs"]`, "logs/level.dat", nil},
		{`["ops.json"]`, "ops.json/level.dat", nil},
		{`["world","creative"]`, "world/level.dat", nil},
		{`["world","creative"]`, "world/level.dat", []tar.Header{{Name: "creative/", Typeflag: tar.TypeDir}}},
	} {
		f.writeArchive("bad", c.worlds, map[string]string{c.file: "new"}, c.odd...)
		refused()
	}
	sound := f.writeArchive("bad", `["world","world_nether","creative"]`, someWorlds())
	flipped := func(at int) []byte { data := bytes.Clone(sound); data[at] ^= 1; return data }
	for _, data := range [][]byte{nil, sound[:100], sound[:len(sound)-1], flipped(5000), flipped(len(sound) - 1)} {
		testkit.Check(t, os.WriteFile(f.Library().ArchivePath("bad"), data, 0o600))
		refused()
	}
}
