//go:build unix && long

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

func TestModsThatNeedEachOtherAreInstalledAndTakenBackBesideAttach(t *testing.T) {
	t.Parallel()
	needing := func(title, other string) mirror.Project {
		jar := testkit.Zip("fabric.mod.json", fmt.Sprintf(`{"id":%q,"version":"1","depends":{%q:"*"}}`, strings.ToLower(title), strings.ToLower(other)))
		return mirror.Project{Title: title, Builds: []mirror.Build{{Number: "1", Jar: jar, Loader: "fabric", Needs: []string{other}}}}
	}
	from, dir := mirror.Start(t, ""), serverFolder(t, "", "")
	from.Publish(needing("Yin", "Yang"), needing("Yang", "Yin"))
	testkit.WriteFiles(t, dir, map[string]string{
		"world/level.dat": "level", "logs/latest.log": "[10:00:00] [main/INFO]: Loading Minecraft 1.21.4 with Fabric Loader 0.16.9\n" +
			"[10:00:01] [Server thread/INFO]: Starting minecraft server version 1.21.4\n",
	})
	cmd := command(t, dir, "attach")
	cmd.Env = append(cmd.Env, "MCSTEWARD_MIRROR="+from.URL)
	s := startCommand(t, cmd)
	owner := s.as("owner")
	approved := func(name string, arguments args, parts ...string) {
		t.Helper()
		request := requestIn(t, owner.fails(name, arguments))
		testkit.Contains(t, s.cli("approve", request), parts...)
	}

	const together = "Yin, modrinth:yin, modrinth:yang"
	owner.fails("plugin_install", args{"name": "Yin"}, "Nothing was installed", "cycle (Yin needs Yang needs Yin)", `give plugin_install the name "`+together+`"`)
	approved("plugin_install", args{"name": together}, "The next start is not watched")
	s.await("are in place")
	testkit.Lacks(t, owner.call("plugins_list", nil, "2 of 2 enabled"), "Problem")
	owner.awaitText("server_rollback", nil, "needs the owner's approval")
	approved("server_rollback", nil, "The world loses any blocks and items")
	s.await(`With them, it is in the backup \S+before-rollback`)
	if left, _ := os.ReadDir(filepath.Join(dir, "mods")); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
