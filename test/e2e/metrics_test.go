package e2e

import (
	"io"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// Owners' dashboards and alerts depend on these names and types.
func TestMetricsKeepTheirNames(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=flat"))
	s.as("observer").fails("fs_list", nil)
	response, err := s.transport(tokenOf("observer")).HTTPClient.Get(s.origin() + "/metrics")
	testkit.Check(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testkit.Check(t, err)
	testkit.Contains(t, response.Header.Get("Content-Type"), "text/plain; version=0.0.4")
	testkit.Contains(t, string(text), "# TYPE mcsteward_tool_call_seconds summary", "# TYPE mcsteward_failed_logins_total counter",
		`mcsteward_tool_call_seconds_sum{result="refused",tool="fs_list"} `, "\ngo_goroutines ")
	for _, gauge := range []string{"server_up", "server_players", "bots", "bot_ticks", "bot_late_ticks", "sessions", "goroutines", "heap_bytes"} {
		testkit.Contains(t, string(text), "# TYPE mcsteward_"+gauge+" gauge\n")
	}
}
