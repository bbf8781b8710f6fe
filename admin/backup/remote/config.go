// Package remote keeps an encrypted copy of a backup store on another machine, and reads it back.
//
// Each file of the store becomes one age file of the same name. The remote is only ever
// changed by Sync, which removes nothing there that the local store did not itself prune.
// docs/remote-backups.md gives the layout and the rules.
package remote

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/minio/minio-go/v7/pkg/s3utils"
	"golang.org/x/crypto/ssh"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

const urlForms = "write s3://bucket/prefix or sftp://user@host/path"

var fingerprintPattern = &lazy.Regexp{Pattern: `SHA256:[A-Za-z0-9+/]{43}`}

// Secret is a credential. It prints and marshals as stars, so that a Config may be shown anywhere.
type Secret string

// Format implements fmt.Formatter for every verb.
func (s Secret) Format(out fmt.State, _ rune) { fmt.Fprint(out, s.stars()) }

// MarshalText hides the secret from JSON, YAML and the log.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.stars()), nil }

func (s Secret) stars() string { return strings.Repeat("***", min(len(s), 1)) }

// Config is backups.remote in config.yml. The zero value is no remote.
type Config struct {
	URL string `yaml:"url"`
	// UploadKiBPerSecond leaves room on the line for the players. Zero is no limit.
	UploadKiBPerSecond int `yaml:"uploadKiBPerSecond"`

	// These are for S3. Each that is empty comes from the usual AWS variable.
	Endpoint  string `yaml:"endpoint"`
	Region    string `yaml:"region"`
	AccessKey Secret `yaml:"accessKey"`
	SecretKey Secret `yaml:"secretKey"`

	// These are for SFTP. Without HostKey, ~/.ssh/known_hosts must list the server.
	HostKey      string `yaml:"hostKey"`
	IdentityFile string `yaml:"identityFile"`
	Password     Secret `yaml:"password"`
}

// IsSet reports whether there is a remote.
func (c Config) IsSet() bool { return c.URL != "" }

// IsS3 reports whether the remote is a bucket.
func (c Config) IsS3() bool {
	at, _ := parseURL(c.URL) // Then it is none.
	return at.isS3
}

// Fingerprint returns a valid HostKey in its short form.
func (c Config) Fingerprint() string {
	fingerprint, _ := parseHostKey(c.HostKey) // Validate gives the error.
	return fingerprint
}

// Validate reports the first setting that makes no sense. It quotes none, since a credential may have been typed there.
func (c Config) Validate() error {
	if c == (Config{}) {
		return nil
	}
	at, err := parseURL(c.URL)
	switch {
	case err != nil:
		return err
	case c.UploadKiBPerSecond != 0 && (c.UploadKiBPerSecond < 16 || c.UploadKiBPerSecond > 1<<20):
		return errors.New("uploadKiBPerSecond must be between 16 and 1048576, or 0 for no limit")
	case at.isS3 && (c.HostKey != "" || c.IdentityFile != "" || c.Password != ""):
		return errors.New("hostKey, identityFile and password are for sftp; an s3 url takes accessKey and secretKey")
	case !at.isS3 && (c.Endpoint != "" || c.Region != "" || c.AccessKey != "" || c.SecretKey != ""):
		return errors.New("endpoint, region, accessKey and secretKey are for s3, and the url is an sftp one")
	case (c.AccessKey == "") != (c.SecretKey == ""):
		return errors.New("accessKey and secretKey go together")
	}
	if _, err = parseEndpoint(c.Endpoint); err == nil {
		_, err = parseHostKey(c.HostKey)
	}
	return err
}

// A location is a parsed url.
type location struct {
	isS3 bool
	// host is the bucket, or host:port.
	user, host, path string
}

func parseURL(text string) (location, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	switch {
	case text == "":
		return location{}, errors.New("url is missing; " + urlForms)
	case err == nil && (u.Scheme == "http" || u.Scheme == "https"):
		return location{}, errors.New("url names the bucket, as s3://bucket/prefix; the provider's https address goes under endpoint")
	case err != nil || u.Scheme != "s3" && u.Scheme != "sftp" || u.Hostname() == "":
		return location{}, errors.New("url is not understood; " + urlForms + " (me@nas:backups is sftp://me@nas/~/backups)")
	case strings.ContainsAny(text, "?#") || slices.Contains(strings.Split(u.Path, "/"), ".."):
		return location{}, errors.New(`url may hold no "?", "#" or ".."; other settings have keys of their own`)
	}
	if _, hasPassword := u.User.Password(); hasPassword || u.Scheme == "s3" && u.User != nil {
		return location{}, errors.New("url is shown to clients, so it may hold no credentials; put them under accessKey and secretKey, or password")
	}
	if u.Scheme == "s3" {
		if u.Port() != "" || s3utils.CheckValidBucketName(u.Host) != nil {
			return location{}, errors.New("url must name a bucket after s3://; the provider's address goes under endpoint")
		}
		return location{isS3: true, host: u.Host, path: strings.Trim(u.Path, "/")}, nil
	}
	port := cmp.Or(u.Port(), "22")
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || u.User.Username() == "" {
		return location{}, errors.New("url needs a user, and a port only if it is not 22, as in sftp://me@nas:2222/backups")
	}
	at := location{user: u.User.Username(), host: net.JoinHostPort(u.Hostname(), port), path: u.Path}
	if at.path == "" || at.path == "/~" || strings.HasPrefix(at.path, "/~/") {
		at.path = "." + strings.TrimPrefix(at.path, "/~")
	}
	return at, nil
}

// parseEndpoint takes an address without a scheme for https, as providers' consoles show it.
func parseEndpoint(text string) (*url.URL, error) {
	if text = cmp.Or(strings.TrimSpace(text), "s3.amazonaws.com"); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || strings.Trim(u.Path, "/") != "" {
		return nil, errors.New("endpoint must be an address with no bucket, path or login, such as https://s3.example.com")
	}
	return u, nil
}

// parseHostKey returns the fingerprint. It takes a line of "ssh-keygen -l", of a .pub file or of known_hosts too.
func parseHostKey(text string) (string, error) {
	if fingerprint := fingerprintPattern.FindString(text); fingerprint != "" || text == "" {
		return fingerprint, nil
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return "", errors.New(`hostKey must be a fingerprint that starts with "SHA256:", or the server's public key`)
	}
	return ssh.FingerprintSHA256(key), nil
}
