//go:build peers

package e2e

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// TestPageInABrowser has Chromium use every screen of the demo's page. The script says when to restart mcsteward under it.
func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs chromium on the PATH")
	}
	dir := serverFolder(t, "backups: {every: 0}\nserver: {restart: never}\n", demoWorld+"\nonline-mode=false")
	testkit.WriteFiles(t, dir, map[string]string{"plugins/Greeter/config.yml": "greeting: hello\nhomes: 2\n"})
	s := start(t, dir, "demo", "--dir", dir)
	link := s.await(`(http://\S+#key=\w+)\s`)[1]
	s.awaitReady()

	script := spawn(t, node(t, "page/screens.mjs", browser, binary(t), dir, link))
	// The script bounds each of its own waits, and ends if one fails.
	passes := func(step string) {
		for !script.ended() && !strings.Contains(script.output.String(), "passed "+step) {
			time.Sleep(100 * time.Millisecond)
		}
		script.await("passed " + step)
	}
	passes("crash")
	s.stop()
	passes("the outage")
	s = start(t, dir, "demo", "--dir", dir)
	if strings.HasPrefix(link, s.pageURL()) {
		script.typeLine("same port")
	} else {
		script.typeLine("another test has taken the port")
	}
	passes("all")
	t.Log(script.output.String())
}
