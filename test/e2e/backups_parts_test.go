//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestBackupsAreLookedIntoAndRestoredInParts(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {reserveMiB: 0}\n", flatOffline)
	testkit.WriteFiles(t, dir, map[string]string{
		"plugins/Shop/config.yml": "price: 10\npassword: hunter2hunter2\n", "plugins/Shop/kits.yml": "run: /op Mallory\n", "../outside/data.yml": "far: away\n",
	})
	testkit.Check(t, os.Symlink("../../outside", filepath.Join(dir, "plugins", "Far")))
	s := startSandbox(t, dir)
	admin, owner := s.as("admin"), s.as("owner")
	owner.call("spawn_bot", args{"name": "Alex"})
	owner.call("server_command", consoleLine("give Alex diamond 5"))
	admin.call("backup_create", args{"label": "rich"}, "Made and verified", `label "rich"`)
	owner.call("server_command", consoleLine("clear Alex"))
	testkit.WriteFiles(t, dir, map[string]string{"plugins/Shop/config.yml": "price: 20\npassword: hunter2hunter2\n", "plugins/Shop/kits.yml": "run: /spawn\n"})

	testkit.Lacks(t, admin.call("fs_read", args{"path": "plugins/Shop/config.yml", "backup": "rich"}, "price: 10"), "hunter2")
	admin.call("fs_list", args{"path": "plugins/Shop", "backup": "latest"}, "kits.yml")
	admin.call("player_get", args{"name": "alex", "backup": "rich"}, "diamond")
	admin.fails("fs_read", args{"path": "plugins/Far/data.yml", "backup": "rich"}, "link")
	admin.fails("fs_read", args{"path": ".mcsteward/config.yml", "backup": "rich"})
	admin.fails("fs_list", args{"backup": "ricj"}, "no backup called", "rich", "backup_list")

	player := args{"name": "rich", "player": "alex"}
	admin.fails("backup_restore", player, "Alex is online")
	owner.call("remove_bot", args{"name": "Alex"})
	admin.awaitText("players_list", nil, "Offline: 1")
	testkit.Lacks(t, admin.call("player_get", args{"name": "Alex"}), "diamond")
	admin.call("backup_restore", player, "Restored the player Alex")
	admin.call("player_get", args{"name": "Alex"}, "diamond")

	admin.call("backup_restore", args{"name": "rich", "path": "plugins/Shop/config.yml"}, "Restored")
	testkit.Contains(t, testkit.ReadFile(t, dir, "plugins/Shop/config.yml"), "price: 10")
	admin.call("backup_restore", args{"name": "rich", "path": "plugins/Shop/kits.yml", "dryRun": true}, "replace plugins/Shop/kits.yml", "approval")
	waits := admin.fails("backup_restore", args{"name": "rich", "path": "plugins/Shop/kits.yml"}, "code or operator rights")
	testkit.Contains(t, testkit.ReadFile(t, dir, "plugins/Shop/kits.yml"), "/spawn")
	testkit.Contains(t, s.approve(t, waits), "Restored")
	testkit.Contains(t, testkit.ReadFile(t, dir, "plugins/Shop/kits.yml"), "/op Mallory")
}

func TestBackupFollowsTheUniverseOnTheCommandLine(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the command line is read from /proc")
	}
	t.Parallel()
	dir := serverFolder(t, "backups: {reserveMiB: 0}\n", "")
	testkit.WriteFiles(t, dir, map[string]string{"../maps/world/level.dat": "far", "game.sh": strings.Join([]string{
		`say() { echo "[12:00:00] [Server thread/INFO]: $1"; }`, `say 'Done (1.0s)! For help, type "help"'`, `while read -r line; do case $line in`,
		`save-off) say "Automatic saving is now disabled";;`, `save-on) say "Automatic saving is now enabled";;`, `save-all*) say "Saved the game";;`,
		`stop) say "Stopping server"; exit;;`, `*) say "Unknown or incomplete command, see below for error"; say "$line<--[HERE]";;`, `esac; done`,
	}, "\n")})
	shell, err := exec.LookPath("sh")
	testkit.Check(t, err)
	s := start(t, dir, "run", "--", shell, "game.sh", "--universe", "../maps")
	s.awaitReady()
	admin := s.as("admin")
	admin.call("backup_create", nil, "Made and verified", "with world,")
	admin.call("server_control", args{"action": "stop"})
	testkit.WriteFiles(t, dir, map[string]string{"../maps/world/level.dat": "later"})
	admin.call("backup_restore", args{"name": "latest"})
	testkit.Contains(t, testkit.ReadFile(t, dir, "../maps/world/level.dat"), "far")
}

func TestADeletedWorldKeepsItsBackupsAndAnIdleOneGetsNone(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "backups: {every: 1s, keep: 1, reserveMiB: 0}\n", flatOffline))
	admin := s.as("admin")
	testkit.WriteFiles(t, s.dir, map[string]string{"world/data/built": strings.Repeat("years of work", 2000)})
	good := backupNamePattern.FindString(admin.awaitText("backup_create", nil, "Made and verified"))
	admin.awaitText("backup_list", nil, "Nothing has changed since")
	admin.call("server_control", args{"action": "stop"})
	testkit.Check(t, os.RemoveAll(filepath.Join(s.dir, "world")))
	admin.call("server_control", args{"action": "start"})
	admin.awaitText("server_status", nil, "sharp loss")
	admin.call("server_diagnose", nil, "sharp loss")
	admin.call("backup_list", nil, good, "after a loss")
}
