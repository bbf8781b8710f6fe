//go:build linux

package e2e

import (
	"bytes"
	"image/png"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// get returns the status, the health header and the body of a page, as one text.
func (s *steward) get(path string) string {
	s.t.Helper()
	web := s.transport(tokenOf("observer")).HTTPClient
	defer web.CloseIdleConnections()
	response, err := web.Get(s.origin() + path)
	testkit.Check(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.Check(s.t, err)
	return http.StatusText(response.StatusCode) + " " + response.Header.Get("Mcsteward-Health") + "\n" + string(body)
}

func TestOneVerdictOnAFrozenServerEverywhere(t *testing.T) {
	t.Parallel()
	socket := &net.UnixAddr{Name: filepath.Join(t.TempDir(), "notify"), Net: "unixgram"}
	manager, err := net.ListenUnixgram("unixgram", socket)
	testkit.Check(t, err)
	defer manager.Close()
	told := make(chan struct{}, 1)
	go func() {
		for message := make([]byte, 4096); ; {
			size, err := manager.Read(message)
			if err != nil {
				return
			}
			if strings.Contains(string(message[:size]), "STATUS=The server is running; unhealthy (frozen)") && len(told) == 0 {
				told <- struct{}{}
			}
		}
	}()
	cmd := puppetCommand(t, puppetFolder(t, "hangTimeout: 0", ""))
	cmd.Env = append(cmd.Env, "NOTIFY_SOCKET="+socket.Name, "WATCHDOG_USEC=1500000")
	s := startCommand(t, cmd)
	s.awaitReady()
	observer := s.as("observer")
	observer.call("server_status", nil, "Health: healthy")
	testkit.Contains(t, s.get("/readyz")+s.get("/metrics"), "OK healthy\nok\n", "mcsteward_health_level 0")

	setServer := func(settings string) {
		before, _, _ := strings.Cut(testkit.ReadFile(t, s.dir, ".mcsteward/config.yml"), "\nserver: {")
		testkit.WriteFiles(t, s.dir, map[string]string{".mcsteward/config.yml": before + "\nserver: {stopTimeout: 100ms, " + settings + "}\n"})
		s.cli("reload")
	}
	setServer("hangTimeout: 12s")
	s.typeLine("do kill -STOP $$")
	s.await("The server has been frozen for")
	setServer("hangTimeout: 12s, restart: never") // The test may take its time.
	observer.call("server_status", nil, "Health: unhealthy (frozen)", "suspended by a signal")
	observer.call("server_diagnose", nil, "Health: unhealthy (frozen)", "Problem, freeze", "SIGCONT")
	testkit.Contains(t, s.cli("status"), "Health:       unhealthy (frozen)")
	testkit.Contains(t, s.get("/readyz")+s.get("/metrics"), "Service Unavailable unhealthy", "mcsteward_health_level 2", `mcsteward_health_problem{condition="frozen"} 1`)
	testkit.Contains(t, s.get("/healthz"), "OK")
	testkit.Receive(t, "the verdict in systemd's status", told)
	wantStarts(t, s.dir, 1)

	setServer("hangTimeout: 1s")
	awaitWords(t, s.dir, "starts", 2)
	s.awaitReady()
	observer.call("server_status", nil, "Health: healthy", "frozen for", "ended by SIGTERM")
	observer.awaitText("server_history", nil, "2 × start; 1 × freeze; 1 × crash")
	s.as("master").call("server_control", args{"action": "stop"})
	observer.call("server_status", nil, "State: stopped", "Health: healthy")
}

func TestStatusOfACalmServerWritesNothingToItsLog(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("master", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`), "level-type=flat"))
	observer := s.as("observer")
	logged := func() int { return len(testkit.ReadFile(t, s.dir, "logs/latest.log")) }
	testkit.Eventually(t, "a status that logs nothing", func() bool {
		before := logged()
		observer.call("server_status", nil)
		return logged() == before
	})
	before := logged()
	for range 12 {
		observer.call("server_status", nil, "Health: healthy", "Tick time: ", "Players: 0 of 20")
		time.Sleep(100 * time.Millisecond)
	}
	if logged() != before {
		t.Errorf("the log grew by:\n%s", testkit.ReadFile(t, s.dir, "logs/latest.log")[before:])
	}
	observer.fails("server_profile", nil, "not a HotSpot JVM", "server_status")
}

func TestHistoryOutlastsARestartAndHasAChart(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "", "")
	store, then := history.Store{Dir: filepath.Join(dir, ".mcsteward", "history")}, time.Now().Add(-72*time.Hour)
	minute := history.NewMinute(then)
	minute.Set(history.Tick, 80)
	testkit.Check(t, store.Put(minute))
	first := startCommand(t, puppetCommand(t, dir))
	first.as("observer").awaitText("server_history", nil, "1 × start")
	first.stop()

	observer := startCommand(t, puppetCommand(t, dir)).as("observer")
	testkit.Lacks(t, observer.awaitText("server_history", nil, "2 × start; 1 × stop"), "80 ms")
	result, err := observer.CallTool(t.Context(), &sdk.CallToolParams{Name: "server_history", Arguments: args{"since": "7d", "until": "2d"}})
	testkit.Check(t, err)
	testkit.Contains(t, result.Content[0].(*sdk.TextContent).Text, "at most 80 ms", "overloaded in 1 minute", "No starts")
	_, err = png.Decode(bytes.NewReader(result.Content[1].(*sdk.ImageContent).Data))
	testkit.Check(t, err)
	observer.fails("server_history", args{"since": "1h", "until": "2h"}, "is before since")
	observer.fails("server_history", args{"since": "last week"}, "give an age")
}
