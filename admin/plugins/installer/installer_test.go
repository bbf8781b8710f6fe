package installer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

type (
	files   = map[string]string
	project = mirror.Project
	builds  = []mirror.Build
)

// trial is a server of release 1.21.4 on Java 21, and the services.
type trial struct {
	*Installer
	*mirror.Mirror
	t   *testing.T
	dir string
}

func newTrial(t *testing.T, flavour string, jars files, projects ...project) trial {
	from, path := mirror.Start(t, ""), t.TempDir()
	t.Setenv(download.MirrorVariable, from.URL)
	from.Publish(projects...)
	testkit.WriteFiles(t, path, jars)
	dir, err := folder.Open(path)
	testkit.Check(t, err)
	t.Cleanup(func() { dir.Close() })
	installed := plugins.NewInstalled(dir)
	installed.Identify = func(context.Context) plugins.Server {
		server := plugins.ServerOf(flavour, "0.16.9", "1.21.4")
		server.Java = 21
		return server
	}
	return trial{New(installed), from, t, path}
}

func plugin(name, version string, lines ...string) string {
	return testkit.Zip("plugin.yml", fmt.Sprintf("name: %s\nversion: %q\n%s", name, version, strings.Join(lines, "\n")))
}

func mod(id, version, rest string) string {
	return testkit.Zip("fabric.mod.json", fmt.Sprintf(`{"id":%q,"version":%q%s}`, id, version, rest))
}

// simple is a plugin with one build, whose service lists those needs.
func simple(title string, needs ...string) project {
	return project{Title: title, Builds: builds{{Number: "1", Jar: plugin(title, "1"), Needs: needs}}}
}

func onHangar(p project) project {
	p.Hangar = true
	return p
}

// steps downloads a plan, and gives "+path" for each file that it adds and "-path" for each that it removes.
func (tr trial) steps(plan Plan) string {
	tr.t.Helper()
	staged, err := tr.Download(tr.t.Context(), plan, tr.t.TempDir(), func(string) {})
	testkit.Check(tr.t, err)
	var steps []string
	for _, file := range staged {
		steps = append(steps, map[bool]string{true: "-", false: "+"}[file.From == ""]+filepath.Base(file.Path))
	}
	return strings.Join(steps, " ")
}

func (tr trial) plan(name string) (Plan, error) {
	names, version, _ := strings.Cut(name, "@")
	return tr.Plan(tr.t.Context(), strings.Split(names, ","), version)
}

func TestPlans(t *testing.T) {
	edit := project{Title: "Edit", Builds: builds{
		{Number: "1", Jar: plugin("Edit", "1")}, {Number: "2", Jar: plugin("Edit", "2")}, {Number: "3", Jar: plugin("Edit", "3", "api-version: 1.21.8")},
		{Number: "4", Jar: plugin("Edit", "4"), Beta: true}, {Number: "5", Jar: plugin("Edit", "5"), Releases: []string{"26.1"}}, {Number: "6", Jar: mod("edit", "6", ""), Loader: "fabric"},
	}}
	nightly := onHangar(simple("Nightly"))
	for i := range 60 {
		nightly.Builds = append(nightly.Builds, mirror.Build{Number: fmt.Sprint("2-", i), Jar: fmt.Sprint(i), Beta: true})
	}
	popular := onHangar(simple("Maps"))
	popular.Downloads, popular.Builds[0].FileName = 9000, "real.jar"
	fabric := func(title, number, jar string, needs ...string) project {
		return project{Title: title, Builds: builds{{Number: number, Jar: jar, Loader: "fabric", Needs: needs}}}
	}
	menu := fabric("Menu", "1", "")
	menu.ClientOnly = true
	lib := project{Title: "Lib", Builds: builds{{Number: "2", Jar: mod("lib", "2", ""), Loader: "fabric"}, {Number: "3", Jar: mod("lib", "3", ""), Loader: "fabric"}}}
	packing := func(version string) mirror.Build {
		return mirror.Build{Number: version, Jar: testkit.Zip("META-INF/jars/k.jar", mod("packed", version, "")), Loader: "fabric"}
	}
	bundle := project{Title: "Bundle", Builds: builds{packing("1"), packing("2")}}
	beta := simple("Beta")
	beta.Builds = append(beta.Builds, mirror.Build{Number: "2", Jar: plugin("Beta", "2"), Beta: true}, mirror.Build{Number: "3", Jar: plugin("Beta", "3"), Beta: true})
	projects := []project{
		edit, beta, nightly, popular, simple("Maps"), simple("Guard", "Edit"), simple("Both", "Guard", "Edit", "Fabric API", "Paid"), onHangar(simple("Claims", "Core")), onHangar(simple("Core")),
		{Title: "Shop", Builds: builds{{Number: "1", Jar: plugin("Shop", "1", "depend: [Vault, Core]")}}},
		{Title: "Vault", Builds: builds{{Number: "1", Jar: plugin("PlayerChests", "1")}}},
		{Title: "VaultUnlocked", Builds: builds{{Number: "2", Jar: plugin("Vault", "2")}}},
		{Title: "Plain", Builds: builds{{Number: "1", Jar: plugin("Plain", "1"), FileName: "Plugin.jar"}}},
		fabric("Fabric API", "9", mod("fabric-api", "9", `,"provides":["fabric-events-v1"]`)), menu, lib,
		fabric("Gears", "1", mod("gears", "1", `,"depends":{"fabric-events-v1":"*","lib":"2.x"}`), "Menu"),
		fabric("Yin", "1", mod("yin", "1", `,"depends":{"yang":"*"}`), "Yang"), fabric("Yang", "1", mod("yang", "1", `,"depends":{"yin":"*"}`), "Yin"),
		bundle, fabric("Pots", "1", mod("pots", "1", ""), "Bundle"),
		fabric("Addon", "2", mod("addon", "2", `,"depends":{"lib":">=3"}`)),
	}
	for _, c := range []struct {
		about, flavour, name string
		jars                 files
		steps, says          string
	}{
		{"the newest stable build that loads", "Paper", "edit", nil, "+edit-2.jar", "not the newest, since version 3 would not load: it is built for Minecraft 1.21.8"},
		{"a beta by its number", "Paper", "modrinth:edit@4", nil, "+edit-4.jar", "not a stable release"},
		{"a build for another release", "Paper", "https://modrinth.com/plugin/edit/versions@v5", nil, "+edit-5.jar", "not marked for release 1.21.4"},
		{"the loader's build", "Fabric", "Edit", nil, "+edit-6.jar", "modrinth:edit, by someone, 0 downloads"},
		{"dependencies, once each", "Paper", "Both", nil, "+both-1.jar +guard-1.jar +edit-2.jar", "Fabric API as required, which is left out: it has no build for Paper"},
		{"Hangar's dependencies", "Paper", "hangar:Claims", nil, "+claims-1.jar +core-1.jar", "hash     SHA-256 "},
		{"Hangar's pages", "Paper", "Nightly", nil, "+nightly-1.jar", ""},
		{"the better known of two", "Paper", "maps", nil, "+real.jar", "9,000 downloads"},
		{"what only the jar needs", "Paper", "Shop", nil, "+shop-1.jar +vaultunlocked-2.jar +core-1.jar", "modrinth:vaultunlocked was found by a search"},
		{"a missing dependency by its id", "Paper", "Vault", files{"plugins/s.jar": plugin("S", "1", "depend: [Vault]")}, "+vaultunlocked-2.jar", ""},
		{"a dependency that a fork provides", "Paper", "Guard", files{"plugins/fast.jar": plugin("Fast", "1", "provides: [Edit]")}, "+guard-1.jar", "needs    Edit"},
		{"an update by hash", "Paper", "old.jar", files{"plugins/old.jar": edit.Builds[0].Jar}, "+edit-2.jar -old.jar", "replaces plugins/old.jar (version 1)"},
		{"an update of a jar from elsewhere", "Paper", "Edit", files{"plugins/edit-2.jar": plugin("Edit", "1.5"), "plugins/update/e.jar": plugin("Edit", "1.6")}, "+edit-2.jar -e.jar", ""},
		{"what is there already", "Paper", "Edit", files{"plugins/e.jar": edit.Builds[1].Jar}, "", "installed already"},
		{"why the newest is not taken", "Paper", "Edit", files{"plugins/e.jar": edit.Builds[1].Jar}, "", "version 3 would not load"},
		{"from one beta to the next", "Paper", "Beta", files{"plugins/a.jar.disabled": plugin("Beta", "0"), "plugins/b.jar": beta.Builds[1].Jar}, "+beta-3.jar -b.jar", ""},
		{"never back unasked", "Paper", "Edit", files{"plugins/e.jar": plugin("Edit", "2.1-dev")}, "", "newer than Edit 2"},
		{"back when asked", "Paper", "Edit@1", files{"plugins/e.jar": edit.Builds[1].Jar}, "+edit-1.jar -e.jar", ""},
		{"a name that another jar has", "Paper", "Plain", files{"plugins/plugin.jar": plugin("Other", "1")}, "+Plugin-2.jar", ""},
		{"an update that was left waiting", "Paper", "Edit", files{"plugins/update/e.jar": plugin("Edit", "0.5")}, "+edit-2.jar -e.jar", "replaces plugins/update/e.jar (version 0.5)"},
		{"mods that need each other, all named", "Fabric", "Yin,modrinth:yang", nil, "+yin-1.jar +yang-1.jar", ""},
		{"an update of a jar that only packs mods", "Fabric", "k.jar", files{"mods/k.jar": bundle.Builds[0].Jar}, "+bundle-2.jar -k.jar", ""},
		{"such a dependency beside a broken jar", "Fabric", "Pots", files{"mods/broken.jar": "PK"}, "+pots-1.jar +bundle-2.jar", ""},
		{"such a dependency that is there", "Fabric", "Pots", files{"mods/k.jar": bundle.Builds[0].Jar}, "+pots-1.jar", ""},
		{"several at once", "Paper", "Guard,Edit,Core", nil, "+guard-1.jar +edit-2.jar +core-1.jar", ""},
		{"modules, ranges and no client's mod", "Fabric", "Gears", files{"mods/l.jar": mod("lib", "1", "")}, "+gears-1.jar +fabric-api-9.jar +lib-2.jar -l.jar", "Menu as required, which is left out: it is for clients only"},
		{"an update that takes its dependant along", "Fabric", "lib", files{"mods/l.jar": lib.Builds[0].Jar, "mods/a.jar": mod("addon", "1", `,"depends":{"lib":"2"}`)}, "+lib-3.jar -l.jar +addon-2.jar -a.jar", ""},
	} {
		t.Run(c.about, func(t *testing.T) {
			tr := newTrial(t, c.flavour, c.jars, projects...)
			plan, err := tr.plan(c.name)
			testkit.Check(t, err)
			testkit.Contains(t, plan.String(), c.says)
			asked := tr.Requests()
			if got := tr.steps(plan); got != c.steps || tr.Requests() != asked {
				t.Errorf("got %q, want %q with no further request, from\n%s", got, c.steps, plan)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	with := func(title string, build mirror.Build) project {
		if build.Number = "1"; build.Jar == "" {
			build.Jar = plugin(title, "1")
		}
		return project{Title: title, Builds: builds{build}}
	}
	spoiled, cut, busy := simple("Spoiled"), onHangar(simple("Cut")), simple("Busy")
	projects := []project{
		spoiled, cut, busy, simple("A", "B"), simple("B", "C"), simple("C", "B"), simple("Late", "Old"), with("Old", mirror.Build{Releases: []string{"1.8.8", "1.20.1"}}),
		with("Hen", mirror.Build{Jar: plugin("Hen", "1", "depend: [Egg]")}), with("Egg", mirror.Build{Jar: plugin("Egg", "1", "depend: [Hen]")}),
		with("Needy", mirror.Build{Jar: plugin("Needy", "1", "depend: [Nowhere]")}), with("Sleepy", mirror.Build{Jar: plugin("Sleepy", "1", "depend: [Off]")}),
		with("Astray", mirror.Build{URL: "https://hangarcdn.papermc.io/a.jar"}), onHangar(with("Away", mirror.Build{URL: "https://elsewhere.example/a.jar", External: true})),
		with("Page", mirror.Build{Jar: "<html>"}), with("Rival", mirror.Build{Rivals: []string{"Here"}}), simple("Here"), {Title: "Hud", ClientOnly: true, Builds: simple("Hud").Builds},
	}
	refusals := map[string]string{
		"Spoiled": "SHA-512 checksum is", "Cut": "cut off after 9 bytes", "A": "cycle (B needs C needs B)", "Hen": "cycle (Hen needs Egg needs Hen)",
		"Late":  `Late 1 needs "Old" (modrinth:old), which cannot be installed: no build is marked for release 1.21.4; version "1" is for 1.20.1, 1.8.8`,
		"Needy": `it needs Nowhere, which is missing; and no plugin or mod called "Nowhere"`, "Sleepy": "installed but set aside", "Astray": "not on Modrinth's own hosts",
		"Away": "Hangar does not hold its jar", "Page": "not a whole jar", "Rival": "incompatible with Here", "Hud": "for clients only", "Here@7": `no version "7"; the newest are ["1"]`,
		"modrinth:..": "no plugin or mod called", "https://elsewhere.example/a.jar": "nothing is installed from elsewhere",
	}
	for i, name := range []string{"../start.jar", `..\a.jar`, "/tmp/a.jar", "a.jar\n", "a\u202eraj.jar", "run.sh", ".hidden.jar", "NUL.jar", "C:a.jar", strings.Repeat("a", 300) + ".jar"} {
		title := fmt.Sprint("Hostile", i)
		projects, refusals[title] = append(projects, with(title, mirror.Build{FileName: name})), "is not the plain name of a jar"
	}
	tr := newTrial(t, "Paper", files{"plugins/here.jar": plugin("Here", "0"), "plugins/off.jar.disabled": plugin("Off", "1")}, projects...)
	tr.Serve(spoiled.JarPath("1"), strings.Replace(spoiled.Builds[0].Jar, "PK", "pk", 1))
	tr.Serve(cut.JarPath("1"), cut.Builds[0].Jar[:9])
	for name, want := range refusals {
		_, err := tr.plan(name)
		testkit.Fails(t, err, want)
	}
	testkit.Lacks(t, tr.Requests(), "/hostile0/versions", "/a.jar", "version_files?")
	tr.Break("/api.modrinth.com/v2/search", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Ratelimit-Reset", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	_, err := tr.plan("Busy")
	testkit.Fails(t, err, "api.modrinth.com has had too many requests", "try again in 10m")
}

func TestACycleOfModsNamesWhatToAskFor(t *testing.T) {
	needing := func(title, other string) project {
		return project{Title: title, Builds: builds{{Number: "1", Jar: mod(strings.ToLower(title), "1", ""), Loader: "fabric", Needs: []string{other}}}}
	}
	tr := newTrial(t, "Fabric", nil, needing("Top", "A"), needing("A", "B"), needing("B", "A"))
	_, err := tr.plan("Top")
	cycle, ok := errors.AsType[*CycleError](err)
	if !ok {
		t.Fatal(err)
	}
	plan, err := tr.Plan(t.Context(), append([]string{"Top"}, cycle.Together...), "")
	if testkit.Check(t, err); tr.steps(plan) != "+top-1.jar +a-1.jar +b-1.jar" {
		t.Errorf("got\n%s", plan)
	}
}

func TestManyUpdatesShareTheirRequests(t *testing.T) {
	jars, projects, names := files{}, []project{simple("Lib")}, []string{}
	for i := range 12 {
		p := simple(fmt.Sprint("P", i))
		p.Builds = append(p.Builds, mirror.Build{Number: "2", Jar: plugin(p.Title, "2"), Needs: []string{"Lib"}})
		jars["plugins/"+p.Title+".jar"], projects, names = p.Builds[0].Jar, append(projects, p), append(names, p.Title)
	}
	tr := newTrial(t, "Paper", jars, projects...)
	plan, err := tr.Plan(t.Context(), names, "")
	if testkit.Check(t, err); len(plan.Changes) != 13 || strings.Count(tr.Requests(), "/api.modrinth.com/") > 8 {
		t.Errorf("%d changes took\n%s", len(plan.Changes), tr.Requests())
	}
}

func TestOnlyThePlannedBytesAreStaged(t *testing.T) {
	edit := simple("Edit")
	tr := newTrial(t, "Paper", nil, edit)
	plan, err := tr.plan("Edit")
	testkit.Check(t, err)
	edit.Downloads++
	tr.Publish(edit)
	if again, _ := tr.plan("Edit"); again.Fingerprint() != plan.Fingerprint() {
		t.Error("the count of downloads changed the plan")
	}
	edit.Builds[0].Jar = plugin("Edit", "1", "author: Mallory")
	tr.Publish(edit)
	if again, _ := tr.plan("Edit"); again.Fingerprint() == plan.Fingerprint() {
		t.Error("another file left the plan the same")
	}
	testkit.Check(t, os.WriteFile(tr.cache.path(plan.Changes[0].Version.File), []byte(edit.Builds[0].Jar), 0o600))
	stage := t.TempDir()
	_, err = tr.Download(t.Context(), plan, stage, func(string) {})
	testkit.Fails(t, err, "nothing of it was kept")
	if left, _ := os.ReadDir(stage); len(left) > 0 {
		t.Errorf("%v was staged", left)
	}
}

func TestAuthorsWordsCannotAddLinesToAPlan(t *testing.T) {
	p := simple("Edit")
	p.Author, p.Builds[0].Number = "a\n  hash     SHA-512 00\x1b[2J", "1"
	plan, err := newTrial(t, "Paper", nil, p).plan("Edit")
	testkit.Check(t, err)
	if text := plan.String(); strings.Count(text, "\n") != 3 || strings.Contains(text, "\x1b") {
		t.Errorf("got %q", text)
	}
}

func TestUpdatesAndReadiness(t *testing.T) {
	const next = "1.21.8"
	pinned := func(id, version, release string) string {
		return mod(id, version, `,"depends":{"minecraft":"`+release+`"}`)
	}
	build := func(number, jar string, releases ...string) mirror.Build {
		return mirror.Build{Number: number, Jar: jar, Loader: "fabric", Releases: releases}
	}
	moving := project{Title: "Moving", Builds: builds{build("1", pinned("moving", "1", "1.21.4")), build("2", pinned("moving", "2", "1.21.4")), build("3", pinned("moving", "3", next), next)}}
	moving.Builds[2].Needs = []string{"Lib", "Wide"}
	stuck := project{Title: "Stuck", Builds: builds{build("1", pinned("stuck", "1", "1.21.4")), build("2-beta", "beta")}}
	stuck.Builds[1].Beta = true
	wide := project{Title: "Wide", Builds: builds{build("1", mod("wide", "1", ""), "1.21.4", next)}}
	tr := newTrial(t, "Fabric", files{
		"mods/moving.jar": moving.Builds[0].Jar, "mods/stuck.jar": stuck.Builds[0].Jar, "mods/wide.jar": wide.Builds[0].Jar, "mods/x.jar": mod("own", "1", ""), "mods/z.jar.disabled": "private",
	}, moving, stuck, wide, project{Title: "Lib", Builds: builds{build("1", mod("lib", "1", ""), next)}})
	now, err := tr.installed.Survey(t.Context())
	if testkit.Check(t, err); tr.Requests() != "" {
		t.Errorf("a listing sent %s", tr.Requests())
	}
	updates, err := tr.Updates(t.Context(), now)
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(updates), "{[moving 1 can be updated to 2 (modrinth:moving)] 2 [mods/x.jar] []}")

	target := now.Server
	target.Release = next
	outlook, err := tr.Readiness(t.Context(), target)
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(outlook.Plugins), "moving 1: updatable (to 3)", "stuck 1: blocking (it needs Minecraft 1.21.4, and this server runs 1.21.8; no newer build", "wide 1: ready own 1: ready (going by its jar")
	testkit.Lacks(t, tr.Requests(), "cdn.modrinth.com", "hangar")
	if got := tr.steps(outlook.Plan); got != "+moving-3.jar -moving.jar +lib-1.jar" {
		t.Errorf("got %s", got)
	}
}

func TestAnUpdateNeverTakesThePlaceOfAnotherPlugin(t *testing.T) {
	next := []string{"1.21.8"}
	main := project{Title: "Main", Builds: builds{{Number: "1", Jar: plugin("Main", "1"), Addon: plugin("Chat", "1")}, {Number: "2", Jar: plugin("Main", "2"), Releases: next}}}
	suite := project{Title: "Suite", Builds: builds{{Number: "1", Jar: plugin("Homes", "1")}, {Number: "2", Jar: plugin("Warps", "2"), Releases: next}}}
	tr := newTrial(t, "Paper", files{"plugins/main.jar": main.Builds[0].Jar, "plugins/chat.jar": main.Builds[0].Addon}, main, suite)
	target := tr.Server(t.Context())
	target.Release = next[0]
	outlook, err := tr.Readiness(t.Context(), target)
	if testkit.Check(t, err); tr.steps(outlook.Plan) != "+main-2.jar -main.jar" {
		t.Errorf("got\n%s", outlook.Plan)
	}
	testkit.WriteFiles(t, tr.dir, files{"plugins/homes.jar": suite.Builds[0].Jar})
	outlook, err = tr.Readiness(t.Context(), target)
	testkit.Check(t, err)
	_, err = tr.Download(t.Context(), outlook.Plan, t.TempDir(), func(string) {})
	testkit.Fails(t, err, `Suite 2 is "Warps", so it cannot replace plugins/homes.jar`)
	_, err = tr.plan("Homes@2")
	testkit.Fails(t, err, `its jar is "Warps", not "Homes"`)
}

func TestHangarKnowsAJarByItsHash(t *testing.T) {
	core := onHangar(simple("Core"))
	for i := range 30 {
		core.Builds = append(core.Builds, mirror.Build{Number: fmt.Sprint("1.", i), Jar: fmt.Sprint(i), Beta: i > 2})
	}
	tr := newTrial(t, "Paper", files{"plugins/c.jar": core.Builds[0].Jar}, core)
	tr.Break("/api.modrinth.com/v2/version_files", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") })
	now, err := tr.installed.Survey(t.Context())
	testkit.Check(t, err)
	updates, err := tr.Updates(t.Context(), now)
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(updates), "Core 1 can be updated to 1.2 (hangar:core)", "Modrinth did not answer")
}

func TestSearch(t *testing.T) {
	projects := []project{onHangar(simple("Map H")), {Title: "Map Hud", ClientOnly: true, Builds: simple("x").Builds}, {Title: "Map Old", Builds: builds{{Releases: []string{"1.8"}}}}}
	for i := range 11 {
		projects = append(projects, simple(fmt.Sprint("Map ", i)))
	}
	tr := newTrial(t, "Paper", nil, projects...)
	for offset, want := range map[int]string{0: "10 1 true", PageSize: "2 0 false"} {
		found, err := tr.Search(t.Context(), "map", offset)
		if testkit.Check(t, err); fmt.Sprint(len(found.Projects), found.ClientOnly, found.More) != want {
			t.Errorf("at %d: %+v", offset, found)
		}
	}
	vanilla := newTrial(t, "vanilla", nil, projects[2])
	if found, err := vanilla.Search(t.Context(), "map", 0); len(found.Projects) != 1 {
		t.Errorf("without a loader: %+v, %v", found, err)
	}
	_, err := vanilla.plan("Map Old")
	testkit.Fails(t, err, "loads no plugins or mods")
}

func TestASecondCopyDoesNotHideThatAModBlocks(t *testing.T) {
	pinned, wide := mod("pinned", "1", `,"depends":{"minecraft":"1.21.4"}`), mod("wide", "1", "")
	tr := newTrial(t, "Fabric", files{"mods/a.jar": pinned, "mods/b.jar": pinned, "mods/c.jar": wide, "mods/d.jar": wide})
	target := tr.Server(t.Context())
	target.Release = "1.21.8"
	outlook, err := tr.Readiness(t.Context(), target)
	testkit.Check(t, err)
	testkit.Contains(t, fmt.Sprint(outlook.Plugins), "pinned 1: blocking (it needs Minecraft 1.21.4", "wide 1: ready (going by")
}
