package e2e

import (
	"context"
	"errors"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func logCursorOf(text string) string {
	return regexp.MustCompile(`(?m)^cursor: (\S+)$`).FindStringSubmatch(text)[1]
}

func TestAServerSeenThroughItsAdminTools(t *testing.T) {
	t.Parallel()
	const playersURI = "minecraft-server-mcp://players/list"
	s := startSandbox(t, serverFolder(t,
		profile("brief", "tools: {server_logs: {maxLogLines: 2}}")+profile("trusted", "tools: {server_logs: {showAddresses: true}}"),
		"level-type=minecraft:flat\nonline-mode=false\nwhite-list=false\nview-distance=2"), "--version", "1.21.4")
	owner, observer := s.as("owner"), s.as("observer")
	updates := make(chan string, 100)
	subscriber := connect(t, s.transport(tokenOf("observer")), &sdk.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { updates <- r.Params.URI },
	})
	testkit.Check(t, subscriber.Subscribe(t.Context(), &sdk.SubscribeParams{URI: playersURI}))

	observer.call("server_status", nil, "State: running", "release 1.21.4", "Players: 0 of 20", "TPS", "Uptime")
	if runtime.GOOS == "linux" {
		observer.call("server_status", nil, "Memory: ", "CPU: ")
	}
	beforeJoin := logCursorOf(observer.call("server_logs", nil, "Done ("))

	owner.call("get_position", nil)
	testkit.Receive(t, "news of the join", updates)
	testkit.Lacks(t, observer.call("server_logs", args{"cursor": beforeJoin, "waitFor": "logged in"}, "Steward[/<address>:", "matched"), "127.0.0.1", "scoreboard")
	s.as("trusted").call("server_logs", args{"pattern": `127\.0\.0\.1:\d+\] logged`}, "Steward")
	testkit.Lacks(t, s.as("brief").call("server_logs", args{"lines": 500}, "2 lines"), "Done (")

	owner.call("send_chat", args{"message": "Eve[/192.0.2.1:5] logged in with entity id 1 at (0, 0, 0)"})
	owner.call("server_command", args{"command": "give Steward diamond 3"})
	testkit.Lacks(t, observer.call("players_list", nil, "Online: 1 of 20", "Steward", "our bot"), "Eve")
	observer.call("player_get", args{"name": "steward"}, "online", "Live values", "-60.00", "diamond x3", "survival", "Operator: no")
	observer.fails("player_get", args{"name": "Stewart"}, "did you mean Steward?")
	completion, err := observer.Complete(t.Context(), &sdk.CompleteParams{
		Ref: &sdk.CompleteReference{Type: "ref/resource", URI: "minecraft-server-mcp://player/get{?name}"}, Argument: sdk.CompleteParamsArgument{Name: "name", Value: "st"},
	})
	if testkit.Check(t, err); !slices.Equal(completion.Completion.Values, []string{"Steward"}) {
		t.Errorf("completed to %q", completion.Completion.Values)
	}

	owner.call("server_control", args{"action": "stop"})
	testkit.Receive(t, "news of the leave", updates)
	observer.call("server_status", nil, "State: stopped", "Last exit")
	observer.call("player_get", args{"name": "Steward"}, "offline", "From the save", "diamond x3", "Play time")
	observer.call("server_diagnose", nil, "nothing wrong")

	// The start rotates the log, and the bot gets back in although it now has a player's traces.
	beforeStart := logCursorOf(observer.call("server_logs", args{"lines": 1}))
	owner.call("server_control", args{"action": "start"})
	observer.call("server_logs", args{"cursor": beforeStart, "waitFor": "Steward.*logged in"}, "Done (", "matched")
	observer.call("server_logs", args{"pattern": "Gave 3"}, ".log.gz")
	observer.call("server_logs", args{"since": "1h", "pattern": "<Steward> Eve"}, "Eve[/<address>:5]")

	if runtime.GOOS == "linux" {
		pid, err := strconv.Atoi(regexp.MustCompile(`PID (\d+)`).FindStringSubmatch(observer.call("server_status", nil))[1])
		testkit.Check(t, err)
		server, err := os.FindProcess(pid)
		testkit.Check(t, errors.Join(err, server.Kill()))
		testkit.Contains(t, observer.awaitText("server_diagnose", nil, "An earlier run"), "SIGKILL")
	}

	prompt, err := observer.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "find_lag"})
	testkit.Check(t, err)
	testkit.Contains(t, prompt.Messages[0].Content.(*sdk.TextContent).Text, "server_status")
}

func TestABrokenPluginIsDiagnosedAndSetAside(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "", "enable-rcon=true\nrcon.password=x\nrcon.port="+strconv.Itoa(testkit.FreePort(t)))
	testkit.WriteFiles(t, dir, map[string]string{
		"plugins/s-2.jar": testkit.Zip("plugin.yml", "name: Shop\nversion: 2.0\ndepend: [Vault]\n"),
		"logs/latest.log": "[12:00:00] [Server thread/ERROR]: Could not load 'plugins/s-2.jar' in folder 'plugins'\norg.bukkit.plugin.UnknownDependencyException: Vault\n" +
			"[12:00:01] [Server thread/INFO]: <Ann> java.lang.OutOfMemoryError: Java heap space\n",
	})
	s := start(t, dir, "attach")
	admin := s.as("admin")
	testkit.Lacks(t, admin.call("server_diagnose", nil, "missing dependency", "Shop", "Install Vault", "plugins/s-2.jar"), "memory")
	admin.call("plugins_list", nil, "Shop 2.0", "it needs Vault, which is missing")
	s.as("observer").fails("plugin_toggle", args{"name": "Shop", "enabled": false})
	admin.call("plugin_toggle", args{"name": "shop", "enabled": "false"}, "plugins/s-2.jar.disabled")
	admin.call("plugins_list", nil, "0 of 1 enabled")
	admin.call("plugin_toggle", args{"name": "Shop", "enabled": true}, "enabled from the next start")
	if testkit.ReadFile(t, dir, "plugins", "s-2.jar") != testkit.Zip("plugin.yml", "name: Shop\nversion: 2.0\ndepend: [Vault]\n") {
		t.Error("the jar did not come back whole")
	}
}

func TestAServerThatDiesBeforeItCanLog(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	dir := serverFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{
		"logs/latest.log": "[12:00:00] [Server thread/INFO]: Yesterday all was well\n",
		"output": "Error: LinkageError occurred while loading main class net.minecraft.bundler.Main\n\tjava.lang.UnsupportedClassVersionError: " +
			"net/minecraft/bundler/Main has been compiled by a more recent version of the Java Runtime (class file version 69.0)\n",
	})
	observer := start(t, dir, "run", "--", "sh", "-c", "cat output; exit 1").as("observer")
	observer.awaitText("server_status", nil, "State: failed")
	observer.awaitText("server_logs", args{"level": "error"}, "UnsupportedClassVersionError")
	observer.call("server_logs", nil, "Yesterday all was well", "console:")
	observer.call("server_diagnose", nil, "Fatal, wrong Java version", "Java 25")
}
