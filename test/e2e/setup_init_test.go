//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// typed prepares a printed line for a shell in another folder, with nothing on its PATH.
func typed(t *testing.T, line string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", line)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"PATH=" + t.TempDir()}
	return cmd
}

func TestInitWritesOnlyWhatItIsTold(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	for want, flags := range map[string][]string{
		"not a port": {"--port", "70000"}, "cannot share port 25565": {"--port", "25565"}, "cannot share port 8765": {"--game-port", "8765"},
		"such as 4G": {"--memory", "lots"}, "must be an https address": {"--public-url", "x\nport: 1"},
	} {
		testkit.Contains(t, finish(t, command(t, parent, append([]string{"init", "--dir", "new"}, flags...)...)).stderr, want)
	}
	if entries, _ := os.ReadDir(parent); len(entries) != 0 {
		t.Fatalf("refusals left %v", entries)
	}

	testkit.Contains(t, succeed(t, command(t, parent, "init", "--dir", "new", "--port", "21610")), "Wrote", ":21610/mcp")
	dir := filepath.Join(parent, "new")
	first := testkit.ReadFile(t, dir, ".mcsteward/config.yml")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("init made %v", entries)
	}
	testkit.Contains(t, succeed(t, command(t, dir, "init")), "left as it is")

	const owners = "#caf\xe9\r\nserver-port = %d\r\nmotd=server-port=1\r\n"
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": fmt.Sprintf(owners, 1)})
	succeed(t, command(t, dir, "init", "--port", "21611", "--game-port", "21612", "--vouch"))
	if got, want := testkit.ReadFile(t, dir, ".mcsteward/config.yml"), strings.NewReplacer("port: 21610", "port: 21611", "vouch: false", "vouch: true").Replace(first); got != want {
		t.Errorf("config.yml is now:\n%s", got)
	}
	if got := testkit.ReadFile(t, dir, "server.properties"); got != strings.Replace(fmt.Sprintf(owners, 21612), " = ", "=", 1) {
		t.Errorf("server.properties is now %q", got)
	}
	succeed(t, command(t, dir, "init", "--memory", "4G", "--public-url", "https://mc.example.test"))
	testkit.Contains(t, succeed(t, command(t, dir, "connect", "chatgpt")), "https://mc.example.test/mcp")
}

func TestAdviceOnBusyPortsWorksWhenFollowed(t *testing.T) {
	t.Parallel()
	var busy [2]string
	for i := range busy {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testkit.Check(t, err)
		defer listener.Close()
		busy[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	dir := filepath.Join(t.TempDir(), "it's mine")
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "server-ip=127.0.0.1\nlevel-type=flat"})
	succeed(t, command(t, dir, "init", "--port", busy[0], "--game-port", busy[1]))

	const advice = `another port: (.+ init --\S+) N( .+')\r?\n`
	refusal := finish(t, command(t, dir, "run", "--", binary(t), "sandbox")).stderr
	line := regexp.MustCompile(advice).FindStringSubmatch(refusal)
	if line == nil {
		t.Fatalf("no advice in: %s", refusal)
	}
	succeed(t, typed(t, line[1]+" 0"+line[2]))
	s := start(t, dir, "run", "--", binary(t), "sandbox")
	line = s.await(advice)
	succeed(t, typed(t, line[1]+" "+strconv.Itoa(testkit.FreePort(t))+line[2]))
	s.typeLine("mcp server start")
	s.awaitReady()
}

// entriesOf returns the command of each entry in a JSON set-up, by name.
func entriesOf(t *testing.T, printed string) map[string]string {
	var file struct {
		MCPServers map[string]struct{ Command string }
	}
	testkit.Check(t, json.Unmarshal([]byte(printed), &file))
	entries := map[string]string{}
	for name, entry := range file.MCPServers {
		entries[name] = entry.Command
	}
	return entries
}

func TestEachServerGetsEntriesOfItsOwn(t *testing.T) {
	t.Parallel()
	parent, names := t.TempDir(), map[string]bool{}
	folders := []string{"a/server", "b/server", "My_World (old) of many years", "мир"}
	for _, folder := range folders {
		succeed(t, command(t, parent, "init", "--dir", folder))
		printed := succeed(t, command(t, parent, "connect", "cursor", "--dir", folder))
		if again := succeed(t, command(t, filepath.Join(parent, folder), "connect", "cursor")); again != printed {
			t.Errorf("the set-up changed from\n%sto\n%s", printed, again)
		}
		for name, program := range entriesOf(t, printed) {
			if names[name] = true; !regexp.MustCompile(`^minecraft(-[a-z0-9]+)+$`).MatchString(name) || len(name) > 32 || !filepath.IsAbs(program) {
				t.Errorf("%s starts %s", name, program)
			}
		}
	}
	if len(names) != 2*len(folders) {
		t.Errorf("the entries are %v", names)
	}
	dir := filepath.Join(parent, folders[0])
	gemini := finish(t, command(t, dir, "connect", "gemini", "--name", "my_lobby", "--program", "/opt/mcsteward"))
	testkit.Contains(t, gemini.stderr, "not trusted")
	if entries := entriesOf(t, gemini.stdout); entries["my-lobby-admin"] != "/opt/mcsteward" {
		t.Errorf("the entries are %v", entries)
	}
	testkit.Contains(t, finish(t, command(t, dir, "connect", "cursor", "--name", "--scope x")).stderr, "cannot name an entry")
	testkit.Contains(t, finish(t, command(t, dir, "connect", "cursor", "--url", "https://127.0.0.1:1/mcp")).stderr, "start the server")
}

func TestDemosCommandsOutliveATemporaryBinary(t *testing.T) {
	t.Parallel()
	temporary := filepath.Join(t.TempDir(), "go-build123", "b001", "exe", "mcsteward")
	testkit.Check(t, os.MkdirAll(filepath.Dir(temporary), 0o755))
	testkit.Check(t, os.Link(binary(t), temporary))
	cmd := command(t, serverFolder(t, "", "level-type=flat"), "demo")
	cmd.Path = temporary
	s := startCommand(t, cmd)
	alias := s.await(`(?m)^alias mcsteward=(.+)\n`)[1]
	s.await("Steward joined the game")
	testkit.Check(t, os.Remove(temporary))

	testkit.Contains(t, succeed(t, typed(t, s.await(`(?m)^.+ call observe .+`)[0])), "Steward at")
	testkit.Contains(t, succeed(t, typed(t, strings.Replace(s.await(`Connect: +(.+)`)[1], "CLIENT", "cursor", 1))), "mcpServers")
	testkit.Contains(t, succeed(t, typed(t, alias+" --version")), "mcsteward")
	bridge := typed(t, "exec "+s.await(`claude mcp add .+-admin -- (.+)`)[1])
	connect(t, &sdk.CommandTransport{Command: bridge}, nil).call("fs_list", nil, "server.properties")
}

func TestALinkOnThePathIsWhatClientsStore(t *testing.T) {
	t.Parallel()
	dir, bin := t.TempDir(), t.TempDir()
	link := filepath.Join(bin, "mcsteward")
	testkit.Check(t, os.Symlink(binary(t), link))
	for want, words := range map[string][]string{"server: mcsteward run": {"init"}, "-- " + link + " stdio": {"connect", "claude-code"}} {
		testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": settings("")})
		cmd := command(t, dir, words...)
		cmd.Env = append(cmd.Env, "PATH="+bin)
		testkit.Contains(t, succeed(t, cmd), want)
	}
}

func TestDockerfileNeedsNoBuildKit(t *testing.T) {
	// The older builder sets no platform variables, and cannot parse an empty platform.
	needsBuildKit := regexp.MustCompile(`--platform=\$(\w+|\{\w+\})|--mount=|--chmod=|--link|<<`)
	if found := needsBuildKit.FindString(testkit.ReadFile(t, testkit.Root(t), "Dockerfile")); found != "" {
		t.Errorf("the Dockerfile has %s", found)
	}
}
