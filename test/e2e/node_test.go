//go:build peers

package e2e

import (
	"os"
	"os/exec"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// node prepares a script of test/peers.
func node(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command("node", append([]string{testkit.Peers(t, script)}, args...)...)
	cmd.Dir, cmd.Env = t.TempDir(), os.Environ()
	return cmd
}

// nodeClient prepares a script that trusts the instance's CA, and finds its address and a token in MCP_URL and MCP_TOKEN.
func (s *steward) nodeClient(token, script string, args ...string) *exec.Cmd {
	cmd := node(s.t, script, args...)
	cmd.Env = append(cmd.Env, "NODE_EXTRA_CA_CERTS="+s.caFile(), "MCP_URL="+s.url, "MCP_TOKEN="+token)
	return cmd
}
