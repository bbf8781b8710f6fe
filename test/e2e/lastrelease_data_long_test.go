//go:build long && unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	shopFile = "plugins/Shop/config.yml"
	// shopText has line ends and a letter that a careless migration would change.
	shopText = "# café\r\nprice: 10\r\n"
)

// storedData is what the last release left in a server's folder, and what its clients hold.
type storedData struct {
	dir    string
	tokens map[string]string // by profile
	tools  map[string]map[string]toolArguments
	// files are the texts of files in .mcsteward, by name.
	files  map[string]string
	grant  oauthAnswer
	backup string
}

func (r release) testStoredData(t *testing.T) {
	old := r.storeData(t)
	s := startSandbox(t, old.dir)
	owner := connect(t, s.transport(old.tokens["owner"]), nil)

	t.Log("the configuration and the CA are as they were")
	for _, name := range []string{"config.yml", "ca.pem"} {
		if testkit.ReadFile(t, old.dir, ".mcsteward", name) != old.files[name] {
			t.Errorf("%s was changed", name)
		}
	}

	t.Log("each token has its tools, with their arguments")
	for profile, token := range old.tokens {
		checkToolsStay(t, profile, old.tools[profile], toolsOf(connect(t, s.transport(token), nil)))
	}

	t.Log("a client that still runs the last release's bridge gets in, with its copy of the CA")
	elsewhere := t.TempDir()
	testkit.WriteFiles(t, elsewhere, map[string]string{"ca.pem": old.files["ca.pem"]})
	remote := r.command(t, elsewhere, "call", "--url", s.url, "--ca", "ca.pem", "fs_list")
	remote.Env = append(remote.Env, "MCSTEWARD_TOKEN="+old.tokens["admin"])
	testkit.Contains(t, succeed(t, remote), "server.properties")
	testkit.Contains(t, succeed(t, r.command(t, old.dir, "call", "fs_list")), "server.properties")

	t.Log("the OAuth grant is used and refreshed, and its client signs in again")
	testkit.Contains(t, s.callWithToken(old.grant.Access, "fs_list").stdout, "server.properties")
	renewed := s.postOAuth("token", "client_id="+old.grant.ClientID+"&grant_type=refresh_token&refresh_token="+old.grant.Refresh)
	testkit.Contains(t, s.callWithToken(renewed.Access, "jump").stderr, `"admin" is not allowed`)
	testkit.Contains(t, s.callWithToken(s.signIn(old.grant.ClientID, old.tokens["admin"]).Access, "fs_list").stdout, "server.properties")

	t.Log("the edits are undone, back to the original bytes")
	for _, want := range []string{strings.Replace(shopText, "10", "20", 1), shopText} {
		owner.call("fs_undo", args{"path": shopFile})
		if got := testkit.ReadFile(t, old.dir, shopFile); got != want {
			t.Errorf("undo left %q, want %q", got, want)
		}
	}

	t.Log("the backup is listed beside a new one, and restored")
	testkit.WriteFiles(t, old.dir, map[string]string{"world/data/note.txt": "after the backup"})
	owner.call("backup_create", nil)
	owner.call("backup_list", nil, old.backup)
	owner.call("server_control", args{"action": "stop"})
	owner.call("backup_restore", args{"name": old.backup})
	testkit.Contains(t, testkit.ReadFile(t, old.dir, "world/data/note.txt"), "before the backup")
	owner.call("server_control", args{"action": "start"})
	owner.call("server_command", args{"command": "execute if block 3 -60 3 gold_block"}, "passed")

	t.Log("the audit log goes on after its old lines")
	s.stop()
	added, kept := strings.CutPrefix(testkit.ReadFile(t, old.dir, ".mcsteward/audit.jsonl"), old.files["audit.jsonl"])
	if !kept {
		t.Error("the old lines of the audit log were changed")
	}
	testkit.Contains(t, added, `"tool":"fs_undo"`)
}

// storeData uses the last release as an owner would, and stops it.
func (r release) storeData(t *testing.T) storedData {
	old := storedData{dir: r.firstRun(t), tokens: map[string]string{}, tools: map[string]map[string]toolArguments{}, files: map[string]string{}}
	s := startCommand(t, r.command(t, old.dir, "run", "--", r.binary, "sandbox"))
	s.awaitReady()
	succeed(t, r.command(t, old.dir, "token", "new", "player"))
	for _, profile := range []string{"owner", "admin", "player"} {
		old.tokens[profile] = strings.TrimSpace(succeed(t, r.command(t, old.dir, "token", "show", profile)))
		old.tools[profile] = toolsOf(connect(t, s.transport(old.tokens[profile]), nil))
	}
	old.grant = s.signIn(s.registerOAuthClient(), old.tokens["admin"])

	owner := connect(t, s.transport(old.tokens["owner"]), nil)
	owner.call("fs_edit", args{"path": shopFile, "old": "10", "new": "20"})
	owner.call("fs_edit", args{"path": shopFile, "old": "20", "new": "30"})
	owner.call("server_command", args{"command": "setblock 3 -60 3 gold_block"}, "Changed")
	testkit.WriteFiles(t, old.dir, map[string]string{"world/data/note.txt": "before the backup"})
	old.backup = regexp.MustCompile(`\d{4}-\S+-manual`).FindString(owner.call("backup_create", nil, "-manual"))
	owner.call("server_command", args{"command": "setblock 3 -60 3 stone"}, "Changed")
	s.stop()
	for _, name := range []string{"config.yml", "ca.pem", "audit.jsonl"} {
		old.files[name] = testkit.ReadFile(t, old.dir, ".mcsteward", name)
	}
	return old
}

// firstRun returns a folder with the config.yml that the last release writes, moved to a free port.
func (r release) firstRun(t *testing.T) string {
	dir := serverFolder(t, "", "level-type=minecraft:flat")
	testkit.Check(t, os.RemoveAll(filepath.Join(dir, ".mcsteward")))
	// This script is refused after the file is written, and before the default port is opened.
	testkit.WriteFiles(t, dir, map[string]string{"start.sh": "screen -S mc java -jar paper.jar nogui\n", shopFile: shopText})
	testkit.Contains(t, finish(t, r.command(t, dir, "run")).stderr, "start.sh")
	testkit.Check(t, os.Remove(filepath.Join(dir, "start.sh")))
	written := testkit.ReadFile(t, dir, ".mcsteward/config.yml")
	written = replaceOnce(t, written, "\nport: 8765", "\nport: 0")
	written = replaceOnce(t, written, `publicUrl: ""`, "publicUrl: https://mc.example.test")
	testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": written})
	return dir
}

func replaceOnce(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in:\n%s", old, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

// toolArguments is the part of a tool's schema on which callers depend.
type toolArguments struct {
	Properties map[string]struct{ Enum []json.RawMessage }
	Required   []string
}

func toolsOf(c *client) map[string]toolArguments {
	tools := map[string]toolArguments{}
	for tool, err := range c.Tools(c.t.Context(), nil) {
		testkit.Check(c.t, err)
		schema, err := json.Marshal(tool.InputSchema)
		testkit.Check(c.t, err)
		var arguments toolArguments
		testkit.Check(c.t, json.Unmarshal(schema, &arguments))
		tools[tool.Name] = arguments
	}
	return tools
}

func checkToolsStay(t *testing.T, profile string, before, now map[string]toolArguments) {
	for name, old := range before {
		tool, listed := now[name]
		if !listed {
			t.Errorf("%s has lost %s", profile, name)
			continue
		}
		for argument, was := range old.Properties {
			is, taken := tool.Properties[argument]
			if !taken {
				t.Errorf("%s has lost the argument %s", name, argument)
			}
			for _, value := range was.Enum {
				if is.Enum != nil && !slices.ContainsFunc(is.Enum, func(v json.RawMessage) bool { return string(v) == string(value) }) {
					t.Errorf("%s no longer takes %s=%s", name, argument, value)
				}
			}
		}
		for _, argument := range tool.Required {
			if !slices.Contains(old.Required, argument) {
				t.Errorf("%s now requires %s", name, argument)
			}
		}
	}
}
