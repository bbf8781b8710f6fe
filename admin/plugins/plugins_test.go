package plugins

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func installedOf(t *testing.T, files map[string]string) *Installed {
	path := t.TempDir()
	testkit.WriteFiles(t, path, files)
	dir, err := folder.Open(path)
	testkit.Check(t, err)
	t.Cleanup(func() { dir.Close() })
	return NewInstalled(dir)
}

func listing(t *testing.T, installed *Installed) string {
	all, err := installed.List(t.Context())
	testkit.Check(t, err)
	var text string
	for _, p := range all {
		text += p.String() + "\n"
	}
	return text
}

const forgeMod = `
modLoader = "javafml"
[[mods]]
modId = "gears"
version = "${file.jarVersion}"
displayName = "Gears"
[[dependencies.gears]]
modId = "minecraft"
mandatory = true
versionRange = "[1.21,)"
[[dependencies.gears]]
modId = "neoforge"
type = "required"
[[dependencies.gears]]
modId = "jei"
mandatory = false
[[dependencies.gears]]
modId = "shaders"
side = "CLIENT"
[[dependencies.gears]]
modId = "rival"
type = "incompatible"
`

func TestEveryKindOfDescriptor(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"Guard 1.10 (plugins/g.jar; Bukkit; API 1.20; needs Edit; optional Vault)\n  Problem: it needs Edit, which is missing\n": {
			"plugins/g.jar":            testkit.Zip("plugin.yml", "\ufeffname: Guard\r\nversion: 1.0\r\nversion: 1.10\r\napi-version: 1.20\r\ndepend: [Edit]\r\nsoftdepend:\r\n- Vault\r\nauthor: Ren\xe9\r\n"),
			"plugins/Guard/config.yml": "", "plugins/notes.txt": "",
		},
		"New 2 (plugins/n.jar; Paper; needs A; optional B)\n  Problem: it needs A, which is missing\n": {
			"plugins/n.jar": testkit.Zip("plugin.yml", "name: Old", "paper-plugin.yml", "name: New\nversion: 2\ndependencies:\n  server:\n    A: {load: BEFORE}\n    B: {required: false}\n"),
		},
		"Cloth 3 (mods/c.jar; Fabric; id cloth; Minecraft 1.21 or 1.21.1; needs base >=1, java >=21; optional menu)\n": {
			"mods/c.jar": testkit.Zip("META-INF/jars/base.jar", testkit.Zip("fabric.mod.json", `{"id":"base"}`), "fabric.mod.json",
				"{\"id\":\"cloth\",\"name\":\"Cloth\",\"version\":\"3\",\"description\":\"two\nlines\","+
					`"depends":{"minecraft":["1.21","1.21.1"],"java":">=21","base":">=1"},"suggests":{"menu":"*"}}`),
		},
		"Patch 4 (mods/q.jar; Quilt; id patch; client only; needs quilt_loader, qsl >=2; optional x)\n": {
			"mods/q.jar": testkit.Zip("quilt.mod.json", `{"minecraft":{"environment":"client"},"quilt_loader":{"id":"patch","version":"4","metadata":{"name":"Patch"},`+
				`"depends":["quilt_loader",{"id":"org.quiltmc:qsl","versions":">=2"},{"id":"x","optional":true},["a","b"]]}}`),
		},
		"Gears 5.1 (mods/f.jar; NeoForge; id gears; Minecraft [1.21,); needs neoforge; optional jei)\n": {
			"mods/f.jar": testkit.Zip("META-INF/neoforge.mods.toml", forgeMod, "META-INF/MANIFEST.MF", "Implementation-Version: 5.1\r\n"),
		},
	} {
		if got := listing(t, installedOf(t, files)); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
}

func TestOddJarsAreListedWithTheirProblem(t *testing.T) {
	plugin := testkit.Zip("plugin.yml", "name: Twice")
	testkit.Contains(t, listing(t, installedOf(t, map[string]string{
		"plugins/cut.jar": plugin[:40], "plugins/empty.jar": testkit.Zip(), "plugins/bad.jar": testkit.Zip("plugin.yml", "a: b: c"),
		"plugins/huge.jar": testkit.Zip("plugin.yml", strings.Repeat("#", 2<<20)), "plugins/mod.jar": testkit.Zip("fabric.mod.json", `{"id":"m"}`),
		"plugins/t1.jar": plugin, "plugins/t2.jar": plugin, "plugins/lines.jar": testkit.Zip("plugin.yml", `name: "a\nb"`),
	})), "not a whole jar", "describes no plugin", "plugin.yml cannot be read", "over the limit", "does not belong in plugins/",
		"more than once: plugins/t1.jar, plugins/t2.jar", "a b (plugins/lines.jar")
}

func TestToggle(t *testing.T) {
	edit := testkit.Zip("plugin.yml", "name: Edit")
	installed := installedOf(t, map[string]string{
		"plugins/edit-7.jar": edit, "plugins/guard.jar": testkit.Zip("plugin.yml", "name: Guard\ndepend: [Edit]"), "server.jar": edit,
		"plugins/t1.jar": testkit.Zip("plugin.yml", "name: Twice"), "plugins/t2.jar": testkit.Zip("plugin.yml", "name: Twice"),
		"plugins/both.jar": "new", "plugins/both.jar.disabled": "old",
	})
	toggle := func(name string, enabled bool, file string) Change {
		t.Helper()
		change, err := installed.Toggle(t.Context(), name, enabled, unlessRisky)
		testkit.Check(t, err)
		if _, err := os.Stat(filepath.Join(installed.dir.Dir(), file)); err != nil || change.Plugin.File != file || change.Plugin.Enabled != enabled {
			t.Fatalf("%s: got %+v, %v", name, change, err)
		}
		return change
	}
	testkit.Contains(t, strings.Join(toggle("edit", false, "plugins/edit-7.jar.disabled").Breaks, ""), "Guard: it needs Edit, which is disabled")
	toggle("Edit", false, "plugins/edit-7.jar.disabled")
	toggle("edit-7.jar", true, "plugins/edit-7.jar")
	if testkit.ReadFile(t, installed.dir.Dir(), "plugins/edit-7.jar") != edit {
		t.Error("the jar changed")
	}
	for name, want := range map[string]string{"Twice": "t1.jar, plugins/t2.jar", "both.jar": "overwritten", "../server.jar": "no plugin", "Gaurd": "Guard?", "": "no plugin"} {
		_, err := installed.Toggle(t.Context(), name, false, unlessRisky)
		testkit.Fails(t, err, want)
	}
	toggle("t1.jar", false, "plugins/t1.jar.disabled")
	testkit.Contains(t, strings.Join(toggle("t1.jar", true, "plugins/t1.jar").Breaks, ""), "more than once")
}

func unlessRisky(_ Change, reason string) error {
	if reason != "" {
		return errors.New(reason)
	}
	return nil
}

func TestLoginAndPermissionPluginsNeedApproval(t *testing.T) {
	installed := installedOf(t, map[string]string{
		"plugins/a.jar": testkit.Zip("plugin.yml", "name: AuthMe\ndepend: [Lib]"), "plugins/lib.jar": testkit.Zip("plugin.yml", "name: Lib"),
		"plugins/b.jar": testkit.Zip("plugin.yml", "name: LuckPerms"), "plugins/c.jar.disabled": testkit.Zip("plugin.yml", "name: FastLogin"),
	})
	for name, want := range map[string]string{"AuthMe": "who may join", "LuckPerms": "what players may do", "Lib": `keep "AuthMe" from loading`, "FastLogin": "who may join"} {
		_, err := installed.Toggle(t.Context(), name, name == "FastLogin", unlessRisky)
		testkit.Fails(t, err, want)
	}
	testkit.ReadFile(t, installed.dir.Dir(), "plugins/a.jar")
}

func FuzzDescriptors(f *testing.F) {
	f.Add(forgeMod)
	f.Add("name: A\ndependencies:\n  server: [a]\n")
	f.Add(`{"id":"a","depends":{"b":[1]},"quilt_loader":{"depends":[{"id":"a:"}]}}`)
	f.Add(`{"id":"a","version":"1","breaks":{"a":["<2"]},"entrypoints":{"main":[{"value":"a::b"}]},"quilt_loader":{"depends":[{"id":"a","versions":{"all":["1"]}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"paper-plugin.yml", "fabric.mod.json", "quilt.mod.json", "META-INF/mods.toml"} {
			d, _ := parserFor(name)(text)
			if strings.Contains(Plugin{Descriptor: d}.String(), "\n") {
				t.Fatalf("%s spans lines: %+v", name, d)
			}
			jar := Plugin{File: d.Loader.folder() + "/a.jar", Enabled: true, contents: contents{descriptors: []Descriptor{d}}}
			Survey{List: List{jar, jar}}.On(ServerOf(string(d.Loader), "1.2", "1.21.1"))
		}
	})
}

func TestJarForSeveralPlatformsIsReadAsTheServerReadsIt(t *testing.T) {
	jars := map[string]string{
		"plugins/via.jar": testkit.Zip("plugin.yml", "name: Via\ndepend: [Vault]", "bungee.yml", "name: Via\ndepends: [Core]",
			"velocity-plugin.json", `{"id":"via","name":"Via","version":"5","dependencies":[{"id":"perms","optional":true}]}`),
		"plugins/old.jar": testkit.Zip("plugin.yml", "name: Old\nsoftDepends: [Via]"),
	}
	for sign, want := range map[string][]string{
		"velocity.toml": {"Via 5 (plugins/via.jar; Velocity; id via; optional perms)\n", "made for Bukkit, and this server loads plugins for Velocity"},
		"modules.yml":   {"Via (plugins/via.jar; BungeeCord; needs Core)", "Old (plugins/old.jar; BungeeCord; optional Via)\n"},
		"bukkit.yml":    {"Via (plugins/via.jar; Bukkit; needs Vault)"},
	} {
		files := maps.Clone(jars)
		files[sign] = ""
		testkit.Contains(t, listing(t, installedOf(t, files)), want...)
	}
}
