package sleep

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/pires/go-proxyproto"
	"golang.org/x/net/netutil"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	maxClients    = 256
	clientTimeout = 5 * time.Second
	// maxIconBytes keeps the status within the 32,767 characters that a client reads.
	maxIconBytes = 20 << 10
)

// standIn answers on the game's port while the server sleeps.
type standIn struct {
	// status is the entry for the server list, or nil if the server hides it.
	status []byte
	// proxyHeader says that each connection begins with HAProxy's PROXY header.
	proxyHeader bool
	// answerLogin returns what a client that logs in is told.
	answerLogin func(players.Login) text
}

// text is a chat component: our own words, or the key of the game's.
type text struct {
	Text      string `json:"text,omitempty"`
	Translate string `json:"translate,omitempty"`
}

// statusDocument words the server's last status for a time when it sleeps.
func statusDocument(dir *folder.Folder, last join.Status) []byte {
	settings, _ := properties.LoadServer(dir.Dir()) // The defaults will do for a list entry.
	if shown, _ := settings.Bool("enable-status", true); !shown {
		return nil
	}
	var document struct {
		Version struct {
			Name     string `json:"name"`
			Protocol int    `json:"protocol"`
		} `json:"version"`
		Players struct {
			Max    int `json:"max"`
			Online int `json:"online"`
		} `json:"players"`
		Description text   `json:"description"`
		Favicon     string `json:"favicon,omitempty"`
	}
	document.Version.Name, document.Version.Protocol, document.Players.Max = last.Version, last.Protocol, last.MaxPlayers
	title, _, _ := strings.Cut(cmp.Or(last.Description, settings.String("motd", "A Minecraft Server")), "\n")
	document.Description.Text = title + "\n§7Asleep. Join to wake it."
	if icon, err := dir.ReadFile("server-icon.png", maxIconBytes); err == nil {
		document.Favicon = "data:image/png;base64," + base64.StdEncoding.EncodeToString(icon)
	}
	encoded, _ := json.Marshal(document) // It holds only strings and numbers.
	return encoded
}

// serve answers clients until the listener is closed.
func (s standIn) serve(listener net.Listener) {
	listener = netutil.LimitListener(listener, maxClients)
	for {
		socket, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // It is out of descriptors for now.
			continue
		}
		safe.Go("answering for the sleeping server", func() {
			defer socket.Close()
			_ = socket.SetDeadline(time.Now().Add(clientTimeout))
			_ = s.answer(socket) // Scanners and broken clients are not worth a line.
		})
	}
}

func (s standIn) answer(socket net.Conn) error {
	reader, from := bufio.NewReader(socket), socket.RemoteAddr()
	if s.proxyHeader {
		header, err := proxyproto.Read(reader)
		if err != nil {
			return err
		}
		if header.SourceAddr != nil {
			from = header.SourceAddr
		}
	}
	intent, err := readIntent(reader)
	if err != nil {
		return err
	}
	if intent == intentStatus {
		return s.answerStatus(socket, reader)
	}
	who, err := readHello(reader)
	if err != nil {
		return err
	}
	address, _ := netip.ParseAddrPort(from.String()) // An unknown address is on no list.
	reason, err := json.Marshal(s.answerLogin(players.Login{Identity: who, From: address.Addr()}))
	if err != nil {
		return err
	}
	return writeJSON(socket, reason)
}

func (s standIn) answerStatus(socket net.Conn, reader *bufio.Reader) error {
	if _, err := readPacket(reader, firstPacket); err != nil || s.status == nil {
		return err
	}
	if err := writeJSON(socket, s.status); err != nil {
		return err
	}
	ping, err := readPacket(reader, pingPacket)
	if err != nil {
		return err
	}
	return writePacket(socket, pingPacket, ping)
}
