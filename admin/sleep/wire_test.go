package sleep

import (
	"bytes"
	"io"
	"net"
	"testing"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// scripted is a client that has said everything already.
type scripted struct {
	net.Conn
	from     io.Reader
	received bytes.Buffer
}

func (s *scripted) Read(p []byte) (int, error)  { return s.from.Read(p) }
func (s *scripted) Write(p []byte) (int, error) { return s.received.Write(p) }
func (s *scripted) RemoteAddr() net.Addr        { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }

func exchange(sent string, proxyHeader bool) (string, error) {
	client := &scripted{from: bytes.NewBufferString(sent)}
	err := standIn{status: []byte(`{"status":1}`), proxyHeader: proxyHeader, answerLogin: func(login players.Login) text {
		return text{Text: login.Name + " " + login.UUID.String()[:8] + " " + login.From.String()}
	}}.answer(client)
	return client.received.String(), err
}

const (
	handshake = "\x08\x00\x81\x06\x01h\x63\xdd"
	oldLogin  = handshake + "\x02" + "\x06\x00\x04Alex"
	login     = handshake + "\x02" + "\x16\x00\x04Alex0123456789abcdef"
	ping      = handshake + "\x01" + "\x01\x00" + "\x09\x0112345678"
)

func TestClientsOfAnyReleaseAreAnswered(t *testing.T) {
	for _, c := range []struct{ header, sent, want string }{
		{"", login, "Alex 30313233 127.0.0.1"},
		{"", oldLogin, "Alex 00000000"},
		{"", ping, "\x0e\x00\x0c" + `{"status":1}` + "\x09\x0112345678"},
		{"PROXY TCP4 192.0.2.7 127.0.0.1 1 2\r\n", login, "192.0.2.7"},
	} {
		received, err := exchange(c.header+c.sent, c.header != "")
		testkit.Check(t, err)
		testkit.Contains(t, received, c.want)
	}
}

func TestWhatIsNoLoginGetsNoAnswer(t *testing.T) {
	for _, sent := range []string{"", "GET / HTTP/1.1\r\n\r\n", "\xfe\x01", "\xff\xff\xff\xff\x07", login[:20], handshake + "\x02\x06\x00\x04a\nb "} {
		if received, err := exchange(sent, false); err == nil || received != "" {
			t.Errorf("%q was answered with %q", sent, received)
		}
	}
}

func FuzzStandIn(f *testing.F) {
	f.Add(login, false)
	f.Add(ping, false)
	f.Add("PROXY UNKNOWN\r\n"+login, true)
	f.Fuzz(func(t *testing.T, sent string, proxyHeader bool) {
		if received, _ := exchange(sent, proxyHeader); len(received) > len(sent)+200 {
			t.Errorf("%d bytes were answered with %d", len(sent), len(received))
		}
	})
}
