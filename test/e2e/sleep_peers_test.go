//go:build peers

package e2e

import (
	"net"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMineflayerSeesASleepingServerAndWakesIt(t *testing.T) {
	t.Parallel()
	s := sleepyServer(t, "1s", "--version", "1.21.4")
	s.awaitSleep()
	s.reloadWith(settings("server: {sleepAfter: 1h}\n"))
	_, port, _ := net.SplitHostPort(s.game().Address)
	testkit.Contains(t, succeed(t, node(t, "sleeper.js", port)),
		`list "Our world\n§7Asleep. Join to wake it." 0/7 pong true`,
		`Stranger kicked {"translate":"multiplayer.disconnect.not_whitelisted"}`,
		`Griefer kicked {"translate":"multiplayer.disconnect.banned"}`,
		`Alex kicked {"text":"The server was asleep, and is waking up now.`, "Alex spawned")
}
