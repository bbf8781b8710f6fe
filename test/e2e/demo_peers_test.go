//go:build peers

package e2e

import "testing"

func TestMainJobWithTheTypeScriptClient(t *testing.T) {
	t.Parallel()
	s := start(t, serverFolder(t, "", demoWorld), "demo")
	s.awaitReady()
	succeed(t, s.nodeClient(tokenOf("owner"), "main-job.mjs", "50"))
}
