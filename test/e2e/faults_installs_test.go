//go:build long && linux

package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func installOf(version string) args { return args{"name": "Homes", "version": version} }

// installed returns the version of Homes whose jar, whole, is all that is in plugins/, or "" if that is empty.
func (r *paperRig) installed() string {
	r.t.Helper()
	entries, _ := os.ReadDir(filepath.Join(r.dir, "plugins")) // The first install makes it.
	for _, build := range homes.Builds {
		if len(entries) == 1 && testkit.ReadFile(r.t, r.dir, "plugins", entries[0].Name()) == build.Jar {
			return build.Number
		}
	}
	if len(entries) > 0 {
		r.t.Errorf("plugins/ holds %v, which is not one whole jar", entries)
	}
	return ""
}

// breakDownload has the mirror send half of Homes 1, and then hang up or stall. The channel tells of each half.
func (r *paperRig) breakDownload(stalls bool) (halfSent <-chan struct{}) {
	sent, jar := make(chan struct{}, 100), homes.Builds[0].Jar
	r.mirror.Break(homes.JarPath("1"), func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(jar)))
		_, _ = io.WriteString(w, jar[:len(jar)/2]) // The client may have gone.
		_ = http.NewResponseController(w).Flush()
		if sent <- struct{}{}; stalls {
			<-request.Context().Done()
		}
	})
	return sent
}

func (r *paperRig) downloads() (names []string) {
	for _, name := range stateFiles(r.t, r.dir) {
		if strings.HasPrefix(name, "plugin-downloads/") || strings.HasPrefix(name, "upgrade/staging/") {
			names = append(names, name)
		}
	}
	return names
}

func TestFaultDownloadsThatStallOrAreCut(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	before := r.vitals()
	nothingIsKept := func() {
		t.Helper()
		testkit.Eventually(t, "the part of the download to go", func() bool { return len(r.downloads()) == 0 })
		if r.installed() != "" {
			t.Fatal("something was installed")
		}
	}
	begin := func(halfSent <-chan struct{}) (cancel func()) {
		ctx, cancel := context.WithCancel(t.Context())
		master := r.master
		go func() {
			_, _ = master.CallTool(ctx, &sdk.CallToolParams{Name: "plugin_install", Arguments: installOf("1")})
		}() // It is cut short.
		testkit.Receive(t, "half of the jar", halfSent)
		return cancel
	}

	r.breakDownload(false)
	r.master.fails("plugin_install", installOf("1"), "Nothing was installed", "nothing of it was kept")
	nothingIsKept()

	halfSent := r.breakDownload(true)
	for range 12 {
		cancel := begin(halfSent)
		r.master.call("plugins_list", nil)
		cancel()
	}
	nothingIsKept()
	if *awaitStalls {
		r.master.fails("plugin_install", installOf("1"), "Nothing was installed", "stalled")
		nothingIsKept()
		<-halfSent
	}
	r.awaitRecovery(before)

	// The jar that the owner approves has left the cache, so it must be fetched again.
	r.mirror.Break(homes.JarPath("1"), nil)
	id := requestIn(t, r.master.fails("plugin_install", installOf("1")))
	testkit.Check(t, os.RemoveAll(filepath.Join(r.dir, ".mcsteward", "plugin-downloads")))
	halfSent = r.breakDownload(true)
	spawn(t, command(t, r.dir, "approve", id))
	testkit.Receive(t, "half of the jar", halfSent)
	r.master.call("job_status", args{"job": id, "cancel": true}, "failed")
	nothingIsKept()
	wantStarts(t, r.dir, 1)

	defer begin(halfSent)()
	awaitSign(t, "the half-written jar", func() bool { return len(r.downloads()) > 0 })
	r.kill()
	r.start()
	nothingIsKept()
}

func TestFaultKillsDuringAnInstall(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	outcomes := map[string]int{}
	// Each start with new files is watched for five seconds, so there are fewer rounds.
	for round := range (*killRounds + 1) / 2 {
		old, wanted := r.installed(), "1"
		if old == "1" {
			wanted = "2"
		}
		page, snapshots, finished := r.openPage(), len(backupsOfKind(t, r.dir, "")), strings.Count(r.output.String(), "Finished the install")
		id := requestIn(t, r.master.fails("plugin_install", installOf(wanted)))
		page.must("approvals/"+id, "{}")
		go func() { _, _ = page.try("approvals/"+id+"/approve", "{}") }() // The kill ends it.
		awaitSign(t, "the step of the install", func() bool {
			journal, err := os.ReadFile(filepath.Join(r.dir, ".mcsteward/upgrade/journal.json"))
			isOver := strings.Count(r.output.String(), "Finished the install") > finished
			switch round % 3 {
			case 0:
				return err == nil || isOver
			case 1:
				return isThere(r.dir, ".mcsteward/upgrade/staging") || len(backupsOfKind(t, r.dir, "")) > snapshots
			}
			return strings.Contains(string(journal), `"watching"`) || isOver // Only from here on does the new jar stay.
		})
		time.Sleep(time.Duration(r.random.IntN(1+round*1000)) * time.Microsecond)
		r.kill()

		r.launch()
		testkit.Eventually(t, "the install to be settled", func() bool {
			return !isThere(r.dir, ".mcsteward/upgrade/journal.json") && !strings.Contains(r.master.call("job_status", nil), "is not finished")
		})
		r.awaitReady()
		refusedWith(t, command(t, r.dir, "approve", id), "no request")
		switch r.installed() {
		case old:
			outcomes["the old state"]++
		case wanted:
			outcomes["the new state"]++
			r.cli("deny", requestIn(t, r.master.fails("server_rollback", nil)))
		default:
			t.Fatalf("round %d: Homes %s has gone", round, old)
		}
		if isThere(r.dir, ".mcsteward/upgrade/staging") {
			t.Errorf("round %d: the staged files are left", round)
		}
	}
	t.Log(outcomes)
}
