package plugins

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func fabricMod(id, version, rest string, entries ...string) string {
	return testkit.Zip(append(entries, "fabric.mod.json", fmt.Sprintf(`{"id":%q,"version":%q%s}`, id, version, rest))...)
}

func neoForgeMod(id, version string, dependencies ...string) string {
	text := fmt.Sprintf("[[mods]]\nmodId=%q\nversion=%q\n", id, version)
	for _, dependency := range dependencies {
		part := strings.Fields(dependency)
		text += fmt.Sprintf("[[dependencies.%s]]\ntype=%q\nmodId=%q\nversionRange=%q\n", id, part[0], part[1], part[2])
	}
	return testkit.Zip("META-INF/neoforge.mods.toml", text)
}

func TestProblemsOnAKnownServer(t *testing.T) {
	const java25 = "\xca\xfe\xba\xbe\x00\x00\x00\x45"
	plugin := func(text string) string { return testkit.Zip("plugin.yml", text) }
	type files = map[string]string
	for name, c := range map[string]struct {
		server string
		files  files
		want   []string
	}{
		"API versions": {"Paper 1 1.21.4", files{
			"plugins/a.jar": plugin("name: A\napi-version: 1.21.10"), "plugins/b.jar": plugin("name: B\napi-version: 1.20"), "plugins/c.jar": plugin("name: C\napi-version: '1.21.4'"),
		}, []string{"A: it is built for Minecraft 1.21.10 or later, and this server runs 1.21.4"}},
		"a release that reads no API version": {"Paper 1 1.12.2", files{"plugins/a.jar": plugin("name: A\napi-version: 1.13")}, nil},
		"Paper before its own descriptor": {"Paper 1 1.16.5", files{
			"plugins/a.jar": testkit.Zip("paper-plugin.yml", "name: A\napi-version: 1.20", "plugin.yml", "name: A\napi-version: 1.13"), "plugins/b.jar": testkit.Zip("paper-plugin.yml", "name: B"),
		}, []string{"B: it is made for Paper"}},
		"what Forge loads without a descriptor": {"Forge 14.23.5 1.12.2", files{
			"mods/a.jar": testkit.Zip("mcmod.info", "[]"), "mods/b.jar": testkit.Zip("META-INF/MANIFEST.MF", "FMLModType: LIBRARY\r\n"),
			"mods/c.jar": testkit.Zip("META-INF/services/cpw.mods.modlauncher.api.ITransformationService", "c.C"), "mods/d.jar": testkit.Zip("notes.txt", ""),
		}, []string{"d: it describes no plugin or mod"}},
		"what Fabric's reader allows": {"Fabric 0.16.9 1.21.4", files{
			"mods/a.jar": testkit.Zip("fabric.mod.json", `{"id":"a"}}`), "mods/b.jar": fabricMod("b", "1", `,"environment":"CLIENT","depends":{"sodium":"*"}`),
		}, nil},
		"only the main class counts": {"Paper 1 1.21.4", files{
			"plugins/a.jar": testkit.Zip("plugin.yml", "name: A\nmain: a.Main", "a/Main.class", java25), "plugins/b.jar": testkit.Zip("plugin.yml", "name: B\nmain: b.Main", "b/Newer.class", java25),
		}, []string{"A: it is compiled for Java 25, and this server runs on Java 21"}},
		"Spigot": {"Spigot 1 1.21.4", files{
			"plugins/a.jar": testkit.Zip("paper-plugin.yml", "name: A"), "plugins/b.jar": testkit.Zip("paper-plugin.yml", "name: B\napi-version: 26.1", "plugin.yml", "name: B"),
		}, []string{"A: it is made for Paper, and this server loads plugins for Bukkit"}},
		"Folia": {"Folia 1 1.21.4", files{"plugins/a.jar": plugin("name: A"), "plugins/b.jar": plugin("name: B\nfolia-supported: true")}, []string{"A: it is not marked as made for Folia"}},
		"an update is judged in place of its plugin": {"Paper 1 1.21.4", files{
			"plugins/a.jar": plugin("name: A\ndepend: [Gone]"), "plugins/update/a-2.jar": plugin("name: A\napi-version: 26.1"),
		}, []string{"A: it is built for Minecraft 26.1"}},
		"Fabric's own ids": {"Fabric 0.16.9 1.21.4", files{
			"mods/a.jar": fabricMod("a", "1", `,"depends":{"minecraft":["1.21","~1.20"],"java":">=22","fabricloader":">=0.16.10"}`),
			"mods/b.jar": fabricMod("b", "1", `,"depends":{"minecraft":"1.21.x","java":">=21","fabricloader":">=0.16","mixinextras":">=9"}`),
			"mods/c.jar": fabricMod("c", "1", `,"entrypoints":{"main":[{"value":"c.Main::init"}]}`, "c/Main.class", java25),
			"mods/d.jar": neoForgeMod("d", "1"),
		}, []string{"a: it needs Minecraft 1.21 or ~1.20, and", "a: it needs fabricloader >=0.16.10, and this server has 0.16.9", "a: it needs Java >=22", "c: it is compiled for Java 25", "d: it is made for NeoForge, and this server loads mods for Fabric"}},
		"a snapshot is not judged": {"Fabric 0.16.9 25w45a", files{"mods/a.jar": fabricMod("a", "1", `,"depends":{"minecraft":">=1.21"}`)}, nil},
		"nested, provided and broken mods": {"Fabric 0.16.9 1.21.4", files{
			"mods/a.jar": fabricMod("a", "1", `,"depends":{"lib":">=2","alias":">=4","raw":">=1"},"recommends":{"b":">=9"},"breaks":{"b":"<3.1","c":"<1","lib":"*","hud":"*"}`, "META-INF/jars/lib.jar", fabricMod("lib", "1", "")),
			"mods/b.jar": fabricMod("b", "3", `,"provides":["alias"]`, "META-INF/jars/lib.jar", fabricMod("lib", "2.1", "")),
			"mods/c.jar": fabricMod("c", "1", ""), "mods/hud.jar": fabricMod("hud", "1", `,"environment":"client"`), "mods/raw.jar": fabricMod("raw", "${version}", ""),
		}, []string{"a: it needs alias >=4, and 3 is installed", "a: it cannot be loaded together with b <3.1, and 3 is installed"}},
		"the owner's overrides": {"Fabric 0.16.9 1.21.4", files{
			"mods/a.jar": fabricMod("a", "1", `,"depends":{"minecraft":"1.20"}`), "config/fabric_loader_dependencies.json": `{"version":1,"overrides":{"a":{"-depends":{"minecraft":"*"}}}}`,
		}, nil},
		"Quilt": {"Quilt 0.27.0 1.21.4", files{
			"mods/a.jar": testkit.Zip("quilt.mod.json", `{"quilt_loader":{"id":"a","depends":[{"id":"minecraft","versions":"1.20"},{"id":"b","versions":{"all":[">=1","<2"]}},{"id":"c","unless":"b"}]}}`),
			"mods/b.jar": fabricMod("b", "2", `,"depends":{"fabricloader":">=0.99"}`),
		}, []string{"a: it needs b >=1 <2, and 2 is installed"}},
		"NeoForge": {"NeoForge 21.1.77 1.21.1", files{
			"mods/a.jar": neoForgeMod("a", "1", "required minecraft [1.21,1.21.1)", "required neoforge [21.0,21.1)", "optional b [2,)", "optional absent [2,)", "required c 9", "discouraged c [1,)"),
			"mods/b.jar": neoForgeMod("b", "2-beta", "required neoforge [21.1.100,)", "incompatible c [1,)"), "mods/c.jar": neoForgeMod("c", "1"),
			"mods/d.jar": testkit.Zip("META-INF/mods.toml", "[[mods]]\nmodId='d'"),
		}, []string{"a: it needs b [2,), and 2-beta is installed", "b: it needs neoforge [21.1.100,)", "b: it cannot be loaded together with c", "d: it is made for Forge"}},
		"a bridge between loaders": {"NeoForge 21.1.77 1.21.1", files{"mods/a.jar": fabricMod("a", "1", ""), "mods/c.jar": neoForgeMod("connector", "1")}, nil},
		"NeoForge before it has logged": {"  ", files{
			"libraries/net/neoforged/neoforge/21.4.1/unix_args.txt": "--fml.neoForgeVersion 21.4.1\n--fml.mcVersion 1.21.4\n", "mods/a.jar": neoForgeMod("a", "1", "required minecraft [1.21.1]"),
		}, []string{"a: it needs Minecraft [1.21.1], and this server runs 1.21.4"}},
	} {
		installed := installedOf(t, c.files)
		installed.Identify = func(context.Context) Server {
			part := strings.Split(c.server, " ")
			server := ServerOf(part[0], part[1], part[2])
			server.Java = 21
			return server
		}
		all, err := installed.List(t.Context())
		testkit.Check(t, err)
		var got []string
		for _, p := range all {
			for _, problem := range p.Problems {
				got = append(got, p.Name+": "+problem.Text)
			}
		}
		if len(got) != len(c.want) {
			t.Errorf("%s: got %q", name, got)
		}
		testkit.Contains(t, strings.Join(got, "\n"), c.want...)
	}
}

func TestUpdateFolder(t *testing.T) {
	survey, err := installedOf(t, map[string]string{
		"bukkit.yml": "settings:\n  update-folder: next\n", "plugins/a.jar": testkit.Zip("plugin.yml", "name: A\nversion: 1"),
		"plugins/next/a-2.jar": testkit.Zip("plugin.yml", "name: A\nversion: 2"), "plugins/next/b.jar": testkit.Zip("plugin.yml", "name: B"),
	}).Survey(t.Context())
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(survey.List, survey.UnusedUpdates), "A 1 (plugins/a.jar", "replaced by version 2, from plugins/next/a-2.jar] [B (plugins/next/b.jar")
}

func TestAJarRequiresOneSupplierOfEachNeed(t *testing.T) {
	const inner = "META-INF/jars/inner.jar"
	all, err := installedOf(t, map[string]string{
		"mods/a.jar":   fabricMod("a", "1", `,"depends":{"lib":"*"}`, inner, fabricMod("lib", "1", `,"depends":{"api":"*"}`)),
		"mods/api.jar": fabricMod("api", "1", ""),
		"mods/b.jar":   fabricMod("b", "1", `,"depends":{"lib":"*"}`, inner, fabricMod("lib", "2", "")),
		"mods/c.jar":   fabricMod("c", "1", `,"depends":{"lib":">=2"}`),
	}).List(t.Context())
	testkit.Check(t, err)
	var got []string
	for _, p := range all {
		for _, needed := range all.Requires(p) {
			got = append(got, p.ID+">"+needed.ID)
		}
	}
	if strings.Join(got, " ") != "a>api c>b" {
		t.Errorf("got %q", got)
	}
}
