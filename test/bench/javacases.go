package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/peers/minestom"
	"github.com/mcsteward/mcsteward/test/peers/paperlike"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

const (
	usualPlugins = 5
	paperRelease = "1.21.4"
)

// releases is the mirror that stands in for the download services, with the number of its latest build.
type releases struct {
	*mirror.Mirror
	latest int
}

// asTest lets a trial use the kits that are written for tests. It has only the methods that they call.
type asTest struct {
	testing.TB
	t *trial
}

func (asTest) Helper()                               {}
func (a asTest) Context() context.Context            { return a.t.ctx }
func (a asTest) Cleanup(undo func())                 { a.t.cleanup(undo) }
func (a asTest) TempDir() string                     { return a.t.folder() }
func (a asTest) Fatal(values ...any)                 { a.t.check(errors.New(fmt.Sprint(values...))) }
func (a asTest) Fatalf(format string, values ...any) { a.t.require(false, format, values...) }

// openJavaWorkshop runs the small Java server that loads plugins. Its downloads come from a mirror on loopback.
func (t *trial) openJavaWorkshop(scale int) *workshop {
	kit, dir := asTest{t: t}, t.folder()
	offers := &releases{Mirror: mirror.Start(kit, ""), latest: 1}
	t.writeFile(filepath.Join(dir, ".mcsteward", "config.yml"), settings+paperlike.Settings(kit)+"  restart: never\n")
	t.writeFile(filepath.Join(dir, "server.properties"), fmt.Sprintf("server-ip=127.0.0.1\nserver-port=%d\n", t.freePort()))
	t.writeFile(filepath.Join(dir, "paper.jar"), paperlike.Server{Release: paperRelease, Build: 1}.Jar(kit))
	for i := range usualPlugins * scale {
		name := fmt.Sprint("Plugin", i)
		jar := paperlike.Plugin{Name: name}.Jar(kit)
		t.writeFile(filepath.Join(dir, "plugins", name+".jar"), jar)
		offers.Publish(mirror.Project{Title: name, Builds: []mirror.Build{{Number: "1.0", Jar: jar}}})
	}
	run := exec.Command(t.binary, "run")
	run.Dir, run.Env = dir, append(os.Environ(), "MCSTEWARD_MIRROR="+offers.URL)
	w := t.connect(t.startCommand(run), dir).asWorkshop(scale)
	w.releases = offers
	return w
}

// publishPlugin offers a newer build of Plugin0.
func (w *workshop) publishPlugin() {
	w.releases.latest++
	version := fmt.Sprint(w.releases.latest, ".0")
	jar := paperlike.Plugin{Name: "Plugin0", Version: version}.Jar(asTest{t: w.t})
	w.releases.Publish(mirror.Project{Title: "Plugin0", Builds: []mirror.Build{{Number: version, Jar: jar}}})
}

// publishServer offers a newer build of the server.
func (w *workshop) publishServer() {
	const release, path = "/fill.papermc.io/v3/projects/paper/versions/" + paperRelease, "/fill-data.papermc.io/v1/objects/newer"
	w.releases.latest++
	jar := paperlike.Server{Release: paperRelease, Build: w.releases.latest}.Jar(asTest{t: w.t})
	w.releases.Serve(path, jar)
	w.releases.Serve(release, `{"version":{"java":{"version":{"minimum":21}}}}`)
	w.releases.Serve(release+"/builds", fmt.Sprintf(`[{"id":%d,"channel":"STABLE","downloads":{"server:default":{"checksums":{"sha256":"%x"},"size":%d,"url":"https:/%s"}}}]`,
		w.releases.latest, sha256.Sum256([]byte(jar)), len(jar), path))
}

// javaCases end with the one that leaves the server broken.
func (w *workshop) javaCases() []toolCase {
	const size = "5 plugins"
	install, memory := args{"name": "Plugin0"}, args{}
	return []toolCase{
		{tool: "plugin_search", input: "5 projects", args: args{"query": "plugin"}, want: "modrinth:plugin0"},
		{"server_memory", "", memory, "is now", func() {
			w.releases.latest++
			memory["size"] = fmt.Sprint(512+w.releases.latest, "M")
		}},
		{"plugin_install", size, install, "Finished", w.publishPlugin},
		{"server_upgrade", size, nil, "Finished the upgrade", w.publishServer},
		{"server_rollback", size, nil, "Took back", func() {
			w.publishPlugin()
			w.complete(w.https, "plugin_install", install, "Finished")
		}},
		{"plugin_bisect", size, args{"watch": "10ms"}, `The culprit is "plugins/Plugin3.jar"`, func() {
			w.https.try("server_control", args{"action": "stop"})
			w.t.writeFile(filepath.Join(w.dir, "plugins", "Plugin3.jar"), paperlike.Plugin{Name: "Plugin3", Steps: "crash"}.Jar(asTest{t: w.t}))
		}},
	}
}

// openTickingWorkshop runs the tests' stand-in for the game's main loop, with its hoppers busy.
func (t *trial) openTickingWorkshop(scale int) *workshop {
	java, classes := minestom.Java(asTest{t: t}), t.folder()
	t.shell(t.root, fmt.Sprintf("%q -d %q test/e2e/testdata/ticking/MinecraftServer.java", java+"c", classes))
	w := t.startSteward(t.folder(), java, "-Xmx128M", "-cp", classes, "net.minecraft.server.MinecraftServer").asWorkshop(scale)
	w.typeLine("load hoppers work 4000000")
	return w
}

func (w *workshop) profileCases() []toolCase {
	return []toolCase{{"server_profile", "1 s", args{"seconds": w.scale}, "running hoppers", once}}
}
