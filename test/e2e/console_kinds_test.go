//go:build unix

package e2e

import (
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// startScript runs shell code as the server, in a folder with these files.
func startScript(t *testing.T, code string, files map[string]string, environment ...string) (*steward, *client) {
	t.Helper()
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, files)
	cmd := command(t, dir, "run", "--", "bash", "-c", code, testdataPath(t, "puppet.sh"))
	cmd.Env = append(cmd.Env, environment...)
	s := startCommand(t, cmd)
	return s, s.as("master")
}

// asPaper makes the puppet print as Paper does: to the console without threads, and first to the log with them.
const asPaper = `mkdir -p logs world
as() { printf '[12:00:00] [%s/INFO]: %s\n' "$1" "$2" >> logs/latest.log; printf '[12:00:00 INFO]: %s\n' "$2"; }
say() { as 'Server thread' "$*"; }
say 'Starting minecraft server version 26.3'
say 'This server is running Paper version 26.3-1'
`

func TestCommandsWaitForASilentLauncher(t *testing.T) {
	t.Parallel()
	_, master := startScript(t, `echo 'NOTE: Picked up JDK_JAVA_OPTIONS: -Dx'; read -r -t 6 lost; exec bash "$0"`, nil)
	master.call("server_command", args{"command": "say early"}, "[Server] early")
	master.fails("server_command", args{"command": `do say "bogus<--[HE""RE]"; : bogus`}, "did not understand")
}

func TestAnyLogHeader(t *testing.T) {
	t.Parallel()
	for _, header := range []string{"[12:00:00 INFO] [Server thread]: [MinecraftServer] ", "2026-01-02 12:00:00,123 [Server thread] INFO  n.m.Server - "} {
		s, master := startPuppet(t, "", `say() { echo "`+header+`${*/0 of a max of 20 players online: /1 of a max of 20 players online: Ann}"; }
say 'Ann[/127.0.0.1:5] logged in with entity id 7 at (0, 64, 0)'`)
		s.await(regexp.QuoteMeta(header) + "Done")
		master.call("server_command", args{"command": "do say '<Ann> chat'; say Saved"}, "\nSaved\n")
		master.call("server_status", nil, "Players: 1 of 20: Ann")
		master.call("server_logs", args{"level": "info", "pattern": "logged in"}, "Ann")
	}
}

func TestLateAnswersAndOtherThreadsOnPaper(t *testing.T) {
	t.Parallel()
	_, master := startPuppet(t, "", asPaper)
	const lookup = `do say 'Lookup searching. Please wait...'; (sleep 0.7; as Worker '-- Results --'; as Worker 'row 1'; sleep 0.1; as Worker 'row 2') &`
	master.call("server_command", args{"command": lookup}, "Please wait...\n-- Results --\nrow 1\nrow 2", "More may follow")
	master.call("server_command", args{"command": lookup, "waitFor": "Results"}, "row 2")

	text := master.call("server_command", args{"command": "do say first; as Worker '[Map] Rendered'; say last"}, "first\nlast", "left out: 1")
	cursor := regexp.MustCompile(`cursor (\S+)`).FindStringSubmatch(text)[1]
	master.call("server_logs", args{"cursor": cursor}, "[Map] Rendered")
	master.call("server_command", args{"command": "do as Worker 'Granted'"}, "Granted", "may be unrelated")
	master.call("server_command", args{"command": "do say first; echo '[12:00:00 INFO]: stray'; sleep 0.5; : > logs/latest.log"}, "stray", "may be unrelated")
}

func TestSettingsThatDoLessThanTheySeem(t *testing.T) {
	t.Parallel()
	s, _ := startPuppet(t, "", asPaper)
	admin := s.as("admin")
	admin.call("server_command", args{"command": "gamerule keep_inventory true"}, "overworld only", "execute in minecraft:the_end run gamerule keep_inventory true")
	admin.call("server_command", args{"command": "execute in minecraft:the_end run gamerule keep_inventory true"})
	admin.call("fs_edit", args{"path": "server.properties", "old": "level-seed=1", "new": "level-seed=1\ndifficulty=hard\npvp=false"},
		"difficulty= does nothing", "  difficulty hard\n", "has no pvp key", "gamerule pvp false")
	s.await(`(?m)^\[mcsteward\] admin ran: gamerule keep_inventory true$`)
}

func TestEmptyWhitelistIsPointedOut(t *testing.T) {
	t.Parallel()
	s, master := startPuppet(t, "", "echo white-list=true >> server.properties; echo [] > whitelist.json")
	s.await("nobody is on it.*whitelist add NAME")
	master.call("server_status", nil, "whitelist add NAME")
	s.typeLine("do say 'Ann (/127.0.0.1:5) lost connection: You are not white-listed on this server!'")
	s.await("whitelist add Ann")
}

func TestProxyIsPassedToJavaAndAFailedDownloadIsNamed(t *testing.T) {
	t.Parallel()
	const launcher = `echo "NOTE: Picked up JDK_JAVA_OPTIONS: $JDK_JAVA_OPTIONS"; echo "$JDK_JAVA_OPTIONS" > options
echo 'Failed to download mojang_26.3.jar'
echo 'java.io.IOException: Unable to tunnel through proxy. Proxy returns "HTTP/1.1 407 Proxy Authentication Required"'; exit 1`
	s, master := startScript(t, launcher, nil, "HTTPS_PROXY=http://ann:hunter2@127.0.0.1:1", "JAVA_TOOL_OPTIONS=")
	status := master.awaitText("server_status", nil, "could not download the game, since the proxy wants a password")
	master.call("server_control", args{"action": "stop"})
	options := testkit.ReadFile(t, s.dir, "options")
	testkit.Contains(t, options, "-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=1 ")
	testkit.Lacks(t, options+status+s.output.String(), "hunter2")
}

func TestProxyAsTheServer(t *testing.T) {
	t.Parallel()
	const console = `
while read -r line; do
	echo "$line" >> received
	case $line in
	"$stop") say "$stopping"; exit 0 ;;
	glist) say '1 player is currently connected to the proxy.' ;;
	*) say "$unknown" ;;
	esac
done`
	for name, c := range map[string]struct{ start, stop string }{
		"Velocity 3.4.0": {`say() { echo "[12:00:00 INFO]: $*"; }; stop=shutdown stopping='Shutting down the proxy...' unknown='This command does not exist.'
say 'Booting up Velocity 3.4.0...'; say 'Listening on /127.0.0.1:1'; say 'Done (1.2s)!'
say '[connected player] Ann (/127.0.0.1:5) has connected'`, "shutdown"},
		"BungeeCord git:1": {`say() { echo "12:00:00 [INFO] $*"; }; stop=end stopping='Closing pending connections' unknown='Command not found'
say 'Enabled BungeeCord version git:1'; say 'Listening on /127.0.0.1:1'`, "end"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, master := startScript(t, c.start+console, map[string]string{
				"plugins/perms.jar": testkit.Zip("velocity-plugin.json", `{"id":"perms","version":"5"}`, "bungee.yml", "name: perms\nversion: 5"),
			})
			s.awaitReady()
			master.call("server_status", nil, "running", name+", a proxy")
			testkit.Lacks(t, master.call("plugins_list", nil, "perms 5"), "Problem")
			if c.stop == "shutdown" {
				master.awaitText("players_list", nil, "Ann")
			}
			master.call("server_command", args{"command": "glist"}, "1 player")
			master.fails("server_command", args{"command": "seed"}, "did not understand")
			master.call("server_control", args{"action": "stop"}, "ended by the stop command")
			wantWords(t, s.dir, "received", "glist seed "+c.stop)
		})
	}
}
