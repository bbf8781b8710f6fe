package web

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const origin = "https://mc.example.org"

func signIn(t *testing.T, s *sessions) (secret string) {
	t.Helper()
	_, secret, err := s.begin(s.newKey(), origin, "A browser")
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
		_, _, err := s.begin(key, origin, "")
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
	if _, _, err := s.begin(key, origin, ""); err == nil || isValid(s, secret) {
		t.Error("something still signs in")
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
