//go:build unix && long

package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTheBotKnowsSpawnProtectionFromTheServersFiles(t *testing.T) {
	dir := serverFolder(t, "", "online-mode=false\nlevel-type=minecraft:flat\nspawn-protection=6")
	s := start(t, dir, "run", "--", binary(t), "sandbox")
	s.awaitReady()
	owner := s.as("owner")
	s.typeLine("op Alex")
	testkit.Eventually(t, "an operator", func() bool { return len(testkit.ReadFile(t, dir, "ops.json")) > 10 })
	// A guess from a refusal would keep the bot 16 blocks away.
	owner.call("collect", args{"item": "dirt"}, "Collected")
	testkit.Lacks(t, owner.call("read_chat", nil), "spawn protection")
}
