//go:build unix

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const filesPluginConfig = "# Shop\r\nprices:\r\n  bread: 3\r\ndatabase:\r\n  password: 'hunter2'\r\n"

// startWithFiles runs the sandbox in a folder that holds what a real one might, odd things included.
func startWithFiles(t *testing.T) *steward {
	dir := serverFolder(t,
		profile("unsafe", "preset: admin, tools: {fs_write: {unsafeWrites: true}}")+
			profile("shop", `preset: admin, paths: {allow: [plugins/Shop], deny: ["*.csv"]}`),
		"motd=Old\nrcon.password=hunter2\nlevel-type=minecraft:flat")
	oldLog := testkit.Gzip("[12:00:00] [Server thread/INFO]: Alex[/203.0.113.9:1] logged in\n[12:00:01] [Server thread/INFO]: Alex issued server command: /login hunter2\n")
	testkit.WriteFiles(t, dir, map[string]string{
		"plugins/Shop/config.yml": filesPluginConfig, "plugins/Shop/sales.csv": "bread,3\n", "logs/2020-01-01-1.log.gz": oldLog,
		"long.txt": strings.Repeat("a line of thirty-two characters\n", 2000),
	})
	outside := t.TempDir()
	testkit.WriteFiles(t, outside, map[string]string{"private.txt": "outside"})
	in := func(name string) string { return filepath.Join(dir, name) }
	testkit.Check(t, errors.Join(os.Symlink(outside, in("out")), os.Symlink(".mcsteward", in("state")), os.Symlink("loop", in("loop")),
		os.Link(in(".mcsteward/config.yml"), in("twin.yml")), syscall.Mkfifo(in("pipe.txt"), 0o644)))
	return startSandbox(t, dir)
}

func TestFileTools(t *testing.T) {
	t.Parallel()
	s := startWithFiles(t)
	for name, check := range map[string]func(*testing.T, *steward){
		"reading":      checkFileReading,
		"confinement":  checkFileConfinement,
		"write-back":   checkFileWriteBack,
		"edit to undo": checkFileEditing,
		"policy":       checkFilePolicy,
		"resources":    checkFileResources,
	} {
		t.Run(name, func(t *testing.T) { check(t, s) })
	}
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, ".mcsteward", "audit.jsonl"), "hunter2")
}

func filesClient(t *testing.T, s *steward, profile string) *client {
	return connect(t, s.transport(tokenOf(profile)), nil)
}

func checkFileReading(t *testing.T, s *steward) {
	admin := filesClient(t, s, "admin")
	testkit.Lacks(t, admin.call("fs_list", nil, "plugins/\n", "server.properties", "pipe.txt  (not a regular file)"), ".mcsteward")
	admin.call("fs_read", args{"path": "long.txt"}, "of 2000; continue with offset=")
	admin.call("fs_read", args{"path": "long.txt", "offset": "1998", "limit": 1}, "lines 1999 to 1999 of 2000")
	admin.call("fs_read", args{"path": "logs/2020-01-01-1.log.gz"}, "Alex[/<address>", "/login <hidden>")
	admin.call("server_command", args{"command": "save-all flush"}, "Saved the game")
	admin.call("fs_read", args{"path": "world/level.dat"}, "SNBT", "DataVersion: ")
	testkit.Lacks(t, admin.call("fs_read", args{"path": "logs/latest.log"}, "Done ("), "scoreboard", "mcsteward_")
	admin.call("fs_search", args{"pattern": "bread"}, "plugins/Shop/config.yml:3:   bread: 3", "plugins/Shop/sales.csv:1:")
	admin.call("fs_search", args{"pattern": `hunter|203\.0|token-for|outside`}, "Matches: 0.")
}

func checkFileConfinement(t *testing.T, s *steward) {
	unsafe := filesClient(t, s, "unsafe")
	for path, reason := range map[string]string{
		"../x.txt": "outside", "out/private.txt": "outside", "pipe.txt": "not a regular file", "loop": "too many links",
		".mcsteward/config.yml": "belongs to mcsteward", `plugins\..\.MCSTEWARD\config.yml`: "belongs to mcsteward",
		"state/config.yml": "belongs to mcsteward", "twin.yml": "belongs to mcsteward",
		filepath.Join(s.dir, ".mcsteward", "ca.pem"): "belongs to mcsteward",
	} {
		unsafe.fails("fs_read", args{"path": path}, reason)
		unsafe.fails("fs_search", args{"path": path, "pattern": "."}, reason)
		unsafe.fails("fs_write", args{"path": path, "content": "a: 1"}, reason)
	}
	unsafe.fails("fs_list", args{"path": "state"}, "belongs to mcsteward")
}

func checkFileWriteBack(t *testing.T, s *steward) {
	admin := filesClient(t, s, "admin")
	stored := testkit.ReadFile(t, s.dir, "server.properties")
	shown := admin.call("fs_read", args{"path": "server.properties"}, "rcon.password=<masked-secret>")
	admin.fails("fs_write", args{"path": "server.properties", "content": strings.Replace(shown, "=Old", "=<masked-secret>", 1)}, "its own key")
	admin.call("fs_write", args{"path": "server.properties", "content": strings.Replace(shown, "=Old", "=New", 1)})
	if got, want := testkit.ReadFile(t, s.dir, "server.properties"), strings.Replace(stored, "=Old", "=New", 1); got != want {
		t.Errorf("server.properties holds %q, want %q", got, want)
	}
}

func checkFileEditing(t *testing.T, s *steward) {
	const path = "plugins/Shop/config.yml"
	shop := filesClient(t, s, "shop")
	shop.fails("fs_edit", args{"path": path, "old": "bread: 3", "new": "bread: 3: 4"}, "would not parse as YAML", "line 3")
	shop.fails("fs_edit", args{"path": path, "old": "bread: 3\n", "new": ""}, "move a masked secret from database.password to prices.password")
	shop.call("fs_edit", args{"path": path, "old": "bread: 3", "new": "bread: 4"})
	shop.call("fs_undo", args{"path": path})
	s.approve(t, shop.fails("fs_edit", args{"path": path, "old": "bread: 3", "new": "bread: 3\n  cake: 9"}))
	testkit.Contains(t, testkit.ReadFile(t, s.dir, path), "  bread: 3\r\n  cake: 9\r\n", "password: 'hunter2'\r\n")
	s.approve(t, shop.fails("fs_undo", args{"path": path}))
	testkit.Contains(t, testkit.ReadFile(t, s.dir, path), filesPluginConfig)
}

func checkFilePolicy(t *testing.T, s *steward) {
	admin, unsafe, shop := filesClient(t, s, "admin"), filesClient(t, s, "unsafe"), filesClient(t, s, "shop")
	for path, want := range map[string]string{
		"ops.json": "unsafeWrites", "start.sh": "unsafeWrites", "plugins/LuckPerms/users/a.yml": "approval", "world/datapacks/a/pack.json": "approval",
	} {
		admin.fails("fs_write", args{"path": path, "content": "[]"}, want)
		unsafe.call("fs_write", args{"path": path, "content": "[]"})
	}
	admin.fails("fs_edit", args{"path": "server.properties", "old": "server-ip=127.0.0.1", "new": "server-ip="}, "server-ip", "unsafeWrites")
	unsafe.fails("fs_write", args{"path": "world/stats/a.json", "content": "{}"}, "stop the server first")
	shop.fails("fs_read", args{"path": "server.properties"}, "outside the paths")
	testkit.Lacks(t, shop.call("fs_list", args{"path": "plugins/Shop"}, "config.yml"), "sales.csv")
}

func checkFileResources(t *testing.T, s *steward) {
	shop := filesClient(t, s, "shop")
	read := func(uri string) (string, error) {
		result, err := shop.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "minecraft-server-mcp://" + uri})
		if err != nil {
			return "", err
		}
		return result.Contents[0].Text, nil
	}
	for uri, want := range map[string]string{"fs/read?path=plugins%2FShop%2Fconfig.yml": "password: '<masked-secret>'", "fs/list": "plugins/"} {
		text, err := read(uri)
		testkit.Check(t, err)
		testkit.Contains(t, text, want)
	}
	if text, err := read("fs/read?path=long.txt"); err == nil {
		t.Errorf("a resource passed the profile's paths: %.40s", text)
	}
	offered, err := shop.Complete(t.Context(), &sdk.CompleteParams{
		Ref:      &sdk.CompleteReference{Type: "ref/resource", URI: "minecraft-server-mcp://fs/read{?path}"},
		Argument: sdk.CompleteParamsArgument{Name: "path", Value: "plugins/Shop/"},
	})
	if err != nil || !slices.Equal(offered.Completion.Values, []string{"plugins/Shop/config.yml"}) {
		t.Errorf("completions: %+v, %v", offered, err)
	}
}

func TestALineThatTheGameMisreadsIsNamedAtTheStart(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", `online-mode="true"`)
	saved := testkit.ReadFile(t, dir, "server.properties")
	start(t, dir, "run", "--", binary(t), "--version").await(`line 4: online-mode is .* takes it for false; write online-mode=true`)
	if now := testkit.ReadFile(t, dir, "server.properties"); now != saved {
		t.Errorf("the file became %q", now)
	}
}
