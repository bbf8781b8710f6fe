package e2e

import (
	"io"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// Owners' dashboards and alerts depend on these names and types.
func TestMetricsKeepTheirNames(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=flat"))
	s.as("observer").fails("fs_list", nil)
	var text []byte
	testkit.Eventually(t, "the count of the start", func() bool {
		response, err := s.transport(tokenOf("observer")).HTTPClient.Get(s.origin() + "/metrics")
		testkit.Check(t, err)
		defer response.Body.Close()
		text, err = io.ReadAll(response.Body)
		testkit.Check(t, err)
		testkit.Contains(t, response.Header.Get("Content-Type"), "text/plain; version=0.0.4")
		return strings.Contains(string(text), `mcsteward_events_total{kind="started"} 1`+"\n")
	})
	testkit.Contains(t, string(text), "# TYPE mcsteward_events_total counter", `mcsteward_events_total{kind="crashed"} 0`)
	testkit.Contains(t, string(text), "# TYPE mcsteward_tool_call_seconds summary", "# TYPE mcsteward_failed_logins_total counter",
		`mcsteward_tool_call_seconds_sum{result="refused",tool="fs_list"} `, "\ngo_goroutines ")
	for _, gauge := range []string{"server_up", "server_players", "bots", "bot_ticks", "bot_late_ticks", "sessions", "goroutines", "heap_bytes"} {
		testkit.Contains(t, string(text), "# TYPE mcsteward_"+gauge+" gauge\n")
	}
}
