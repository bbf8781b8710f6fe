//go:build long && linux

package e2e

import (
	"bufio"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// raw opens a plain connection to the page.
func (b tab) raw(t *testing.T) *rawClient {
	address, err := url.Parse(b.address)
	testkit.Check(t, err)
	socket, err := net.Dial("tcp", address.Host)
	testkit.Check(t, err)
	t.Cleanup(func() { socket.Close() })
	testkit.Check(t, socket.SetDeadline(time.Now().Add(2*testkit.Patience)))
	return &rawClient{t, socket, socket.(*net.TCPConn), bufio.NewReader(socket)}
}

func (b tab) rawRequest(path, body string) string {
	origin := strings.TrimSuffix(b.address, "/")
	return fmt.Sprintf("POST /api/%s HTTP/1.1\r\nHost: %s\r\nOrigin: %s\r\nMcsteward-Session: %s\r\nContent-Length: %d\r\n\r\n%s",
		path, strings.TrimPrefix(origin, "http://"), origin, b.secret, len(body), body)
}

func TestFaultPagesThatStallOrVanish(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	page := r.openPage()
	serves := func() {
		t.Helper()
		page.must("news", "{}", `"Latest"`)
		page.must("call/map_tile", landTile, `"Image":"`)
	}
	serves()
	before := r.vitals()

	t.Run("vanished", func(t *testing.T) {
		var waiting []*rawClient
		for i := range 20 {
			waiting = append(waiting, page.raw(t).send(page.rawRequest("call/server_logs", `{"waitFor": "never", "timeout": 600}`)))
			page.raw(t).send(page.rawRequest("call/map_tile", fmt.Sprintf(`{"zoom": %d, "x": 0, "z": 0}`, -i%8))).vanish()
			page.raw(t).send(page.rawRequest("call/map_players", "{}")).vanish()
			page.raw(t).send(page.rawRequest("news", "{}")).vanish()
		}
		serves()
		for _, c := range waiting {
			c.vanish()
		}

		// What the owner has approved goes on without the browser.
		id := requestIn(t, r.as("asker").fails("server_command", marking("approved")))
		approving := page.raw(t).send(page.rawRequest("approvals/"+id+"/approve", "{}"))
		awaitWords(t, r.dir, "ran", 1)
		approving.vanish()
		testkit.WriteFiles(t, r.dir, map[string]string{"finish": ""})
		testkit.Lacks(t, r.master.call("job_status", args{"job": id, "wait": 45}), "cancel", "withdrawn")
	})
	serves()
	r.awaitRecovery(before)

	t.Run("stalled", func(t *testing.T) {
		command := page.rawRequest("call/server_command", `{"command": "do echo half >> ran"}     `)
		for range 20 {
			page.raw(t)
			page.raw(t).send(command[:40])
			page.raw(t).send(command[:len(command)-3])
		}
		// This one asks for more than the sockets' buffers hold, and reads none of it.
		deaf := page.raw(t)
		testkit.Check(t, deaf.socket.SetReadBuffer(4096))
		deaf.send(strings.Repeat("GET /style.css HTTP/1.1\r\nHost: localhost\r\n\r\n", 600))
		// Whoever is not signed in gets no room for a large request.
		stranger := tab{steward: r.steward, address: page.address}
		for path, want := range map[string]string{"news": signedOut, "sign-in": "413", "renew": "413"} {
			request := stranger.rawRequest(path, strings.Repeat(" ", 200<<10))
			_, answer := page.raw(t).exchange(request[:len(request)-1])
			testkit.Contains(t, answer, want)
		}
		if serves(); *awaitStalls {
			time.Sleep(30 * time.Second) // With the patience that follows, this passes the longest deadline.
			r.awaitRecovery(before)
		}
	})
	r.awaitRecovery(before)
	r.master.call("server_command", consoleLine("list"), "players online")
	wantWords(t, r.dir, "ran", "approved")
}
