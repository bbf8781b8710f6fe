//go:build long && linux

package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

// paperPrologue makes the puppet pass for Paper, and enable Homes if a jar is there.
const paperPrologue = `say 'This server is running Paper version 1.21.4-232-main@12d8fe0 (2025-06-09T10:15:42Z) (Implementing API version 1.21.4-R0.1-SNAPSHOT)'
if [ -n "$(ls plugins 2>/dev/null)" ]; then say '[Homes] Enabling Homes v1'; fi`

// A paperRig is mcsteward with a puppet that passes for Paper, and a mirror that offers the plugin Homes.
// The profile "master" may send the puppet anything, and "asker" too, once the owner has approved.
type paperRig struct {
	*steward
	t      *testing.T
	dir    string
	mirror *mirror.Mirror
	random *rand.Rand
	master *client
	// adjust, if set, changes the command of each start.
	adjust func(*testing.T, *exec.Cmd) *exec.Cmd
}

// homes has the versions 1 and 2.
var homes = mirror.Project{Title: "Homes", Builds: []mirror.Build{homesBuild("1"), homesBuild("2")}}

func homesBuild(number string) mirror.Build {
	return mirror.Build{Number: number, Jar: testkit.Zip("plugin.yml", "name: Homes\nmain: example.Homes\napi-version: '1.21'\nversion: '"+number+"'\n", "example/Homes.class", "")}
}

// newPaperRig does not start it.
func newPaperRig(t *testing.T) *paperRig {
	const anything = `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`
	r := &paperRig{t: t, mirror: mirror.Start(t, ""), random: rand.New(rand.NewPCG(1, 1))}
	r.dir = serverFolder(t, profile("master", anything)+profile("asker", anything+", ask: [server_command]")+"backups: {every: 0, reserveMiB: 0}\n", "")
	r.mirror.Publish(homes)
	testkit.WriteFiles(t, r.dir, map[string]string{
		"prologue": paperPrologue, "puppet.sh": testkit.ReadFile(t, testdataPath(t, "puppet.sh")), "world/level.dat": anviltest.Level(t, "{}"),
	})
	testkit.WriteFiles(t, r.dir, anviltest.Files(t, "world/region", anviltest.Chunk{}))
	return r
}

// launch does not wait for the server.
func (r *paperRig) launch() {
	defer ageHalfWritten(r.t, r.dir)()
	cmd := command(r.t, r.dir, "run", "--", "bash", "puppet.sh")
	if cmd.Env = append(cmd.Env, "MCSTEWARD_MIRROR="+r.mirror.URL); r.adjust != nil {
		cmd = r.adjust(r.t, cmd)
	}
	r.steward = startCommand(r.t, cmd)
	r.master = r.as("master")
}

func (r *paperRig) start() *paperRig {
	r.launch()
	r.awaitReady()
	return r
}

// kill ends mcsteward, and returns once the puppet can do nothing more either.
func (r *paperRig) kill() {
	testkit.Check(r.t, r.cmd.Process.Kill())
	r.wait()
	for _, pid := range wordsOf(r.dir, "starts") {
		testkit.Eventually(r.t, "the puppet's end", func() bool {
			folder, _ := os.Readlink("/proc/" + pid + "/cwd") // Another process may have an earlier puppet's id by now.
			return folder != r.dir || !isAlive(pid)
		})
	}
}

// awaitSign looks far more often than Eventually does, so that what follows comes just after the sign.
func awaitSign(t testing.TB, what string, isSeen func() bool) {
	t.Helper()
	for deadline := time.Now().Add(testkit.Patience); !isSeen(); time.Sleep(500 * time.Microsecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting for " + what)
		}
	}
}

func isThere(elements ...string) bool {
	_, err := os.Lstat(filepath.Join(elements...))
	return err == nil
}

// stateFiles returns the regular files in mcsteward's own folder, by their paths from there.
func stateFiles(t testing.TB, dir string) (names []string) {
	testkit.Check(t, fs.WalkDir(os.DirFS(filepath.Join(dir, ".mcsteward")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil // It has just been removed.
		}
		return err
	}))
	return names
}

// halfWritten returns the temporary files in mcsteward's own folder.
func halfWritten(t testing.TB, dir string) []string {
	return slices.DeleteFunc(stateFiles(t, dir), func(name string) bool { return !strings.Contains(name, atomicfile.TempPrefix) })
}

// ageHalfWritten backdates what a kill has left, since the next start spares what another process may still be writing.
// The function that it returns waits until those files are gone.
func ageHalfWritten(t testing.TB, dir string) (awaitGone func()) {
	left, earlier := halfWritten(t, dir), time.Now().Add(-2*time.Hour)
	for _, name := range left {
		testkit.Check(t, os.Chtimes(filepath.Join(dir, ".mcsteward", name), earlier, earlier))
	}
	return func() {
		t.Helper()
		testkit.Eventually(t, fmt.Sprint(left, " to go"), func() bool {
			return !slices.ContainsFunc(left, func(name string) bool { return isThere(dir, ".mcsteward", name) })
		})
	}
}

// try posts to the page's API over plain HTTP, and returns the answer or the failure that it tells of. Any goroutine may call it.
func (b tab) try(path, body string) (string, error) {
	request, err := http.NewRequestWithContext(b.t.Context(), http.MethodPost, b.address+"api/"+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Origin", strings.TrimSuffix(b.address, "/"))
	request.Header.Set("Mcsteward-Session", b.secret)
	request.Close = true
	response, err := (&http.Transport{}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	var failure struct{ Error string }
	_ = json.Unmarshal(answer, &failure) // A list or a picture is no failure.
	if err == nil && (response.StatusCode != http.StatusOK || failure.Error != "") {
		err = fmt.Errorf("%s: %s %.300s", path, response.Status, answer)
	}
	return string(answer), err
}

// must returns the answer of a request that has to succeed, and checks that it holds each part.
func (b tab) must(path, body string, parts ...string) string {
	b.t.Helper()
	answer, err := b.try(path, body)
	testkit.Check(b.t, err)
	testkit.Contains(b.t, answer, parts...)
	return answer
}

const landTile = `{"zoom": 0, "x": 0, "z": 0}`
