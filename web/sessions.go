package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// LinkLifetime is how long a link can sign a browser in.
	LinkLifetime = 5 * time.Minute
	// idleLifetime ends a session that is not used.
	idleLifetime = 30 * 24 * time.Hour
	// saveUseEvery keeps an open page from writing to the disk each second.
	saveUseEvery = time.Hour
	// maxSessions is more browsers than an owner has. Beyond it, the longest unused is signed out.
	maxSessions = 50
)

// Session is a browser that is signed in.
type Session struct {
	// ID names it to the owner, and signs nobody in.
	ID string `json:"id"`
	// Browser is its own claim, such as "Firefox on Android".
	Browser string `json:"browser"`
	// Origin is the only one under which the session is valid.
	Origin   string    `json:"origin"`
	Created  time.Time `json:"created"`
	LastUsed time.Time `json:"lastUsed"`
}

// Plain reports whether the session is one of plain HTTP, and so of loopback.
func (s Session) Plain() bool { return strings.HasPrefix(s.Origin, "http:") }

type storedSession struct {
	Session
	// Hash is the SHA-256 of the secret, which only the browser has.
	Hash string `json:"hash"`
	// PublicKey lets a plain session renew its secret.
	PublicKey []byte `json:"publicKey,omitempty"`

	alive context.Context
	end   context.CancelCauseFunc
}

// state is the format of web.json.
type state struct {
	Port     uint16           `json:"port"`
	Sessions []*storedSession `json:"sessions"`
}

// sessions keeps the sessions, and the links that can begin one. It is safe for concurrent use.
type sessions struct {
	ctx  context.Context
	path string

	mu    sync.Mutex
	state state
	saved time.Time
	// links holds the end of each unused link, by the hash of its key. None outlives the process.
	links  map[string]time.Time
	tenure tenure
}

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// now has no monotonic reading, so that time which the host spends asleep counts.
func now() time.Time { return time.Now().Round(0) }

func openSessions(ctx context.Context, path string) *sessions {
	s := &sessions{ctx: ctx, path: path, links: map[string]time.Time{}, tenure: newTenure()}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &s.state)
	}
	if err == nil {
		_, err = json.Marshal(s.state) // Some times can be read and not written, and one would make every save fail.
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the page's sessions cannot be read, so every browser must sign in again", "file", path, "error", err)
		s.state = state{}
	}
	s.state.Sessions = slices.DeleteFunc(s.state.Sessions, func(stored *storedSession) bool { return stored == nil })
	for _, stored := range s.state.Sessions {
		stored.alive, stored.end = context.WithCancelCause(ctx)
	}
	return s
}

// save needs s.mu.
func (s *sessions) save() error {
	data, err := json.MarshalIndent(s.state, "", "  ")
	if err != nil {
		return err
	}
	s.saved = now()
	return atomicfile.Write(s.path, data, 0o600)
}

// trySave is for changes that may be lost. On a full disk the owner needs the page most.
func (s *sessions) trySave() {
	if err := s.save(); err != nil {
		slog.Warn("the page's sessions will not survive a restart", "error", err)
	}
}

// remove ends the sessions that match, and returns them. It needs s.mu.
func (s *sessions) remove(matches func(Session) bool) (ended []Session) {
	s.state.Sessions = slices.DeleteFunc(s.state.Sessions, func(stored *storedSession) bool {
		if !matches(stored.Session) {
			return false
		}
		stored.end(errSignedOut)
		ended = append(ended, stored.Session)
		return true
	})
	return ended
}

// expire needs s.mu.
func (s *sessions) expire() {
	s.remove(func(session Session) bool { return now().Sub(session.LastUsed) > idleLifetime })
	maps.DeleteFunc(s.links, func(_ string, end time.Time) bool { return now().After(end) })
}

func (s *sessions) port() uint16 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Port
}

// movePort records the loopback port. If it is a new one, another program has the old and can serve its sessions' origin, so they end.
func (s *sessions) movePort(port uint16) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state.Port != port {
		s.state.Port = port
		s.remove(Session.Plain)
		s.trySave()
	}
}

func (s *sessions) newKey() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	// The console's output may be saved where tools read. Masking knows a key by its mix of letters and digits, which chance may omit.
	key := "K1" + rand.Text()
	s.links[hash(key)] = now().Add(LinkLifetime)
	return key
}

var errBadLink = errors.New("this link has been used, or is too old")

// begin spends a link's key.
func (s *sessions) begin(key, origin, browser string, publicKey []byte) (session Session, secret string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	if _, valid := s.links[hash(key)]; !valid {
		return session, "", errBadLink
	}
	delete(s.links, hash(key))
	if len(s.state.Sessions) >= maxSessions {
		idlest := slices.MinFunc(s.state.Sessions, func(a, b *storedSession) int { return a.LastUsed.Compare(b.LastUsed) })
		s.remove(func(other Session) bool { return other.ID == idlest.ID })
	}
	secret = rand.Text() + rand.Text()
	session = Session{ID: strings.ToLower(rand.Text()[:8]), Browser: browser, Origin: origin, Created: now(), LastUsed: now()}
	stored := &storedSession{Session: session, Hash: hash(secret), PublicKey: publicKey}
	stored.alive, stored.end = context.WithCancelCause(s.ctx)
	s.state.Sessions = append(s.state.Sessions, stored)
	s.trySave()
	return session, secret, nil
}

// find returns the session that has the secret, and a context that ends with it. That is nil if there is none.
func (s *sessions) find(secret, origin string) (Session, context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	wanted := hash(secret)
	for _, stored := range s.state.Sessions {
		if stored.Hash == wanted && stored.Origin == origin {
			if stored.LastUsed = now(); now().Sub(s.saved) > saveUseEvery {
				s.trySave()
			}
			return stored.Session, stored.alive
		}
	}
	return Session{}, nil
}

func (s *sessions) list() []Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expire()
	list := make([]Session, len(s.state.Sessions))
	for i, stored := range s.state.Sessions {
		list[i] = stored.Session
	}
	return list
}

// AllSessions, in place of an id, stands for every session and every unused link.
const AllSessions = "all"

func (s *sessions) revoke(id string) ([]Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ended := s.remove(func(session Session) bool { return id == AllSessions || session.ID == id })
	if id == AllSessions {
		clear(s.links)
	} else if len(ended) == 0 {
		return nil, fmt.Errorf("no browser is signed in as %.40q", id)
	}
	// Without the file all must sign in again after a restart, which is better than one coming back.
	if err := s.save(); err != nil && os.Remove(s.path) != nil {
		return ended, fmt.Errorf("it is signed out only until mcsteward restarts, since that cannot be recorded: %w", err)
	}
	return ended, nil
}
