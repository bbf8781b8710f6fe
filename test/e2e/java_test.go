//go:build unix && peers

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/peers/minestom"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// javaFolder makes a folder for the Java server in offline mode. Its profile "judge" may run any command.
func javaFolder(t testing.TB, moreSettings, moreProperties string) string {
	t.Helper()
	judge := profile("judge", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`)
	return serverFolder(t, judge+moreSettings, "online-mode=false\n"+moreProperties)
}

// launchJava starts the Java server under `run`, and returns as soon as the endpoint listens.
func launchJava(t testing.TB, dir, release string, flags ...string) *steward {
	t.Helper()
	words := append(append([]string{"run"}, flags...), "--")
	return start(t, dir, append(words, minestom.Install(t, dir, release)...)...)
}

// startJava is launchJava with the game data that bots need, and waits until the server takes players.
// For a release whose data is not built in, it skips the test where the real reports are missing.
func startJava(t testing.TB, dir, release string) *steward {
	t.Helper()
	var flags []string
	if protocol, _ := gamedata.ProtocolOf(release); protocol > gamedata.NewestEmbedded {
		flags = []string{"--reports", reportstest.Dir(t, protocol)}
	}
	s := launchJava(t, dir, release, flags...)
	s.awaitReady()
	return s
}

// useRealWorld gives the server in dir a copy of a real world, and reports whether there was one.
// Without it the server generates hills.
func useRealWorld(t testing.TB, dir, name string) bool {
	t.Helper()
	world := filepath.Join(testkit.Root(t), "..", "shared", "data", "worlds", name)
	if _, err := os.Stat(world); err != nil {
		t.Logf("playing on generated land, since %s is missing", world)
		return false
	}
	minestom.CopyWorld(t, dir, world)
	return true
}

// wantNoComplaints checks that the Java server and the bots have understood each other so far.
func wantNoComplaints(t testing.TB, s *steward) {
	t.Helper()
	testkit.Lacks(t, s.output.String(), "moved wrongly", "xception", "not fully read", "bot left the game", "cannot read")
}

// onEachJavaRelease runs test in parallel for each release of the Java server.
func onEachJavaRelease(t *testing.T, test func(t *testing.T, release string)) {
	for _, release := range minestom.Releases {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			test(t, release)
		})
	}
}
