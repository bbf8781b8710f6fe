//go:build long && linux

package e2e

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var (
	clientRounds = flag.Int("client-rounds", 1, "rounds of mixed calls by each of 200 clients")
	awaitStalls  = flag.Bool("await-stalls", false, "wait out the deadlines that drop a stalled client or a silent server")
)

const flatWorld = "level-type=minecraft:flat\nview-distance=2"

// awaitRecovery waits until the goroutines and descriptors that a fault took are given back.
func (s *steward) awaitRecovery(before vitals) {
	s.t.Helper()
	var now vitals
	defer func() { s.t.Logf("before: %v; after: %v", before, now) }()
	testkit.Eventually(s.t, "goroutines and descriptors to be released", func() bool {
		now = s.vitals()
		return now.goroutines <= before.goroutines+8 && now.descriptors <= before.descriptors+4
	})
	testkit.Lacks(s.t, s.output.String(), "panic")
}

// mixedCalls checks that each answer is this client's own.
func mixedCalls(c *client, id, round int) error {
	file, content := fmt.Sprintf("notes/%d.txt", id), fmt.Sprintf("client %d, round %d", id, round)
	for _, call := range []struct {
		step
		want string
	}{
		{step{"fs_write", args{"path": file, "content": content}}, ""},
		{step{"server_command", args{"command": fmt.Sprintf("setblock %d %d 9 stone", id, round-50)}}, fmt.Sprintf(" at %d, %d, 9\n", id, round-50)},
		{step{"fs_read", args{"path": file}}, content},
		{step{"server_logs", args{"lines": 5}}, "INFO"},
		{step{"players_list", nil}, "Steward"},
		{step{"server_status", nil}, "running"},
		{step{"find_blocks", args{"blockType": "grass_block"}}, "-61"},
		{step{[]string{"look", "observe", "list_inventory", "get_position", "read_chat"}[(id+round)%5], nil}, ""},
	} {
		if text, err := c.try(call.tool, call.arguments); err != nil || !strings.Contains(text, call.want) {
			return fmt.Errorf("%s gave %.300q (%w), want %q", call.tool, text, err, call.want)
		}
	}
	return nil
}

func TestFaultTwoHundredClients(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("crowd", "preset: owner, callsPerMinute: 1000000"), flatWorld))
	s.as("owner").call("get_position", nil)
	before := s.vitals()
	var connected, finished sync.WaitGroup
	connected.Add(200)
	for id := range 200 {
		transport := s.transport(tokenOf("crowd"))
		finished.Go(func() {
			defer transport.HTTPClient.CloseIdleConnections()
			session, err := openSession(t, transport, id)
			connected.Done()
			if err == nil {
				defer session.Close()
			}
			connected.Wait()
			for round := 0; round < *clientRounds && err == nil; round++ {
				err = mixedCalls(session, id, round)
			}
			if err != nil {
				t.Errorf("client %d: %v", id, err)
			}
		})
	}
	finished.Wait()
	s.awaitRecovery(before)
	if audited := strings.Count(testkit.ReadFile(t, s.dir, ".mcsteward/audit.jsonl"), `"profile":"crowd"`); audited != 200*8**clientRounds {
		t.Errorf("%d calls were audited", audited)
	}
}

// openSession speaks the old era of MCP for an even number, and the new one for an odd. Any goroutine may call it.
func openSession(t testing.TB, transport sdk.Transport, number int) (*client, error) {
	revision := &sdk.ClientSessionOptions{ProtocolVersion: []string{"2025-11-25", ""}[number%2]}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, revision)
	return &client{t, session}, err
}

// rawClient writes HTTP by hand, so that it can stop anywhere.
type rawClient struct {
	t *testing.T
	net.Conn
	socket *net.TCPConn
	reader *bufio.Reader
}

func (s *steward) rawClient(t *testing.T) *rawClient {
	socket, err := net.Dial("tcp", strings.TrimPrefix(s.origin(), "https://"))
	testkit.Check(t, err)
	t.Cleanup(func() { socket.Close() })
	testkit.Check(t, socket.SetDeadline(time.Now().Add(2*testkit.Patience)))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testkit.ReadFile(t, s.caFile())))
	conn := tls.Client(socket, &tls.Config{RootCAs: roots, ServerName: "localhost"})
	return &rawClient{t, conn, socket.(*net.TCPConn), bufio.NewReader(conn)}
}

func rawRequest(target, headers, body string) string {
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\n%sContent-Length: %d\r\n\r\n%s", target, tokenOf("owner"), headers, len(body), body)
}

func rawCall(id int, name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, name, arguments)
}

// exchange reads while it writes, since a refusal may come before the request's end.
func (c *rawClient) exchange(request string) (header http.Header, answer string) {
	c.t.Helper()
	go func() { _, _ = io.WriteString(c, request) }()
	response, err := http.ReadResponse(c.reader, nil)
	testkit.Check(c.t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // The hang-up after a refusal may cut it short.
	return response.Header, response.Status + "\n" + string(body)
}

// initialize returns the header line of a new session.
func (c *rawClient) initialize() string {
	header, _ := c.exchange(rawRequest("POST /mcp", "", initializeRequest))
	return "Mcp-Session-Id: " + header.Get("Mcp-Session-Id") + "\r\n"
}

func (c *rawClient) send(text string) *rawClient {
	_, err := io.WriteString(c, text)
	testkit.Check(c.t, err)
	return c
}

// vanish resets the connection, with no goodbye from TLS or TCP.
func (c *rawClient) vanish() {
	testkit.Check(c.t, errors.Join(c.socket.SetLinger(0), c.socket.Close()))
}

func TestFaultBadClients(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatWorld))
	testkit.WriteFiles(t, s.dir, map[string]string{"long.txt": strings.Repeat("a line of a long file, of no interest\n", 5000)})
	owner := s.as("owner")
	owner.call("get_position", nil)
	first := s.rawClient(t)
	session, before := first.initialize(), s.vitals()
	for _, fault := range []struct {
		name string
		play func(*testing.T, *steward, *client, string)
	}{{"malformed and oversized", sendBadRequests}, {"many large", sendManyLargeRequests}, {"stalled", stallClients}, {"vanished", vanishInMidCall}} {
		t.Run(fault.name, func(t *testing.T) { fault.play(t, s, owner, session) })
		owner.call("server_command", args{"command": "list"}, "Steward")
		s.awaitRecovery(before)
	}
	if _, err := os.Stat(s.dir + "/half.txt"); err == nil {
		t.Error("a request that never ended was carried out")
	}
}

func sendBadRequests(t *testing.T, s *steward, _ *client, session string) {
	post := func(body string) string { return rawRequest("POST /mcp", session, body) }
	for name, c := range map[string]struct{ request, want string }{
		"no HTTP":           {"\x00\x01 hello\r\n\r\n", "400 "},
		"a huge header":     {rawRequest("POST /mcp", "X-Long: "+strings.Repeat("x", 100<<10)+"\r\n", "{}"), "431 "},
		"a huge body":       {post(rawCall(1, "fs_write", `{"path":"half.txt","content":"`+strings.Repeat("x", 9<<20)+`"}`)), "413 "},
		"no body":           {post(""), "400 "},
		"half a message":    {post(`{"jsonrpc":"2.0","id":`), "400 "},
		"another document":  {post(`[1, null]`), "400 "},
		"deep nesting":      {post(rawCall(2, "fs_read", strings.Repeat("[", 1<<20))), "400 "},
		"null parameters":   {post(`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":null}`), "params"},
		"an unknown method": {post(`{"jsonrpc":"2.0","id":4,"method":"explode"}`), "explode"},
		"a huge tool name":  {post(rawCall(5, strings.Repeat("x", 4<<20), "{}")), "unknown tool"},
		"listed arguments":  {post(rawCall(6, "fs_read", "[1]")), `"isError":true`},
		"broken text":       {post(rawCall(7, "fs_read", "{\"path\":\"\xff\\u0000\\ud800\"}")), `"isError":true`},
		"a huge number":     {post(rawCall(8, "move_to_position", `{"x":1e999,"z":0}`)), `"isError":true`},
		"a huge command":    {post(rawCall(9, "server_command", `{"command":"say `+strings.Repeat("x", 4<<20)+`"}`)), `"isError":true`},
		"a huge block name": {post(rawCall(10, "find_blocks", `{"blockType":"`+strings.Repeat("x", 4<<20)+`"}`)), `"isError":true`},
		"a huge player":     {post(rawCall(11, "player_get", `{"name":"`+strings.Repeat("x", 4<<20)+`"}`)), `"isError":true`},
		"a stale session":   {rawRequest("POST /mcp", "Mcp-Session-Id: gone\r\n", rawCall(1, "fs_list", "{}")), "404 "},
	} {
		if _, answer := s.rawClient(t).exchange(c.request); !strings.Contains(answer, c.want) || len(answer) > 2000 {
			t.Errorf("%s: %d bytes, %.300q; want %q", name, len(answer), answer, c.want)
		}
	}
}

func sendManyLargeRequests(t *testing.T, s *steward, _ *client, session string) {
	padding := strings.Repeat("x", 2<<20)
	var sending sync.WaitGroup
	for id := range 60 {
		c := s.rawClient(t)
		sending.Go(func() {
			_, err := io.WriteString(c, rawRequest("POST /mcp", session, rawCall(500+id, "fs_read", `{"path":"`+padding+`"}`)))
			if status, readErr := c.reader.ReadString('\n'); !strings.Contains(status, "200 OK") {
				t.Errorf("request %d got %q (%v)", id, status, errors.Join(err, readErr))
			}
		})
	}
	sending.Wait()
	peak := figureOf(t, testkit.ReadFile(t, fmt.Sprint("/proc/", s.cmd.Process.Pid, "/status")), "VmHWM:") / (1 << 10)
	if t.Logf("the peak was %.0f MiB", peak); peak > 250 {
		t.Error("large requests at once took too much memory")
	}
}

func stallClients(t *testing.T, s *steward, owner *client, session string) {
	before := s.vitals()
	write := rawRequest("POST /mcp", session, rawCall(1, "fs_write", `{"path":"half.txt","content":"never sent in full"}`))
	for range 20 {
		s.rawClient(t)
		s.rawClient(t).send(write[:40])
		s.rawClient(t).send(write[:len(write)-5])
	}
	// This one asks for more than the sockets' buffers hold, and reads none of it.
	deaf := s.rawClient(t)
	testkit.Check(t, deaf.socket.SetReadBuffer(4096))
	for id := range 300 {
		deaf.send(rawRequest("POST /mcp", session, rawCall(100+id, "fs_read", `{"path":"long.txt"}`)))
	}
	testkit.Check(t, mixedCalls(owner, 1, 1))
	if *awaitStalls {
		time.Sleep(30 * time.Second) // With the patience that follows, this passes the longest deadline.
		s.awaitRecovery(before)
	}
}

func vanishInMidCall(t *testing.T, s *steward, owner *client, session string) {
	// With a session, the job goes on and can be followed and stopped.
	old := s.rawClient(t).send(rawRequest("POST /mcp", session, rawCall(1, "run_code", `{"code":"log('old era'); for (;;) sleep(50)"}`)))
	owner.awaitText("script_status", nil, "old era")
	old.vanish()
	owner.call("script_status", nil, "running")
	owner.call("stop", nil)

	// Without one, hanging up is how a client cancels.
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	modern := s.rawClient(t).send(rawRequest("POST /mcp", "Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: run_code\r\n",
		rawCall(1, "run_code", `{"code":"log('new era'); for (;;) sleep(50)"},`+meta)))
	owner.awaitText("script_status", nil, "new era")
	modern.vanish()
	owner.awaitText("script_status", nil, "stopped")

	for id := range 30 {
		s.rawClient(t).send(rawRequest("GET /sse", "", "")).vanish()
		s.rawClient(t).send(rawRequest("GET /mcp", session, "")).vanish()
		s.rawClient(t).send(rawRequest("POST /mcp", session, rawCall(1000+id, "server_command", `{"command":"list"}`))).vanish()
	}
}
