package oauth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const storeFormat = 1

// store is the file of grants. Client ids and tokens are not in it: each
// carries its own fields under a signature, so registering writes nothing.
type store struct {
	path   string
	Format int              `json:"format"`
	Key    []byte           `json:"key"`
	Grants map[string]grant `json:"grants"`
}

type grant struct {
	ClientID string `json:"clientId"`
	// Fingerprint identifies the token that the owner pasted.
	Fingerprint string `json:"fingerprint"`
	// Generation counts the refreshes. Only the newest refresh token works.
	Generation int64     `json:"generation"`
	Refreshed  time.Time `json:"refreshed"`
}

func openStore(path string) (*store, error) {
	s := &store{path: path, Format: storeFormat, Key: make([]byte, 32), Grants: map[string]grant{}}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		rand.Read(s.Key)
		return s, s.write()
	}
	if s.Key = nil; err == nil {
		err = json.Unmarshal(data, s)
	}
	if err == nil {
		_, err = json.Marshal(s) // Some times can be read and not written, and one would make every sign-in fail.
	}
	if err == nil && (s.Format != storeFormat || len(s.Key) != 32 || s.Grants == nil) {
		err = errors.New("its format is not one that this release reads")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s; delete it to make OAuth clients sign in again: %w", path, err)
	}
	return s, nil
}

func (s *store) write() error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path, data, 0o600)
}

// put records a grant. If the disk refuses, nothing changes, so the client's present token still works.
func (s *store) put(id string, g grant) error {
	former := maps.Clone(s.Grants)
	s.Grants[id] = g
	err := s.write()
	if err != nil {
		s.Grants = former
	}
	return err
}

// purpose keeps a value signed for one use from serving another.
type purpose string

const (
	forClient  purpose = "client"
	forAccess  purpose = "access"
	forRefresh purpose = "refresh"
)

// sign returns fields with a signature. No field holds a line end.
func (s *store) sign(use purpose, fields ...string) string {
	body := base64.RawURLEncoding.EncodeToString([]byte(strings.Join(fields, "\n")))
	mac := hmac.New(sha256.New, s.Key)
	mac.Write([]byte(string(use) + ":" + body))
	return body + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// verify returns the fields in signed, or nil if we did not sign it for that use.
func (s *store) verify(use purpose, signed string) []string {
	body, _, _ := strings.Cut(signed, ".")
	text, err := base64.RawURLEncoding.DecodeString(body)
	fields := strings.Split(string(text), "\n")
	if err != nil || !hmac.Equal([]byte(s.sign(use, fields...)), []byte(signed)) {
		return nil
	}
	return fields
}
