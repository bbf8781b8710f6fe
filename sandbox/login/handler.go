// Package login takes a connection from its handshake to the start of play:
// status, login and configuration, each as strict about order as a real server.
package login

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/authlib"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/link"
	"github.com/mcsteward/mcsteward/sandbox/registry"
	"github.com/mcsteward/mcsteward/sandbox/serverlog"
	"github.com/mcsteward/mcsteward/sandbox/settings"
)

// phaseTimeout bounds login, and configuration.
const phaseTimeout = 30 * time.Second

// Host is the game that clients log in to. Its methods are called concurrently.
type Host interface {
	// Online returns the players in the game.
	Online() []proto.Profile
	// Admit returns a lang.Message to refuse a player.
	Admit(proto.Profile) error
}

// Config is what a Handler needs.
type Config struct {
	Host     Host
	Data     *gamedata.Release
	Version  string
	Settings settings.Settings
	Sessions authlib.Service
	Log      *serverlog.Log
	// SecureChat says that unsigned chat will be refused.
	SecureChat bool
	// CodeOfConduct is the text to accept, if any.
	CodeOfConduct string
}

// Handler is safe for concurrent use.
type Handler struct {
	Config
	registries func() ([]proto.Packet, error)
	key        func() (*rsa.PrivateKey, error)
}

// New returns a Handler. Its registries and key are made when they are first needed.
func New(config Config) *Handler {
	return &Handler{
		Config:     config,
		registries: sync.OnceValues(func() ([]proto.Packet, error) { return registry.Packets(config.Data) }),
		key:        sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 1024) }),
	}
}

// Enter reads the handshake, and answers a status request or logs the client in.
// It reports whether configuration is next.
func (h *Handler) Enter(ctx context.Context, l *link.Link) (loggedIn bool, err error) {
	_ = l.Conn.Socket().SetDeadline(time.Now().Add(phaseTimeout))
	intention, err := expect[*proto.Intention](l)
	switch {
	case err != nil:
		return false, err
	case intention.Intent == proto.IntentStatus:
		return false, h.status(l)
	case intention.Intent == proto.IntentTransfer && !h.Settings.AcceptsTransfers:
		return false, lang.New("multiplayer.disconnect.transfers_disabled", "This server does not accept transfers")
	case intention.Protocol != h.Data.Protocol:
		return false, lang.New("multiplayer.disconnect.incompatible", "Incompatible client! Please use %s", h.Version)
	}
	return true, h.login(ctx, l)
}

func expect[P proto.Packet](l *link.Link) (wanted P, err error) {
	packet, err := l.Conn.Read()
	if err != nil {
		return wanted, err
	}
	wanted, ok := packet.(P)
	if !ok {
		return wanted, fmt.Errorf("expected %T, but got %T", wanted, packet)
	}
	return wanted, nil
}

func (h *Handler) status(l *link.Link) error {
	packet, err := l.Conn.Read()
	if _, asked := packet.(*proto.StatusRequest); asked {
		if err := l.Conn.Send(&proto.StatusResponse{JSON: h.statusDocument()}); err != nil {
			return err
		}
		packet, err = l.Conn.Read()
	}
	if ping, pinged := packet.(*proto.PingRequest); pinged {
		return l.Conn.Send(&proto.PongResponse{Time: ping.Time})
	}
	return err
}

func (h *Handler) statusDocument() string {
	const sampleSize = 12
	type player struct {
		ID   string `json:"id"`
		Name string `json:"name"`
	}
	var status struct {
		Version struct {
			Name     string `json:"name"`
			Protocol int    `json:"protocol"`
		} `json:"version"`
		Players struct {
			Max    int      `json:"max"`
			Online int      `json:"online"`
			Sample []player `json:"sample,omitempty"`
		} `json:"players"`
		Description        string `json:"description"`
		EnforcesSecureChat bool   `json:"enforcesSecureChat,omitempty"`
	}
	online := h.Host.Online()
	status.Version.Name, status.Version.Protocol = h.Version, h.Data.Protocol
	status.Players.Max, status.Players.Online = h.Settings.MaxPlayers, len(online)
	status.Description, status.EnforcesSecureChat = h.Settings.MOTD, h.SecureChat
	for _, profile := range online[:min(len(online), sampleSize)] {
		status.Players.Sample = append(status.Players.Sample, player{profile.UUID.String(), profile.Name})
	}
	document, _ := json.Marshal(status) // Strings and numbers always encode.
	return string(document)
}
