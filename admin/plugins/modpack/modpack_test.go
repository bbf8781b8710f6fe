package modpack

import (
	"crypto/sha512"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

const fabric = `"minecraft":"1.21.4","fabric-loader":"0.16.9"`

func index(dependencies string, files ...string) string {
	return `{"formatVersion":1,"game":"minecraft","name":"Cosy","versionId":"2","dependencies":{` + dependencies + `},"files":[` + strings.Join(files, ",") + `]}`
}

// listed is a file whose content is "jar", with the addresses given or else a good one.
func listed(path, side string, addresses ...string) string {
	if addresses == nil {
		addresses = []string{"https://cdn.modrinth.com/good"}
	}
	return fmt.Sprintf(`{"path":%q,"env":{"client":"required","server":%q},"downloads":["%s"],"fileSize":3,"hashes":{"sha512":"%x"}}`,
		path, side, strings.Join(addresses, `","`), sha512.Sum512([]byte("jar")))
}

func startMirror(t *testing.T) *mirror.Mirror {
	from := mirror.Start(t, "")
	from.Serve("/cdn.modrinth.com/good", "jar")
	from.Serve("/github.com/spoiled", "JAR")
	t.Setenv(download.MirrorVariable, from.URL)
	return from
}

func open(t *testing.T, entries ...string) (*Pack, error) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"a.mrpack": testkit.Zip(entries...)})
	pack, err := Open(filepath.Join(dir, "a.mrpack"))
	if err == nil {
		t.Cleanup(pack.Close)
	}
	return pack, err
}

// contents lists the files in dir but our own, each with its content.
func contents(t *testing.T, dir string) string {
	var all []string
	testkit.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(name, folder.StateDir) {
			all = append(all, name+"="+testkit.ReadFile(t, dir, name))
		}
		return err
	}))
	return strings.Join(all, " ")
}

func TestInstall(t *testing.T) {
	from, dir := startMirror(t), t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "mine", "world/level.dat": "mine", "mods/same.jar": "jar"})
	pack, err := open(t,
		"server-overrides/config/a", "server", "overrides/config/", "", "overrides/config/a", "both", `overrides\config\b`, "both", "client-overrides/config/c", "client",
		"overrides/mods/patched.jar", "patch", "overrides/server.properties", "theirs", "overrides/world/level.dat", "theirs", "overrides/world/region/r.0.0.mca", "theirs",
		"overrides/eula.txt", "eula=true", "server-overrides/Start.SH", "", "overrides/ops.json", "[]",
		indexName, "\ufeff"+index(fabric,
			listed(`mods\a.jar`, "required", "https://elsewhere.example/a", "https://github.com/spoiled", "https://cdn.modrinth.com/good"), listed("mods/b.jar", "optional"),
			listed("mods/same.jar", ""), listed("mods/hud.jar", "unsupported"), listed("mods/patched.jar", "required", "https://cdn.modrinth.com/unused")))
	testkit.Check(t, err)
	var said strings.Builder
	testkit.Check(t, pack.Install(t.Context(), dir, &said))
	if got, want := contents(t, dir), "config/a=server config/b=both mods/a.jar=jar mods/b.jar=jar mods/patched.jar=patch mods/same.jar=jar server.properties=mine world/level.dat=mine"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	testkit.Contains(t, said.String(), "Cosy 2: 5 files", "Left out 1 ", "Included 1 ", "Start.SH, eula.txt, ops.json", "the pack's: server.properties, world/level.dat")
	testkit.Lacks(t, from.Requests(), "elsewhere", "unused")

	if done, err := pack.InstalledIn(dir); !done || err != nil {
		t.Errorf("got %v, %v", done, err)
	}
	other, err := open(t, indexName, index(fabric))
	testkit.Check(t, err)
	_, err = other.InstalledIn(dir)
	testkit.Fails(t, err, `another pack or version ("Cosy" "2")`)
}

func TestAPackDoesNotOpenTheServerToItsReaders(t *testing.T) {
	dir := t.TempDir()
	pack, err := open(t, indexName, index(fabric), "overrides/server.properties", "level-type=skyblock\r\nlevel-name=../main/world\r\nonline-mode\r\nenable-rcon = TRUE\r\nrcon.password=known\\")
	testkit.Check(t, err)
	testkit.Check(t, pack.Install(t.Context(), dir, t.Output()))
	settings, err := properties.Load(filepath.Join(dir, "server.properties"))
	testkit.Check(t, err)
	for key, want := range map[string]string{"level-type": "skyblock", "level-name": "world", "online-mode": "true", "enable-rcon": "false", "rcon.password": ""} {
		if got := settings.String(key, ""); got != want {
			t.Errorf("%s is %q", key, got)
		}
	}
}

func TestABadPackChangesNothing(t *testing.T) {
	startMirror(t)
	good := listed("mods/good.jar", "required")
	cases := map[string][]string{
		"line 2 is not JSON":                    {indexName, "{\n// a comment\n}"},
		"line 1: Files cannot be a JSON object": {indexName, `{"files":{}}`},
		"CurseForge pack":                       {"manifest.json", "{}"},
		"no modrinth.index.json":                {"pack/" + indexName, index(fabric)},
		`formatVersion "2"`:                     {indexName, strings.Replace(index(fabric), ":1,", ":2,", 1)},
		"names no release":                      {indexName, index(`"forge":"1"`)},
		`needs "liteloader"`:                    {indexName, index(fabric + `,"liteloader":"1"`)},
		"both Fabric and Forge":                 {indexName, index(fabric + `,"forge":"1"`)},
		`"../1" is no version`:                  {indexName, index(`"minecraft":"../1"`)},
		"no valid sha512":                       {indexName, index(fabric, strings.Replace(good, "sha512", "sha1", 1))},
		"not one of the allowed hosts":          {indexName, index(fabric, good, listed("mods/a.jar", "", "https://elsewhere.example/a"))},
		"not an https address":                  {indexName, index(fabric, good, listed("mods/a.jar", "", "http://cdn.modrinth.com/good"))},
		"SHA-512 checksum is":                   {indexName, index(fabric, good, listed("mods/a.jar", "", "https://github.com/spoiled")), "overrides/a", ""},
		"both a file and a folder":              {indexName, index(fabric, good), "overrides/mods", ""},
		"leads outside the server":              {indexName, index(fabric, good), "overrides/link/a", ""},
		`path "../a" is not a plain one`:        {indexName, index(fabric, good), "server-overrides/../a", ""},
	}
	for _, path := range []string{"../a", "mods/../../a", "/a", `\a`, "C:/a", `mods\..\..\a`, ".mcsteward/config.yml", ".MCSTEWARD/a", ".mcsteward./a", "mods/a\n", ""} {
		cases[fmt.Sprintf("path %q is not a plain one inside", path)] = []string{indexName, index(fabric, good, listed(path, ""))}
	}
	for want, entries := range cases {
		parent := t.TempDir()
		dir := filepath.Join(parent, "server")
		testkit.Check(t, os.Mkdir(dir, 0o700))
		if err := os.Symlink(parent, filepath.Join(dir, "link")); err != nil {
			t.Skip(err)
		}
		pack, err := open(t, entries...)
		if err == nil {
			err = pack.Install(t.Context(), dir, t.Output())
		}
		testkit.Fails(t, err, want)
		if left := contents(t, parent); left != "" {
			t.Errorf("%s left %s", want, left)
		}
	}
}

func TestLoadersThatNeedTheirOwnInstaller(t *testing.T) {
	for dependency, library := range map[string]string{
		`"neoforge":"21.4.1"`: "net/neoforged/neoforge/21.4.1", `"forge":"54.1.0"`: "net/minecraftforge/forge/1.21.4-54.1.0", `"quilt-loader":"0.27.0"`: "org/quiltmc/quilt-loader/0.27.0",
	} {
		pack, err := open(t, indexName, index(`"minecraft":"1.21.4",`+dependency))
		testkit.Check(t, err)
		_, err = pack.ServerType()
		testkit.Fails(t, err, pack.LoaderVersion+" for Minecraft 1.21.4, which only its own installer")
		dir := t.TempDir()
		testkit.Fails(t, pack.CheckServer(dir, ""), "Choose an empty folder")
		testkit.WriteFiles(t, dir, map[string]string{"libraries/" + library + "/a.jar": ""})
		testkit.Check(t, pack.CheckServer(dir, ""))
		testkit.Fails(t, pack.CheckServer(dir, "1.20.1"), "Choose an empty folder")
	}
}

func FuzzIndex(f *testing.F) {
	f.Add(index(fabric, listed("mods/a.jar", "optional"), listed(`./a\..\b`, "")))
	f.Add(index(fabric, listed("./mods/a.jar", "required")))
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := parseIndex([]byte(text))
		for _, file := range parsed.downloads {
			if !fs.ValidPath(file.path) || !filepath.IsLocal(file.path) || file.path == "." || !file.checksum.WellFormed() {
				t.Fatalf("%+v was accepted", file)
			}
		}
	})
}
