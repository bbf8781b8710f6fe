//go:build unix

package upgrade

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
	"github.com/mcsteward/mcsteward/wrapper/install"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// launching is attached for a folder with this jar, and a world that release saved last.
func launching(t *testing.T, release, mainClass string, more ...string) *Upgrader {
	u := attached(t, func(*backup.Config) {})
	dir := u.Folder.Dir()
	var level strings.Builder
	testkit.Check(t, nbt.WriteGzip(&level, nbt.Compound(nbt.F("Data", nbt.Compound(nbt.F("Version", nbt.Compound(nbt.F("Name", nbt.String(release)))))))))
	jar := testkit.Zip(append([]string{"META-INF/MANIFEST.MF", "Main-Class: " + mainClass + "\n"}, more...)...)
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": level.String(), "server.jar": jar})
	u.Setup = func() install.Setup { return install.Setup{Dir: dir, StateDir: filepath.Join(dir, ".mcsteward")} }
	return u
}

func upgradeTo(t *testing.T, u *Upgrader, version string) (ServerPlan, error) {
	plan, err := u.PlanServer(t.Context(), version)
	if err != nil || plan.UpToDate {
		return plan, err
	}
	return plan, ended(u.Start(t.Context(), "", plan.Change(), plainly))
}

func TestVanillaAndFabricAreUpgradedAndNeverGoDown(t *testing.T) {
	m := mirror.Start(t, "#!/bin/sh\n")
	t.Setenv("MCSTEWARD_MIRROR", m.URL)
	const vanilla, fabric = "net.minecraft.bundler.Main", "net.fabricmc.installer.ServerLauncher"

	u := launching(t, "26.1.2", vanilla, "version.json", `{"id": "26.1.2"}`)
	before := testkit.ReadFile(t, u.Folder.Dir(), "server.jar")
	m.Break(mirror.VanillaJar, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(strings.ToUpper(m.File(mirror.VanillaJar))))
	})
	for version, cause := range map[string]string{"1.21.11": "would damage it", "27": "there is none for release", "latest": "nothing was changed"} {
		_, err := upgradeTo(t, u, version)
		testkit.Fails(t, err, cause)
	}
	m.Break(mirror.VanillaJar, nil)
	_, err := upgradeTo(t, u, "25w45a")
	testkit.Fails(t, err, "cannot be told whether 25w45a is newer")
	if testkit.ReadFile(t, u.Folder.Dir(), "server.jar") != before {
		t.Error("a refused upgrade changed the jar")
	}
	plan, err := upgradeTo(t, u, " Latest ")
	if err != nil || !plan.Converts || testkit.ReadFile(t, u.Folder.Dir(), "server.jar") != m.File(mirror.VanillaJar) {
		t.Errorf("the upgrade gave %+v, %v", plan, err)
	}
	testkit.Contains(t, testkit.ReadFile(t, u.Folder.Dir(), ".mcsteward/java/temurin-99/release"), "99.0.1")

	u = launching(t, "26.1.2", vanilla, "version.json", `{"id": "26.1.2"}`)
	testkit.WriteFiles(t, u.Folder.Dir(), map[string]string{"world/level.dat": "damaged"})
	_, err = u.PlanServer(t.Context(), "1.21.11")
	testkit.Fails(t, err, "does not say which release last saved it")

	for loader, isUpToDate := range map[string]bool{"0.16.0": false, "0.18.4": true, "0.19.0": true} {
		u = launching(t, "26.1.2", fabric, "install.properties", "game-version=26.1.2\nfabric-loader-version="+loader)
		if plan, err := u.PlanServer(t.Context(), ""); err != nil || plan.UpToDate != isUpToDate || plan.Converts {
			t.Errorf("loader %s gave %+v, %v", loader, plan, err)
		}
	}
	_, err = launching(t, "1.21.4", "io.papermc.paperclip.Main", "META-INF/versions.list", "0\t1.21.4\t1.21.4/purpur-1.21.4.jar").PlanServer(t.Context(), "")
	testkit.Fails(t, err, "not Paper, vanilla or Fabric")
}

func TestACopyOpensNoPortOfJavasAndCannotStartTheRealServer(t *testing.T) {
	u := launching(t, "26.1.2", "net.minecraft.bundler.Main")
	dir, settings := u.Folder.Dir(), "settings:\n  restart-script: /srv/mc/start.sh\n"
	testkit.WriteFiles(t, dir, map[string]string{"spigot.yml": settings})
	u.Setup = func() install.Setup {
		return install.Setup{Dir: dir, Launch: launch.Options{JVMFlags: []string{"-Dcom.sun.management.jmxremote.port=9010", "-XX:+UseZGC", "-Xlog:gc*:logs/gc.log"}}}
	}
	c, err := u.planCopy(t.Context())
	testkit.Check(t, err)
	testkit.Check(t, c.source.CopyTo(t.Context(), c.dir, nil))
	testkit.Check(t, c.confine())
	testkit.Lacks(t, testkit.ReadFile(t, c.dir, "spigot.yml"), "restart-script")
	if flags := strings.Join(c.options.JVMFlags, " "); flags != "-XX:+UseZGC" || testkit.ReadFile(t, dir, "spigot.yml") != settings {
		t.Errorf("the flags are %s, or the real settings have changed", flags)
	}
}
