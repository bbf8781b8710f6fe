package join

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"errors"
	"fmt"
	"math/big"

	"github.com/Tnze/go-mc/offline"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// OfflineProfile returns the profile that an offline-mode server gives name.
// Bots have it on every server, so their belongings survive a change of mode.
// No account's UUID can equal it.
func OfflineProfile(name string) proto.Profile {
	return proto.Profile{UUID: offline.NameToUUID(name), Name: name}
}

func (s *Session) logIn() error {
	a, profile := s.attempt, OfflineProfile(s.attempt.Name)
	intention := a.intention(s.Release().Protocol, a.intent)
	intention.Host += a.Forwarding.bungeeSuffix(profile)
	err := s.Conn.Send(intention, &proto.Hello{Name: profile.Name, UUID: profile.UUID})
	var withdraw func()
	defer func() {
		if withdraw != nil {
			withdraw()
		}
	}()
	announce := func(serverHash string) (err error) {
		if a.Vouch != nil {
			withdraw, err = a.Vouch(profile, serverHash)
		}
		return err
	}
	for err == nil {
		var packet proto.Packet
		if packet, err = s.Conn.Read(); err != nil {
			break
		}
		switch packet := packet.(type) {
		case *proto.EncryptionRequest:
			err = s.encrypt(packet, announce)
		case *proto.CustomQuery:
			err = s.Conn.Send(&proto.CustomQueryAnswer{ID: packet.ID, Data: a.Forwarding.answer(packet.Channel, profile)})
		case *proto.LoginFinished:
			s.Profile = packet.Profile
			return s.Conn.Write(&proto.LoginAcknowledged{})
		default:
			err = s.reply(packet)
		}
	}
	return err
}

// encrypt calls announce before the server can learn the login's hash.
func (s *Session) encrypt(request *proto.EncryptionRequest, announce func(serverHash string) error) error {
	if s.Encrypted {
		return errors.New("the server asked for encryption twice")
	}
	parsed, _ := x509.ParsePKIXPublicKey(request.PublicKey) // On an error it is nil.
	key, ok := parsed.(*rsa.PublicKey)
	if !ok || key.N.BitLen() > 8192 {
		return errors.New("the server's key is not a usable RSA key")
	}
	secret := make([]byte, 16)
	rand.Read(secret)
	sealedSecret, secretErr := seal(key, secret)
	sealedChallenge, challengeErr := seal(key, request.Challenge)
	if err := errors.Join(secretErr, challengeErr); err != nil {
		return fmt.Errorf("cannot encrypt with the server's key: %w", err)
	}
	if request.Authenticate {
		if err := announce(ServerHash(request.ServerID, secret, request.PublicKey)); err != nil {
			return err
		}
	}
	if err := s.Conn.Write(&proto.Key{Secret: sealedSecret, Challenge: sealedChallenge}); err != nil {
		return err
	}
	s.Encrypted = true
	return s.Conn.Encrypt(secret)
}

func seal(key *rsa.PublicKey, message []byte) ([]byte, error) {
	return rsa.EncryptPKCS1v15(rand.Reader, key, message) //nolint:staticcheck // The game's protocol uses this padding.
}

// ServerHash returns the name by which client and server refer to one login
// before a session server: a SHA-1 sum, printed as a signed number.
func ServerHash(serverID string, secret, publicKey []byte) string {
	sum := sha1.Sum(append(append([]byte(serverID), secret...), publicKey...))
	number := new(big.Int).SetBytes(sum[:])
	if sum[0] >= 0x80 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), 8*sha1.Size))
	}
	return number.Text(16)
}
