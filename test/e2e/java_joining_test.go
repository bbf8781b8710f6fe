//go:build unix && peers

package e2e

import (
	"context"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// realReports gives a guest the game data of any release.
func realReports(t *testing.T) func(context.Context, int) (*gamedata.Release, error) {
	return func(_ context.Context, protocol int) (*gamedata.Release, error) {
		return reportstest.Release(t, protocol), nil
	}
}

func TestABotJoinsTheJavaServerAsItsProxyWould(t *testing.T) {
	t.Parallel()
	for proxy, test := range map[string]struct {
		files map[string]string
		wrong join.Forwarding
	}{
		"Velocity": {
			map[string]string{"config/paper-global.yml": "proxies:\n  velocity:\n    enabled: true\n    secret: open-sesame\n"},
			join.Forwarding{VelocitySecret: "wrong"},
		},
		"BungeeCord": {
			map[string]string{"spigot.yml": "settings:\n  bungeecord: true\n", "plugins/BungeeGuard/config.yml": "allowed-tokens:\n  - open-sesame\n"},
			join.Forwarding{BungeeCord: true, BungeeGuardToken: "wrong"},
		},
	} {
		t.Run(proxy, func(t *testing.T) {
			t.Parallel()
			onEachJavaRelease(t, func(t *testing.T, release string) {
				dir := javaFolder(t, "", "view-distance=2")
				testkit.WriteFiles(t, dir, test.files)
				s := startJava(t, dir, release)
				s.as("player").call("send_chat", args{"message": "hello"})
				s.await("UUID of player Steward is " + join.OfflineProfile("Steward").UUID.String())
				wantNoComplaints(t, s)
				_, err := joinAsGuest(t, dir, join.Options{Name: "Alex", Forwarding: test.wrong, Data: realReports(t)})
				if join.CauseOf(err) != join.NeedsProxy {
					t.Errorf("a guest with the wrong secret got %v", err)
				}
			})
		})
	}
}

func TestTheJavaServerInOnlineModeAdmitsAVouchedBot(t *testing.T) {
	t.Parallel()
	onEachJavaRelease(t, func(t *testing.T, release string) {
		mojang := newSessionMock(t)
		dir := javaFolder(t, mojang.vouchSettings(), "online-mode=true\nview-distance=2")
		s := startJava(t, dir, release)
		s.as("player").call("send_chat", args{"message": "hello"})
		wantNoComplaints(t, s)
		_, err := joinAsGuest(t, dir, join.Options{Name: "Alex", Vouch: mojang.account, Data: realReports(t)})
		testkit.Check(t, err)
		s.await("UUID of player Alex is " + accountID("Alex"))
		_, err = joinAsGuest(t, dir, join.Options{Name: "Steward", Data: realReports(t)})
		testkit.Fails(t, err, "disconnected")
	})
}

// This needs no reports, so it also runs where they are missing.
func TestWithoutGameDataOnlyTheBotsAreKeptOffTheJavaServer(t *testing.T) {
	t.Parallel()
	s := launchJava(t, javaFolder(t, "", ""), "26.2")
	s.awaitReady()
	owner := s.as("owner")
	owner.call("server_status", nil, "26.2")
	owner.call("backup_create", nil, "verified")
	owner.fails("get_position", nil, "protocol 776", "--jar")
}

func TestTheBotCommandSpeaksAPinnedReleaseToTheJavaServer(t *testing.T) {
	t.Parallel()
	dir := javaFolder(t, "", "view-distance=2")
	startJava(t, dir, "1.21.11")
	port := gamePort(t, dir)
	botOverStdio(t, port, "--version", "1.21.11").call("detect_gamemode", nil, "survival")
	botOverStdio(t, port, "--version", "26.1", "--username", "Other").fails("detect_gamemode", nil, "set to speak 26.1", "1.21.11")
	testkit.Contains(t, finish(t, command(t, dir, "bot", "--host", "127.0.0.1", "--port", "1", "--version", "1.8.9")).stderr, "--version", "1.21 to")
}
