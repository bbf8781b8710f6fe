package web

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const origin = "https://mc.example.org"

func signIn(t *testing.T, s *sessions) (secret string) {
	t.Helper()
	_, secret, err := s.begin(s.newKey(), origin, "A browser", nil)
	testkit.Check(t, err)
	return secret
}

func isValid(s *sessions, secret string) bool {
	_, alive := s.find(secret, origin)
	return alive != nil
}

func TestLinksAndIdleSessionsLapse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "web.json")
		s := openSessions(t.Context(), path)
		key, used, idle := s.newKey(), signIn(t, s), signIn(t, s)
		time.Sleep(LinkLifetime + time.Second)
		_, _, err := s.begin(key, origin, "", nil)
		testkit.Fails(t, err, "too old")

		time.Sleep(idleLifetime - time.Hour)
		isValid(s, used)
		time.Sleep(2 * time.Hour)
		if s = openSessions(t.Context(), path); !isValid(s, used) || isValid(s, idle) || isValid(s, "") {
			t.Errorf("the sessions are %v", s.list())
		}
	})
}

func TestRevokingAllSpendsTheLinksToo(t *testing.T) {
	s := openSessions(t.Context(), filepath.Join(t.TempDir(), "web.json"))
	key, secret := s.newKey(), signIn(t, s)
	_, err := s.revoke(AllSessions)
	testkit.Check(t, err)
	if _, _, err := s.begin(key, origin, "", nil); err == nil || isValid(s, secret) {
		t.Error("something still signs in")
	}
}

func TestAPlainSecretIsWorthlessOnceThePortWasLetGo(t *testing.T) {
	const plain = "http://127.0.0.1:1"
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.Check(t, err)
	public, err := key.PublicKey.Bytes()
	testkit.Check(t, err)
	sign := func(text string) []byte {
		digest := sha256.Sum256([]byte(text))
		r, s, err := ecdsa.Sign(rand.Reader, key, digest[:])
		testkit.Check(t, err)
		return append(r.FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)
	}
	s := openSessions(t.Context(), filepath.Join(t.TempDir(), "web.json"))
	session, former, err := s.begin(s.newKey(), plain, "", public)
	testkit.Check(t, err)
	secure := signIn(t, s)
	for range 2 {
		early := sign(s.challenge())
		s.beginTenure()
		for _, signature := range [][]byte{early, {}, make([]byte, 64)} {
			_, err = s.renew(plain, signature)
			testkit.Fails(t, err, "not signed in")
		}
		renewed, err := s.renew(plain, sign(s.challenge()))
		testkit.Check(t, err)
		for secret, want := range map[string]bool{former: false, "": false, renewed: true} {
			if _, alive := s.find(secret, plain); alive != nil != want || renewed == former {
				t.Errorf("the secret %q should be valid: %t", secret, want)
			}
		}
		former = renewed
	}
	_, err = s.revoke(session.ID)
	testkit.Check(t, err)
	if _, err := s.renew(plain, sign(s.challenge())); err == nil || !isValid(s, secure) {
		t.Error("a revoked session was renewed, or that of HTTPS has ended")
	}
}

func TestToolsCannotReadALinkThatWasSavedInAFile(t *testing.T) {
	p := Page{sessions: openSessions(t.Context(), filepath.Join(t.TempDir(), "web.json"))}
	for range 1500 {
		link := p.NewLink()
		text := "To watch:\n\nhttp://127.0.0.1:1/" + link + "\n"
		for _, syntax := range []mask.Syntax{mask.Plain, mask.Log} {
			if spans := (mask.Finder{Syntax: syntax}).Find(text); len(spans) != 1 || "#key="+spans[0].In(text) != link {
				t.Fatalf("in %q the secrets are %v", text, spans)
			}
		}
		clear(p.sessions.links)
	}
}

func TestADamagedFileSignsNobodyIn(t *testing.T) {
	for _, text := range []string{"", "{", `{"sessions": [null, {}]}`, `{"port": -1}`} {
		path := filepath.Join(t.TempDir(), "web.json")
		testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
		if s := openSessions(t.Context(), path); len(s.list()) > 0 || !isValid(s, signIn(t, s)) {
			t.Errorf("after %q the sessions are %v", text, s.list())
		}
	}
}
