package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pelletier/go-toml/v2"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func (c *client) toolNames() []string {
	c.t.Helper()
	listed, err := c.ListTools(c.t.Context(), nil)
	testkit.Check(c.t, err)
	var names []string
	for _, entry := range listed.Tools {
		names = append(names, entry.Name)
	}
	return names
}

// reloadWith replaces config.yml and reloads.
func (s *steward) reloadWith(text string) outcome {
	s.t.Helper()
	testkit.WriteFiles(s.t, s.dir, map[string]string{".mcsteward/config.yml": text})
	return finish(s.t, command(s.t, s.dir, "reload"))
}

// callWithToken runs `call` as a client on another machine would.
func (s *steward) callWithToken(token string, words ...string) outcome {
	s.t.Helper()
	cmd := command(s.t, s.t.TempDir(), append([]string{"call", "--url", s.url, "--ca", s.caFile()}, words...)...)
	cmd.Env = append(cmd.Env, "MCSTEWARD_TOKEN="+token)
	return finish(s.t, cmd)
}

func TestPresetsListTheirTools(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	for preset, want := range map[string]string{
		"observer":  "player_get players_list server_diagnose server_history server_logs server_profile server_status",
		"companion": "api_reference list_bots list_inventory look observe read_chat run_code script_status select_bot send_chat stop",
	} {
		if got := strings.Join(s.as(preset).toolNames(), " "); got != want {
			t.Errorf("%s lists %s", preset, got)
		}
	}
	halves := slices.Sorted(slices.Values(append(s.as("admin").toolNames(), s.as("player").toolNames()...)))
	if whole := s.as("owner").toolNames(); !slices.Equal(halves, whole) {
		t.Errorf("admin and player list %v, but owner %v", halves, whole)
	}
	s.as("player").fails("fs_read", args{"path": "server.properties"}, "not allowed")
}

func TestTokensAreShownOnlyOnRequestAndChangeAtOnce(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	former := strings.TrimSpace(s.cli("token", "show", "admin"))
	waiting := make(chan error, 1)
	admin := s.as("admin")
	go func() {
		_, err := admin.try("server_logs", args{"waitFor": "a line that never comes", "timeout": 600})
		waiting <- err
	}()
	fresh := strings.TrimSpace(s.cli("token", "new", "admin"))
	testkit.Fails(t, testkit.Receive(t, "the end of the revoked token's call", waiting))
	testkit.Contains(t, s.callWithToken(former, "fs_list").stderr, "401", "token")
	testkit.Contains(t, s.callWithToken(fresh, "fs_list").stdout, "server.properties")
	testkit.Contains(t, testkit.ReadFile(t, s.dir, ".mcsteward/config.yml"), fresh)

	s.typeLine("mcp token admin")
	s.await("shows no token")
	s.cli("token", "revoke", "admin")
	testkit.Contains(t, s.callWithToken(fresh, "fs_list").stderr, "401")
	testkit.Contains(t, s.cli("status"), "running", "admin (no token)")
	s.stop()
	for _, kept := range []string{s.output.String(), testkit.ReadFile(t, s.dir, ".mcsteward/audit.jsonl"), testkit.ReadFile(t, s.dir, "logs/latest.log")} {
		testkit.Lacks(t, kept, former, fresh)
	}
	if offline := s.cli("token", "new", "admin"); !regexp.MustCompile(`^[0-9a-f]{64}\n$`).MatchString(offline) || offline != s.cli("token", "show", "admin") {
		t.Errorf("with no instance, the new token is %q", offline)
	}
}

func TestReloadAppliesGoodSettingsAndKeepsThemOverBadOnes(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("mod", "tools: {server_command: {commandWhitelist: [list]}}"), ""))
	mod := s.as("mod")
	mod.fails("server_command", args{"command": "say hi"})
	s.reloadWith(settings(profile("mod", "tools: {server_command: {commandWhitelist: [say]}}")))
	mod.call("server_command", args{"command": "say hi"})

	refused := s.reloadWith("prot: 1\n")
	testkit.Contains(t, refused.stderr, "line 1", "did you mean port", "stays in force")
	testkit.Contains(t, finish(t, command(t, s.dir, "check")).stderr, "line 1")
	testkit.Contains(t, succeed(t, command(t, s.dir, "call", "--profile", "mod", "server_command", "command=say hi")), "hi")
	mod.call("server_command", args{"command": "say hi"})

	testkit.Contains(t, s.reloadWith("port: 0\n").stdout, "not listening")
	testkit.Contains(t, s.callWithToken(tokenOf("mod"), "fs_list").stderr, "cannot reach")
}

func TestConsoleLinesMoveAndStopTheListener(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	port := strconv.Itoa(testkit.FreePort(t))
	s.typeLine("mcp port " + port)
	s.url = s.await(`https://127.0.0.1:` + port + `/mcp`)[0]
	s.as("owner").call("fs_list", nil)
	testkit.Contains(t, testkit.ReadFile(t, s.dir, ".mcsteward/config.yml"), "port: "+port)
	s.typeLine("mcp stop")
	s.await("not listening")
	testkit.Contains(t, s.callWithToken(tokenOf("owner"), "fs_list").stderr, "cannot reach")
	testkit.Contains(t, finish(t, command(t, s.dir, "call", "fs_list")).stderr, "endpoint is not listening")
	s.typeLine("mcp start")
	testkit.Eventually(t, "the listener", func() bool { return s.callWithToken(tokenOf("owner"), "fs_list").code == 0 })
	s.typeLine("mcp")
	s.await("mcp remote on")
	s.as("owner").call("server_control", args{"action": "stop"})
	s.typeLine("start")
	s.await(`Not sent: .*"mcp server start" starts it`)
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, "logs/latest.log"), "mcp ")
}

func TestMetricsNeedAToken(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	s.as("owner").call("fs_list", nil)
	response, err := s.transport(tokenOf("observer")).HTTPClient.Get(s.origin() + "/metrics")
	testkit.Check(t, err)
	defer response.Body.Close()
	var text strings.Builder
	testkit.Check(t, response.Write(&text))
	testkit.Contains(t, text.String(), "mcsteward_server_up 1", `mcsteward_tool_call_seconds_count{result="ok",tool="fs_list"} 1`)
	if response, err = s.transport("").HTTPClient.Get(s.origin() + "/metrics"); err == nil {
		defer response.Body.Close()
	}
	testkit.Fails(t, err, strconv.Itoa(http.StatusUnauthorized))
}

func TestEveryPrintedSetupStartsAWorkingBridge(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	type entry struct {
		Command string
		Args    []string
	}
	for _, name := range []string{"claude-code", "claude-desktop", "cursor", "vscode", "gemini", "codex"} {
		printed := s.cli("connect", name, "--name", "minecraft")
		testkit.Lacks(t, printed, tokenOf("admin"))
		testkit.Contains(t, printed, "minecraft-admin", "minecraft-player")
		var file map[string]map[string]entry
		switch name {
		case "claude-code":
			_, line, _ := strings.Cut(strings.Split(printed, "\n")[0], " -- ")
			words := strings.Fields(line)
			file = map[string]map[string]entry{"": {"minecraft-admin": {words[0], words[1:]}}}
		case "codex":
			testkit.Check(t, toml.Unmarshal([]byte(printed), &file))
		default:
			testkit.Check(t, json.Unmarshal([]byte(printed), &file))
		}
		for _, servers := range file {
			admin := servers["minecraft-admin"]
			connect(t, &sdk.CommandTransport{Command: exec.Command(admin.Command, admin.Args...)}, nil).call("fs_list", nil, "server.properties")
		}
	}
	testkit.Contains(t, finish(t, command(t, s.dir, "connect", "chatgpt")).stderr, "publicUrl")
	s.reloadWith(settings("publicUrl: https://mc.example.org/\n"))
	for _, name := range []string{"chatgpt", "grok"} {
		testkit.Contains(t, s.cli("connect", name), "https://mc.example.org/mcp")
	}
}

func TestBridgeOutlivesTheEndpoint(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=minecraft:flat"))
	const players = "minecraft-server-mcp://players/list"
	updates, progress := make(chan string, 100), make(chan string, 100)
	var complaints lockedBuffer
	bridge := command(t, t.TempDir(), "stdio", "--dir", s.dir)
	bridge.Stderr = &complaints
	c := connect(t, &sdk.CommandTransport{Command: bridge}, &sdk.ClientOptions{
		ResourceUpdatedHandler:      func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { updates <- r.Params.URI },
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { progress <- r.Params.Message },
	})
	testkit.Check(t, c.Subscribe(t.Context(), &sdk.SubscribeParams{URI: players}))
	c.call("server_command", args{"command": "list"}, "There are 0")

	s.stop()
	testkit.Eventually(t, "an explanation", func() bool { return strings.Contains(complaints.String(), "no instance is running") })
	startSandbox(t, s.dir)
	c.call("server_command", args{"command": "list"}, "There are 0")
	testkit.Receive(t, "word that the list may have changed", updates)
	c.call("get_position", nil)
	testkit.Contains(t, testkit.Receive(t, "word of the bot's join", updates), players)

	ctx, cancel := context.WithCancel(t.Context())
	walk := &sdk.CallToolParams{Name: "move_in_direction", Arguments: args{"direction": "forward", "duration": 40_000}}
	walk.SetProgressToken(7)
	go func() { _, _ = c.CallTool(ctx, walk) }()
	testkit.Receive(t, "progress", progress)
	cancel()
	c.awaitText("script_status", nil, "stopped")
}

func TestClientCommandsExplainWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", ""))
	for want, words := range map[string][]string{
		"ca.pem":          {"--url", s.url},
		"unencrypted":     {"--url", "http://mc.example.org/mcp"},
		"cannot reach":    {"--url", fmt.Sprintf("https://127.0.0.1:%d/mcp", testkit.FreePort(t))},
		"no instance is":  {"--dir", t.TempDir()},
		"did you mean":    {"--dir", s.dir, "fs_lst"},
		"is key=value":    {"--dir", s.dir, "fs_read", "a"},
		"path is missing": {"--dir", s.dir, "fs_read"},
	} {
		cmd := command(t, t.TempDir(), append([]string{"call"}, words...)...)
		cmd.Env = append(cmd.Env, "MCSTEWARD_TOKEN="+tokenOf("owner"))
		if ended := finish(t, cmd); ended.code == 0 || !strings.Contains(ended.stderr, want) {
			t.Errorf("call %q ended with %+v, want %q", words, ended, want)
		}
	}
}

func TestControlSocketWorksInADeepFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), strings.Repeat("deep ", 30)+"folder")
	testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": settings(""), "server.properties": fmt.Sprintf("server-port=%d\n", testkit.FreePort(t))})
	testkit.Contains(t, startSandbox(t, dir).cli("status"), "running")
}
