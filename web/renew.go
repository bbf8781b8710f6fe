package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"math/big"
)

// While mcsteward is away, any account on the machine can take the loopback port, and an open page sends it
// the secret. So the secret of a plain session lasts only while the port is held. The browser earns the next
// by signing a challenge that did not exist until then, with a key that it cannot export.

// tenure is one unbroken hold of the loopback port.
type tenure struct {
	// challenge is told to anyone, and seed to nobody.
	challenge, seed string
}

func newTenure() tenure { return tenure{rand.Text(), rand.Text()} }

// beginTenure voids the secrets of the plain sessions.
func (s *sessions) beginTenure() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tenure = newTenure()
	for _, stored := range s.state.Sessions {
		if stored.Plain() {
			stored.Hash = ""
		}
	}
}

func (s *sessions) challenge() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tenure.challenge
}

// renew returns a secret for the session whose key has signed the challenge. All tabs of a browser get the same one.
func (s *sessions) renew(origin string, signature []byte) (secret string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	for _, stored := range s.state.Sessions {
		if stored.Plain() && stored.Origin == origin && hasSigned(stored.PublicKey, s.tenure.challenge, signature) {
			secret = hash(s.tenure.seed + stored.ID)
			stored.Hash = hash(secret)
			return secret, nil
		}
	}
	return "", errSignedOut
}

// hasSigned takes WebCrypto's forms for ECDSA with P-256: the key as an uncompressed point, and the signature as two numbers in a row.
func hasSigned(publicKey []byte, text string, signature []byte) bool {
	const numberBytes = 32
	key, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), publicKey)
	if err != nil || len(signature) != 2*numberBytes {
		return false
	}
	digest := sha256.Sum256([]byte(text))
	return ecdsa.Verify(key, digest[:], new(big.Int).SetBytes(signature[:numberBytes]), new(big.Int).SetBytes(signature[numberBytes:]))
}

func (p *Page) renew(r request) (any, error) {
	var given struct{ Signature []byte }
	if err := r.decode(&given); err != nil {
		return nil, err
	}
	if given.Signature == nil {
		return struct{ Challenge string }{p.sessions.challenge()}, nil
	}
	secret, err := p.sessions.renew(r.origin, given.Signature)
	return struct{ Secret string }{secret}, err
}
