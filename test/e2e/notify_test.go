package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// webhooks is a mock of the services. It records each request as a line that starts with its path.
type webhooks struct {
	t   testing.TB
	url string
	lockedBuffer
}

func startWebhooks(t testing.TB) *webhooks {
	hooks := &webhooks{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/deleted") {
			http.Error(w, "no "+r.URL.Path, http.StatusNotFound)
			return
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(hooks, "%s title=%s %s\n", r.URL.Path, r.Header.Get("Title"), strings.ReplaceAll(string(body), "\n", " "))
	}))
	t.Cleanup(server.Close)
	hooks.url = server.URL
	return hooks
}

// await returns the first request to path that holds part.
func (w *webhooks) await(path, part string) (found string) {
	w.t.Helper()
	testkit.Eventually(w.t, fmt.Sprintf("%q at %s", part, path), func() bool {
		for found = range strings.Lines(w.String()) {
			if strings.HasPrefix(found, path+" ") && strings.Contains(found, part) {
				return true
			}
		}
		return false
	})
	return found
}

func TestEveryServiceHearsOfACrashAndItsCause(t *testing.T) {
	t.Parallel()
	hooks, list := startWebhooks(t), "server: {restart: never}\nnotify:\n"
	formats := []string{"discord", "slack", "ntfy", "json"}
	for _, format := range formats {
		list += fmt.Sprintf("  - {url: %s/%s, format: %[2]s, name: Survival}\n", hooks.url, format)
	}
	dir := serverFolder(t, list+"  - {url: "+hooks.url+"/deleted/SECRET}\n", "")
	testkit.Lacks(t, succeed(t, command(t, dir, "check"))+hooks.String(), "a test from")
	tested := finish(t, command(t, dir, "check", "--notify"))
	testkit.Contains(t, tested.stdout+tested.stderr, "entry 1 (discord): the test was delivered", "entry 5 (json): the service answered 404", "1 of 5")

	s := start(t, dir, "run", "--", "sh", "-c", `echo '[10:00:00] [Server thread/ERROR]: Encountered an unexpected exception'; echo 'java.lang.OutOfMemoryError: Java heap space'; exit 1`)
	for _, format := range formats {
		hooks.await("/"+format, "a test from")
		testkit.Contains(t, hooks.await("/"+format, "stays down"), "Survival", "• ", "memory")
	}
	s.await("a notification was not delivered")
	status := s.cli("status")
	testkit.Contains(t, status, "entry 5 (json) is failing")
	testkit.Lacks(t, s.output.String()+status+tested.stdout+tested.stderr, "SECRET", hooks.url)

	s.as("admin").fails("server_command", consoleLine("op Alex"), "approval")
	for _, format := range formats {
		testkit.Contains(t, hooks.await("/"+format, "mcsteward approve"), s.pageURL()+"approvals/")
	}
	testkit.Lacks(t, hooks.String(), "key=")
}
