package remote

import (
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"golang.org/x/crypto/ssh"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

const (
	// KeyFile is the key's name in the state folder. keyShownFile holds the id of the key that the owner has asked for.
	KeyFile      = "backup.key"
	keyShownFile = "backup.key.shown"
	maxKeyBytes  = 64 << 10
)

// A key that was printed or mailed may have been wrapped, or written down in groups.
var keyPattern = &lazy.Regexp{Pattern: `(?i)AGE-SECRET-KEY-1(?:\s*[0-9A-Z]){58}`}

// Key encrypts a remote's files. It is an age identity whose public half is kept secret as
// well, so that nobody without the key can make a file that it opens. It prints as its id.
type Key struct{ identity *age.X25519Identity }

// NewKey returns a random key.
func NewKey() (Key, error) {
	identity, err := age.GenerateX25519Identity()
	return Key{identity}, err
}

// ReadKey finds the key in a text, however that was saved.
func ReadKey(from io.Reader) (Key, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxKeyBytes))
	if err != nil {
		return Key{}, err
	}
	text, _ := textfile.Decode(data)
	var key Key
	for _, found := range keyPattern.FindAllString(text, -1) {
		identity, err := age.ParseX25519Identity(strings.ToUpper(strings.Join(strings.Fields(found), "")))
		if err != nil {
			return Key{}, errors.New("the key has a wrong or missing character")
		} else if key.identity != nil && key.Reveal() != identity.String() {
			return Key{}, errors.New("there are several keys; give one at a time")
		}
		key.identity = identity
	}
	if key.identity == nil {
		return Key{}, errors.New("there is no whole key, which is AGE-SECRET-KEY-1 and 58 more characters")
	}
	return key, nil
}

// LoadKey reads a key from a file.
func LoadKey(path string) (Key, error) {
	file, err := os.Open(path)
	if err != nil {
		return Key{}, err
	}
	defer file.Close()
	key, err := ReadKey(file)
	if err != nil {
		return Key{}, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

// EnsureKey returns the key in the state folder, and makes one if there is none. A damaged one is never replaced.
func EnsureKey(stateDir string) (key Key, made bool, err error) {
	path := filepath.Join(stateDir, KeyFile)
	if key, err = LoadKey(path); !errors.Is(err, fs.ErrNotExist) {
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			err = fmt.Errorf("%w; put your copy of the key there, or delete the file to start anew with another", err)
		}
		return key, false, err
	}
	// Two processes that both found no key must end up with the same one.
	lock := newLock(path)
	if err := lock.Lock(); err != nil {
		return Key{}, false, err
	}
	defer lock.Close()
	if key, err = LoadKey(path); !errors.Is(err, fs.ErrNotExist) {
		return key, false, err
	}
	if key, err = NewKey(); err == nil {
		err = key.Save(stateDir)
	}
	return key, err == nil, err
}

// Save makes this the key of the state folder.
func (k Key) Save(stateDir string) error {
	return atomicfile.Write(filepath.Join(stateDir, KeyFile), []byte(k.Reveal()+"\n"), 0o600)
}

// NoteShown records that the owner has a copy of the key.
func (k Key) NoteShown(stateDir string) error {
	return atomicfile.Write(filepath.Join(stateDir, keyShownFile), []byte(k.ID()), 0o600)
}

// WasShown reports whether NoteShown has been called for this key.
func (k Key) WasShown(stateDir string) bool {
	id, err := os.ReadFile(filepath.Join(stateDir, keyShownFile))
	return err == nil && string(id) == k.ID()
}

// Reveal returns the secret.
func (k Key) Reveal() string { return k.identity.String() }

// Format implements fmt.Formatter for every verb.
func (k Key) Format(out fmt.State, _ rune) { fmt.Fprint(out, "key ", k.ID()) }

// ID tells keys apart, and gives nothing of them away.
func (k Key) ID() string { return hex.EncodeToString(k.derive("key id")[:4]) }

func (k Key) derive(purpose string) []byte {
	derived, _ := hkdf.Key(sha256.New, []byte(k.Reveal()), nil, "mcsteward "+purpose, 32) // The length is valid.
	return derived
}

// sshSigner follows from the key, so that a new machine needs nothing else to log in.
func (k Key) sshSigner() ssh.Signer {
	signer, _ := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(k.derive("sftp login"))) // The type is supported.
	return signer
}

// AuthorizedKey returns the line for an SSH server's authorized_keys. It is no secret.
func (k Key) AuthorizedKey() string {
	return "restrict " + strings.TrimSpace(string(ssh.MarshalAuthorizedKey(k.sshSigner().PublicKey()))) + " mcsteward-backups"
}
