//go:build unix && peers

package e2e

import (
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// TestMainJobOnTheJavaServer is the product's main job with nothing of ours at either
// end: the official TypeScript client, a server that we did not write, and a real world.
func TestMainJobOnTheJavaServer(t *testing.T) {
	t.Parallel()
	dir := javaFolder(t, "", "")
	useRealWorld(t, dir, "forest-1.18.1")
	s := startJava(t, dir, "26.1")
	client := spawn(t, s.nodeClient(tokenOf("owner"), "main-job.mjs", "150"))
	<-client.exited // Each of its calls has a time limit.
	work := regexp.MustCompile(`dug (.+), placed (.+)`).FindStringSubmatch(client.output.String())
	if client.wait() != 0 || work == nil {
		t.Fatal("the client failed")
	}
	wantNoComplaints(t, s)

	// The work is in the world's files too.
	judge := s.as("judge")
	judge.call("server_control", args{"action": "restart"})
	s.awaitReady()
	judge.call("server_command", args{"command": "execute if block " + work[1] + " air"}, "Test passed")
	judge.call("server_command", args{"command": "execute if block " + work[2]}, "Test passed")
	testkit.Contains(t, judge.call("server_logs", args{"pattern": "Saved the game", "since": "1h"}), "Saved the game")
}
