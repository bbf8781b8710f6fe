//go:build peers && linux

package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAFreezeAndTheRecoveryAreNotified(t *testing.T) {
	t.Parallel()
	hooks := startWebhooks(t)
	s, _ := startTicking(t, quickRestart)
	s.reloadWith(testkit.ReadFile(t, s.dir, ".mcsteward", "config.yml") + "\nnotify: [{url: " + hooks.url + "/ntfy, format: ntfy}]\n")
	s.typeLine("once Plugin03 spin 999999")
	testkit.Contains(t, hooks.await("/ntfy", "has been frozen"), "Plugin03")
	testkit.Contains(t, hooks.await("/ntfy", "will be started again"), "• ")
	hooks.await("/ntfy", "is up again")
	t.Log(hooks.String())
}
