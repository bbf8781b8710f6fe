//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// TestSafeFileDefaults runs on one server, and each check keeps to its own files.
func TestSafeFileDefaults(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, profile("careful", "preset: admin, ask: [fs_edit]"), "level-type=minecraft:flat\nwhite-list=false\nmotd=Old")
	testkit.WriteFiles(t, dir, map[string]string{
		"ops.json": `[{"uuid": "069a79f4-44e9-42fa-a5be-fca90e38aaf5", "name": "Notch", "level": 4.0}, {"uuid": "853c80ef-3c37-49fd-aa49-938b674adae6", "name": "Alex", "level": 0}]`,
	})
	s := startSandbox(t, dir)
	for name, check := range map[string]func(*testing.T, *steward, *client){
		"text waits": checkTextWaits, "login plugins": checkLoginPlugins, "undo": checkUndo, "encodings": checkEncodings, "pages": checkPages,
		"secrets": checkSecrets, "damaged": checkDamaged, "syntax": checkSyntax, "skipped": checkSkipped,
	} {
		t.Run(name, func(t *testing.T) { check(t, s, filesClient(t, s, "admin")) })
	}
	s.as("observer").call("player_get", args{"name": "Notch"}, "level 4")
	s.as("observer").call("player_get", args{"name": "Alex"}, "Operator: yes, level 0")
}

func edit(path, old, replacement string) args {
	return args{"path": path, "old": old, "new": replacement}
}

func (s *steward) wantFile(t *testing.T, name, want string) {
	t.Helper()
	if got := testkit.ReadFile(t, s.dir, name); got != want {
		t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func checkTextWaits(t *testing.T, s *steward, admin *client) {
	const config, kits = "plugins/Essentials/config.yml", "plugins/Essentials/kits.yml"
	const stored = "teleport-delay: 0\nbackup:\n  password: stored1\n  command: ''\n"
	testkit.WriteFiles(t, s.dir, map[string]string{config: stored, kits: "kits:\n  tools:\n    items:\n    - stone 1\n"})
	admin.fails("fs_edit", edit(kits, "stone 1", "/op {USERNAME}"), "approval", "kits.tools.items")
	admin.fails("fs_write", args{"path": "plugins/Essentials/task", "content": "x"}, "approval")
	filesClient(t, s, "careful").fails("fs_edit", edit(config, "delay: 0", "delay: 1"), "approval")

	// What the caller writes is shown to the owner even where it looks like a secret.
	waits := admin.fails("fs_edit", edit(config, "''", "'tar --password fresh2'"), "approval", "backup.command")
	s.wantFile(t, config, stored)
	shown := s.approve(t, waits)
	testkit.Contains(t, shown, "+  command: 'tar --password fresh2'", "password: <masked-secret>", "Wrote "+config)
	s.wantFile(t, config, strings.Replace(stored, "''", "'tar --password fresh2'", 1))

	waits = admin.fails("fs_edit", edit(config, "tar", "zip"))
	admin.call("fs_edit", edit(config, "delay: 0", "delay: 5"))
	finish(t, command(t, s.dir, "approve", requestIn(t, waits)))
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, config), "zip")

	audited := s.cli("audit") + admin.call("audit_log", nil, "+teleport-delay: 5", "<new-masked-secret>")
	testkit.Lacks(t, audited+testkit.ReadFile(t, s.dir, ".mcsteward", "audit.jsonl"), "fresh2")
	testkit.Lacks(t, shown+audited, "stored1")
}

func checkLoginPlugins(t *testing.T, s *steward, admin *client) {
	for _, name := range []string{"LuckPerms", "AuthMe", "SafeNET", "floodgate"} {
		jar, config := "plugins/"+name+".jar", "plugins/"+name+"/config.yml"
		testkit.WriteFiles(t, s.dir, map[string]string{jar: testkit.Zip("plugin.yml", "name: "+name), config: "size: 5\n"})
		admin.fails("fs_edit", edit(config, "5", "6"), "approval")
		waits := admin.fails("plugin_toggle", args{"name": name, "enabled": false}, "approval")
		if name == "LuckPerms" {
			testkit.Contains(t, s.approve(t, waits), jar+".disabled")
			testkit.ReadFile(t, s.dir, jar+".disabled")
		}
	}
}

func checkUndo(t *testing.T, s *steward, admin *client) {
	const name = "server.properties"
	stored := testkit.ReadFile(t, s.dir, name)
	admin.call("fs_edit", edit(name, "motd=Old", "motd=New"))
	admin.call("fs_edit", edit(name, "white-list=false", "white-list=true"), "fs_undo takes it back")
	admin.call("fs_undo", args{"path": name})
	admin.call("fs_undo", args{"path": name})
	s.wantFile(t, name, stored)

	testkit.WriteFiles(t, s.dir, map[string]string{"config/many.toml": "size = 2\n"})
	for size := 2; size < 27; size++ {
		admin.call("fs_edit", edit("config/many.toml", fmt.Sprint(size), fmt.Sprint(size+1)))
	}
	for range 20 {
		admin.call("fs_undo", args{"path": "config/many.toml"})
	}
	admin.call("fs_undo", args{"path": "config/many.toml"}, "before the first edit")
	s.wantFile(t, "config/many.toml", "size = 2\n")
}

func checkEncodings(t *testing.T, s *steward, admin *client) {
	for _, line := range []string{"\xcf\xf0\xe8\xe2\xe5\xf2\r\n", "\xc4\xe3\xba\xc3\r\n", "Привет \xff\r\n"} {
		testkit.WriteFiles(t, s.dir, map[string]string{"notes.txt": line + "No\r\n" + line})
		admin.call("fs_edit", edit("notes.txt", "No", "Да"), "not UTF-8")
		s.wantFile(t, "notes.txt", line+"Да\r\n"+line)
	}
}

func checkPages(t *testing.T, s *steward, admin *client) {
	stored := strings.Repeat("one of many lines\n", 3000)
	testkit.WriteFiles(t, s.dir, map[string]string{"long.txt": stored})
	page := admin.call("fs_read", args{"path": "long.txt"})
	quoted, _, _ := strings.Cut(page, "\nThese are")
	for _, content := range []string{page, quoted} {
		admin.fails("fs_write", args{"path": "long.txt", "content": content}, "3000 lines", "one page", "fs_edit")
	}
	admin.fails("fs_write", args{"path": "long.txt"}, "content is required")
	s.wantFile(t, "long.txt", stored)
}

func checkSecrets(t *testing.T, s *steward, admin *client) {
	const config = "plugins/Shop/config.yml"
	testkit.WriteFiles(t, s.dir, map[string]string{
		config: "mysql-pw: hunter1\nsenha: hunter2\ndump: mysqldump -phunter3 shop\nAlex: $2a$10$" + strings.Repeat("hunter4", 17) + "\nnot_enough_tokens: '&cYou cannot afford that.'\n",
	})
	testkit.Lacks(t, admin.call("fs_read", args{"path": config}, "&cYou cannot afford that."), "hunter")

	admin.call("server_command", consoleLine("say jdbc:mysql://db/x?password=hunter5 https://discord.com/api/webhooks/1/hunter6"))
	observer := filesClient(t, s, "observer")
	testkit.Lacks(t, observer.call("server_logs", args{"pattern": "jdbc"}, "password=<masked-secret>"), "hunter")
	observer.call("server_logs", args{"pattern": "password=h|1/h"}, "No lines.")
	admin.call("fs_search", args{"pattern": "hunter"}, "Matches: 0.")
	admin.call("fs_search", args{"pattern": "password=<masked", "path": "logs"}, "Matches: 1.")
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, ".mcsteward", "audit.jsonl"), "hunter5", "hunter6")
}

func checkDamaged(t *testing.T, s *steward, admin *client) {
	const name = "config/mod-common.toml"
	zeros := strings.Repeat("\x00", 500)
	testkit.WriteFiles(t, s.dir, map[string]string{name: zeros})
	admin.fails("fs_read", args{"path": name}, "setAside: true")
	admin.fails("fs_edit", edit(name, "a", "b"), "setAside: true")
	admin.call("fs_write", args{"path": name, "setAside": true}, "fs_undo brings it back")
	admin.fails("fs_read", args{"path": name}, "does not exist")
	admin.call("fs_undo", args{"path": name})
	s.wantFile(t, name, zeros)
}

func checkSyntax(t *testing.T, s *steward, admin *client) {
	testkit.WriteFiles(t, s.dir, map[string]string{"config/a.conf": "a {\n  b = 1\n}\n", "plugins/dynmap/configuration.txt": "a: 1\nb: 2\n"})
	admin.fails("fs_edit", edit("config/a.conf", "}", ""), "would not parse as HOCON")
	admin.fails("fs_edit", edit("plugins/dynmap/configuration.txt", "b", " b"), "would not parse as YAML")
	admin.fails("fs_edit", edit("server.properties", "level-seed", "server-port=1\nlevel-seed"), "server-port is already defined")
}

func checkSkipped(t *testing.T, s *steward, admin *client) {
	testkit.WriteFiles(t, s.dir, map[string]string{"old/entities/r.0.0.mca": ""})
	admin.call("fs_search", args{"pattern": "cow", "path": "old/entities"}, "Skipped region files", "r.0.0.mca")
}

func TestADiagnosisQuotesNoSecret(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", "")
	script := `echo "[12:00:00 ERROR]: Error occurred while enabling Shop v1 (Is it up to date?)"
echo "java.sql.SQLException: No suitable driver found for jdbc:mysql://db/x?password=hunter1"; exit 1`
	observer := start(t, dir, "run", "--", "sh", "-c", script).as("observer")
	testkit.Lacks(t, observer.awaitText("server_diagnose", nil, "Shop")+observer.call("server_status", nil)+observer.call("server_logs", nil, "jdbc"), "hunter1")
}
