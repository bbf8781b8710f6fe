package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/Tnze/go-mc/offline"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

func (s *steward) game() join.Options {
	s.t.Helper()
	address, err := wrapper.ConfiguredAddress(s.dir, "")
	testkit.Check(s.t, err)
	return join.Options{Address: address}
}

// visit joins as a player who is none of the instance's bots, until the fleet is closed.
func (s *steward) visit(name string) *botkit.Fleet {
	s.t.Helper()
	fleet := botkit.NewFleet(botkit.Config{Join: s.game()})
	s.t.Cleanup(fleet.Close)
	_, err := fleet.Spawn(s.t.Context(), botkit.Caller{}, name)
	testkit.Check(s.t, err)
	s.await(name + " joined the game")
	return fleet
}

// awaitSleep waits until the server list says so.
func (s *steward) awaitSleep() {
	s.t.Helper()
	testkit.Eventually(s.t, "the server to sleep", func() bool {
		status, _ := join.Ping(s.t.Context(), s.game())
		return strings.Contains(status.Description, "Asleep")
	})
}

// sleepyServer has Alex on its whitelist, and Griefer both on it and banned.
func sleepyServer(t *testing.T, after string, sandboxArgs ...string) *steward {
	dir := serverFolder(t, "server: {sleepAfter: "+after+"}\n", flatOffline+"\nwhite-list=true\nmotd=Our world\nmax-players=7")
	entry := func(name string) string {
		return `{"name": "` + name + `", "uuid": "` + offline.NameToUUID(name).String() + `"}`
	}
	testkit.WriteFiles(t, dir, map[string]string{
		"whitelist.json": "[" + entry("Alex") + "," + entry("Griefer") + "]", "banned-players.json": "[" + entry("Griefer") + "]",
	})
	return startSandbox(t, dir, sandboxArgs...)
}

func (s *steward) refusedLogin(name string) string {
	s.t.Helper()
	options := s.game()
	options.Name = name
	_, err := join.Dial(s.t.Context(), options)
	testkit.Fails(s.t, err)
	return err.Error()
}

func TestASleepingServerWakesOnlyForThoseItWouldAdmit(t *testing.T) {
	t.Parallel()
	s := sleepyServer(t, "1s")
	owner := s.as("owner")
	s.awaitSleep()
	s.awaitReady()
	owner.call("server_status", nil, "asleep", "Health: healthy")
	owner.fails("server_command", consoleLine("list"), "asleep")
	testkit.Contains(t, s.refusedLogin("Stranger"), "white")
	testkit.Contains(t, s.refusedLogin("Griefer"), "banned")
	testkit.Lacks(t, s.output.String(), "wakes for")
	testkit.Contains(t, s.refusedLogin("Alex"), "is waking up now")
	s.await("wakes for a login as Alex")

	s.awaitSleep()
	owner.call("server_control", args{"action": "stop"}, "no longer wakes it")
	testkit.Eventually(t, "the port to close", func() bool {
		_, err := join.Ping(t.Context(), s.game())
		return err != nil
	})
	owner.fails("get_position", nil, "not running")
}

func TestPlayersKeepAServerAwakeAndIdleBotsDoNot(t *testing.T) {
	t.Parallel()
	s := sleepyServer(t, "1h")
	owner, visitor := s.as("owner"), s.visit("Alex")
	owner.call("get_position", nil)
	s.reloadWith(settings("server: {sleepAfter: 1s}\n"))
	time.Sleep(2500 * time.Millisecond) // Nothing must happen.
	testkit.Lacks(t, s.output.String(), "goes to sleep")
	visitor.Close()
	s.awaitSleep()
	s.reloadWith(settings("server: {sleepAfter: 1h}\n"))
	owner.call("get_position", nil)
	s.await("wakes for a call for the bot Steward")
}
