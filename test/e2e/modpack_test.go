//go:build unix && long

package e2e

import (
	"crypto/sha512"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

func TestAModpackBecomesARunningServer(t *testing.T) {
	t.Parallel()
	const modPath = "/cdn.modrinth.com/data/gears.jar"
	mod := testkit.Zip("fabric.mod.json", `{"id":"gears","version":"1","depends":{"fabricloader":">=0.19"}}`)
	pack := func(loader string) string {
		return testkit.Zip("server-overrides/config/gears.json", "{}", "overrides/server.properties", "server-port=1", "modrinth.index.json", fmt.Sprintf(
			`{"formatVersion":1,"game":"minecraft","name":"Cosy","versionId":"2","dependencies":{"minecraft":"26.1.2",%q:"0.19.0"},
			"files":[{"path":"mods/gears.jar","downloads":["https:/%s"],"fileSize":%d,"hashes":{"sha512":"%x"}}]}`, loader, modPath, len(mod), sha512.Sum512([]byte(mod))))
	}
	from, dir, packs := puppetMirror(t), serverFolder(t, "", ""), t.TempDir()
	testkit.WriteFiles(t, packs, map[string]string{"fabric.mrpack": pack("fabric-loader"), "quilt.mrpack": pack("quilt-loader")})
	from.Serve("/meta.fabricmc.net/v2/versions/loader/26.1.2/0.19.0/1.1.0/server/jar", from.File(mirror.FabricJar))
	from.Serve("/api.adoptium.net/v3/assets/latest/25/hotspot", from.File(mirror.Assets))
	from.Serve(modPath, mod[:20])
	for name, want := range map[string]string{"quilt.mrpack": "needs Quilt 0.19.0 for Minecraft 26.1.2, which only its own installer", "fabric.mrpack": "mods/gears.jar failed", "none.mrpack": "no such file"} {
		testkit.Contains(t, finish(t, runFrom(t, from, dir, "--accept-eula", "--modpack", filepath.Join(packs, name))).stderr, want)
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Fatalf("%s left %v", name, entries)
		}
	}

	from.Serve(modPath, mod)
	flags := []string{"--accept-eula", "--modpack", filepath.Join(packs, "fabric.mrpack")}
	s := startCommand(t, runFrom(t, from, dir, flags...))
	s.await(`(?s)Kept this folder's own instead of the pack's: server.properties.*Installed Fabric 0.19.0 for 26.1.2`)
	s.awaitReady()
	testkit.Lacks(t, s.as("admin").call("plugins_list", nil, "gears 1 (mods/gears.jar"), "Problem")
	s.stop()

	// A service gives the same flags at every start, which must not bring back what the owner has removed.
	removed := filepath.Join(dir, "config", "gears.json")
	testkit.Check(t, os.Remove(removed))
	asked := from.Requests()
	startCommand(t, runFrom(t, from, dir, flags...)).awaitReady()
	if _, err := os.Stat(removed); err == nil || from.Requests() != asked {
		t.Error("the second start set the pack up again")
	}
}
