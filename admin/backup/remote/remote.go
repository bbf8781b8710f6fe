package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/mcsteward/mcsteward/admin/backup/remote/backend"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

// PasswordVariable may hold the SFTP password.
const PasswordVariable = "MCSTEWARD_SFTP_PASSWORD"

// A copy's folder is named by the key's id and a hash of the server's and the store's.
var copyPattern = &lazy.Regexp{Pattern: `^mcsteward-([0-9a-f]{8})-[0-9a-f]{12}$`}

// Remote is an open remote and its key. It is safe for concurrent use.
type Remote struct {
	backend backend.Backend
	key     Key
	// address tells this remote from any other.
	address string
}

// Open prepares the connection, which the first call makes. A relative IdentityFile starts from the working folder.
func Open(config Config, key Key) (*Remote, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	at, err := parseURL(config.URL)
	if err != nil {
		return nil, err
	}
	open := openSFTP
	if at.isS3 {
		open = openS3
	}
	r := &Remote{key: key, address: config.URL + " " + config.Endpoint}
	if r.backend, err = open(config, at, key); err != nil {
		return nil, err
	}
	return r, nil
}

func (c Config) link() backend.Link {
	return backend.Link{UploadBytesPerSecond: c.UploadKiBPerSecond << 10}
}

func openS3(c Config, at location, _ Key) (backend.Backend, error) {
	endpoint, err := parseEndpoint(cmp.Or(c.Endpoint, os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")))
	if err != nil {
		return nil, err
	}
	s3 := backend.S3{
		Endpoint: endpoint, Region: cmp.Or(c.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		Bucket: at.host, Prefix: at.path, AccessKey: string(c.AccessKey), SecretKey: string(c.SecretKey), Link: c.link(),
	}
	if s3.AccessKey == "" {
		s3.AccessKey, s3.SecretKey, s3.SessionToken = os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN")
	}
	if s3.AccessKey, s3.SecretKey = strings.TrimSpace(s3.AccessKey), strings.TrimSpace(s3.SecretKey); s3.AccessKey == "" || s3.SecretKey == "" {
		return nil, errors.New("there are no credentials for the bucket; set accessKey and secretKey under backups.remote, or the variables AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return s3.Open()
}

func openSFTP(c Config, at location, key Key) (backend.Backend, error) {
	sftp := backend.SFTP{
		Address: at.host, User: at.user, Dir: at.path, HostKey: c.Fingerprint(), Link: c.link(),
		Signers: []ssh.Signer{key.sshSigner()}, Password: cmp.Or(string(c.Password), os.Getenv(PasswordVariable)),
	}
	if home, err := os.UserHomeDir(); err == nil {
		sftp.KnownHosts = filepath.Join(home, ".ssh", "known_hosts")
	}
	if c.IdentityFile != "" {
		text, err := os.ReadFile(c.IdentityFile)
		if err != nil {
			return nil, fmt.Errorf("identityFile: %w", err)
		}
		signer, err := ssh.ParsePrivateKey(text)
		if err != nil {
			return nil, fmt.Errorf("identityFile must be a private SSH key without a passphrase: %w", err)
		}
		sftp.Signers = slices.Insert(sftp.Signers, 0, signer)
	}
	return sftp.Open(), nil
}

// Close ends the connections.
func (r *Remote) Close() { r.backend.Close() }

// advise adds the steps of a first set-up to the errors that call for them.
func (r *Remote) advise(err error) error {
	if wrong, ok := errors.AsType[*backend.HostKeyError](err); ok {
		doubt := ""
		if wrong.Changed {
			doubt = " Either that machine was set up anew, or another answers in its place."
		}
		kind, _, _ := strings.Cut(strings.TrimPrefix(wrong.Offered.Type(), "ssh-"), "-")
		return fmt.Errorf("%w.%s On that machine, run: ssh-keygen -lf /etc/ssh/ssh_host_%s_key.pub\n"+
			"If it prints the same fingerprint, put this under backups.remote in config.yml (or give it to --host-key):\n  hostKey: %s",
			err, doubt, kind, ssh.FingerprintSHA256(wrong.Offered))
	} else if errors.Is(err, backend.ErrLoginRefused) {
		return fmt.Errorf("%w. Add this line to that user's ~/.ssh/authorized_keys, or set password or identityFile:\n  %s", err, r.key.AuthorizedKey())
	}
	return err
}

// folderOf keeps each key, server and store apart. A copied folder, a new store or
// a new key thus starts a new copy, and cannot touch the one that was there.
func (r *Remote) folderOf(server string, local *store.Store) string {
	sum := sha256.Sum256([]byte(server + "\n" + local.ID()))
	return fmt.Sprintf("mcsteward-%s-%x", r.key.ID(), sum[:6])
}

// Copies opens the copies that were made with the key, for as long as ctx lasts. It fails if there are none.
func (r *Remote) Copies(ctx context.Context) (copies []*Copy, err error) {
	entries, err := r.backend.List(ctx, ".")
	if err != nil {
		return nil, r.advise(err)
	}
	var otherKeys []string
	for _, entry := range entries {
		match := copyPattern.FindStringSubmatch(entry.Name)
		if match == nil || !entry.IsDir {
			continue
		} else if match[1] != r.key.ID() {
			otherKeys = append(otherKeys, match[1])
			continue
		}
		opened, err := r.openCopy(ctx, entry.Name)
		if err == nil {
			copies = append(copies, opened)
		} else if !errors.Is(err, store.ErrNoStore) {
			return nil, err
		}
	}
	slices.SortFunc(copies, func(a, b *Copy) int { return strings.Compare(a.Folder, b.Folder) })
	slices.Sort(otherKeys)
	switch {
	case len(copies) > 0:
		return copies, nil
	case len(otherKeys) > 0:
		return nil, fmt.Errorf("the backups on the remote were made with another key: this one has the id %s, and theirs %s", r.key.ID(), strings.Join(slices.Compact(otherKeys), ", "))
	}
	return nil, ErrEmpty
}

// ErrEmpty says that the remote was reached, and that nothing has been uploaded to it.
var ErrEmpty = errors.New("the remote holds no backups; its url must be the one under backups.remote, with the same path")
