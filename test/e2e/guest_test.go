package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// sessionMock stands in for Mojang's session server and keys, on loopback.
type sessionMock struct {
	*httptest.Server
	announced sync.Map // name and server hash
	asked     lockedBuffer
}

func newSessionMock(t *testing.T) *sessionMock {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	testkit.Check(t, err)
	public, _ := x509.MarshalPKIXPublicKey(&key.PublicKey)
	m, routes := new(sessionMock), http.NewServeMux()
	routes.HandleFunc("/publickeys", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"profilePropertyKeys":[{"publicKey":%[1]q}],"playerCertificateKeys":[{"publicKey":%[1]q}]}`, base64.StdEncoding.EncodeToString(public))
	})
	routes.HandleFunc("/session/minecraft/hasJoined", func(w http.ResponseWriter, r *http.Request) {
		name := r.FormValue("username")
		fmt.Fprintln(&m.asked, name)
		if _, genuine := m.announced.LoadAndDelete(name + " " + r.FormValue("serverId")); !genuine {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		fmt.Fprintf(w, `{"id":%q,"name":%q,"properties":[]}`, strings.ReplaceAll(accountID(name), "-", ""), name)
	})
	m.Server = httptest.NewServer(routes)
	t.Cleanup(m.Close)
	return m
}

// accountID is the UUID of the mock's account of that name.
func accountID(name string) string { return uuid.NewSHA1(uuid.Nil, []byte(name)).String() }

// accountList is ops.json or whitelist.json with those accounts.
func accountList(names ...string) string {
	var entries []string
	for _, name := range names {
		entries = append(entries, fmt.Sprintf(`{"uuid": %q, "name": %q, "level": 4}`, accountID(name), name))
	}
	return "[" + strings.Join(entries, ", ") + "]\n"
}

// vouchSettings turns vouching on, for serverFolder.
func (m *sessionMock) vouchSettings() string {
	return "bots: {vouch: true, viewDistance: 2, sessionServer: " + m.URL + "}\n"
}

// account makes a guest tell the mock of its login, as a person's client tells Mojang.
func (m *sessionMock) account(profile proto.Profile, serverHash string) (func(), error) {
	m.announced.Store(profile.Name+" "+serverHash, true)
	return nil, nil
}

// guest is a person in the game, who only talks and listens.
type guest struct {
	t *testing.T
	*join.Session
	heard lockedBuffer
}

// joinAsGuest joins the server in dir; options need only a Name.
func joinAsGuest(t *testing.T, dir string, options join.Options) (*guest, error) {
	settings, err := properties.LoadServer(dir)
	testkit.Check(t, err)
	options.Address, options.ViewDistance = net.JoinHostPort("127.0.0.1", settings.Word("server-port", "")), 2
	session, err := join.Dial(t.Context(), options)
	if err != nil {
		return nil, err
	}
	g, placed := &guest{t: t, Session: session}, make(chan struct{})
	t.Cleanup(func() { session.Conn.Close() })
	go g.listen(sync.OnceFunc(func() { close(placed) }))
	select {
	case <-placed:
	case <-time.After(testkit.Patience):
		t.Fatalf("%s was never placed in the world", options.Name)
	}
	return g, nil
}

func (g *guest) listen(placed func()) {
	for packet, err := g.Conn.Read(); err == nil; packet, err = g.Conn.Read() {
		replies, _ := g.Answer(packet) // A kick closes the connection too.
		switch packet := packet.(type) {
		case *proto.PlayerPosition:
			_ = g.Conn.Send(&proto.AcceptTeleportation{Teleport: packet.Teleport, Pos: packet.Pos}, &proto.PlayerLoaded{})
			placed()
		case *proto.SystemChat:
			fmt.Fprintln(&g.heard, packet.Content)
		case *proto.PlayerChat:
			fmt.Fprintf(&g.heard, "<%s> %s\n", packet.Name, packet.Message)
		}
		_ = g.Conn.Send(replies...) // The next read fails too.
	}
}

func (g *guest) awaitHearing(part string) string {
	g.t.Helper()
	testkit.Eventually(g.t, g.Profile.Name+" to hear "+part, func() bool { return strings.Contains(g.heard.String(), part) })
	return g.heard.String()
}

// gamePort returns the port in the folder's server.properties.
func gamePort(t testing.TB, dir string) int {
	t.Helper()
	settings, err := properties.LoadServer(dir)
	testkit.Check(t, err)
	port, err := settings.Port("server-port", 0)
	testkit.Check(t, err)
	return port
}
