package login

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/authlib"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/link"
)

const authenticatorThread = "User Authenticator #1"

func (h *Handler) login(ctx context.Context, l *link.Link) error {
	hello, err := expect[*proto.Hello](l)
	if err != nil {
		return err
	}
	if hello.Name == "" || len(hello.Name) > 16 || strings.ContainsFunc(hello.Name, func(r rune) bool { return r <= ' ' || r >= 0x7F }) {
		return errors.New("invalid characters in username")
	}
	l.Profile = join.OfflineProfile(hello.Name)
	if h.Settings.OnlineMode || h.Settings.LAN {
		if err := h.authenticate(ctx, l); err != nil {
			return err
		}
	}
	if err := h.Host.Admit(l.Profile); err != nil {
		return err
	}
	if threshold := h.Settings.CompressionThreshold; threshold >= 0 {
		l.Send(&proto.LoginCompression{Threshold: threshold})
	}
	if err := l.Conn.Send(&proto.LoginFinished{Profile: l.Profile, Session: uuid.New()}); err != nil {
		return err
	}
	_, err = expect[*proto.LoginAcknowledged](l)
	return err
}

func (h *Handler) authenticate(ctx context.Context, l *link.Link) error {
	serverID, err := h.encrypt(l)
	if err != nil {
		return err
	}
	verified, err := h.Sessions.HasJoined(ctx, l.Profile.Name, serverID)
	switch {
	case err == nil:
		l.Profile.UUID = verified.ID
		h.Log.Print(authenticatorThread, "INFO", fmt.Sprintf("UUID of player %s is %s", verified.Name, verified.ID))
	case h.Settings.LAN:
		h.Log.Print(authenticatorThread, "WARN", "Failed to verify username but will let them in anyway!")
	case errors.Is(err, authlib.ErrUnverified):
		h.Log.Print(authenticatorThread, "ERROR", fmt.Sprintf("Username '%s' tried to join with an invalid session", l.Profile.Name))
		return lang.New("multiplayer.disconnect.unverified_username", "Failed to verify username!")
	default:
		h.Log.Print(authenticatorThread, "ERROR", "Couldn't verify username because servers are unavailable")
		return lang.New("multiplayer.disconnect.authservers_down", "Authentication servers are down. Please try again later. Sorry!")
	}
	return nil
}

// encrypt agrees on a secret, and returns the hash that identifies this login.
func (h *Handler) encrypt(l *link.Link) (serverID string, err error) {
	key, err := h.key()
	if err != nil {
		return "", err
	}
	public, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	if err != nil {
		return "", err
	}
	challenge := []byte(rand.Text()[:4])
	if err := l.Conn.Send(&proto.EncryptionRequest{PublicKey: public, Challenge: challenge, Authenticate: true}); err != nil {
		return "", err
	}
	answer, err := expect[*proto.Key](l)
	if err != nil {
		return "", err
	}
	echo, echoErr := key.Decrypt(nil, answer.Challenge, nil)
	secret, secretErr := key.Decrypt(nil, answer.Secret, nil)
	if echoErr != nil || secretErr != nil || !bytes.Equal(echo, challenge) {
		return "", fmt.Errorf("protocol error: %w", rsa.ErrDecryption)
	}
	return join.ServerHash("", secret, public), l.Conn.Encrypt(secret)
}
