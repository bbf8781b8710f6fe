package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// HostKeyError says that a server could not prove who it is. Nothing was sent to it.
type HostKeyError struct {
	Address string
	// Offered is the key that it showed.
	Offered ssh.PublicKey
	// Changed is set if another key was expected, and unset if none was known.
	Changed bool
}

func (e *HostKeyError) Error() string {
	if e.Changed {
		return fmt.Sprintf("the host key of %s is not the expected one, so nothing was sent", e.Address)
	}
	return fmt.Sprintf("the host key of %s is not known yet, so nothing was sent", e.Address)
}

// ErrLoginRefused says that an SSH server took neither the keys nor the password.
var ErrLoginRefused = errors.New("the login was refused")

// A server has several host keys, and shows only the kind that is asked for. The owner may know any of them.
var hostKeyKinds = [][]string{
	{ssh.KeyAlgoED25519},
	{ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521},
	{ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256},
}

func (b *sftpBackend) login(ctx context.Context) (*ssh.Client, error) {
	var untrusted, noKind error
	for _, algorithms := range hostKeyKinds {
		client, err := b.loginWith(ctx, algorithms)
		if wrong, ok := errors.AsType[*HostKeyError](err); ok {
			untrusted = cmp.Or(untrusted, error(wrong))
		} else if _, ok := errors.AsType[*ssh.AlgorithmNegotiationError](err); ok {
			noKind = err
		} else {
			return client, err
		}
	}
	return nil, refusal{cmp.Or(untrusted, noKind)}
}

func (b *sftpBackend) loginWith(ctx context.Context, algorithms []string) (*ssh.Client, error) {
	conn, err := b.dial(ctx, "tcp", b.Address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	methods := []ssh.AuthMethod{ssh.PublicKeys(b.Signers...)}
	if b.Password != "" {
		methods = append(methods, ssh.Password(b.Password))
	}
	secured, channels, requests, err := ssh.NewClientConn(conn, b.Address, &ssh.ClientConfig{
		User: b.User, Auth: methods, HostKeyAlgorithms: algorithms, HostKeyCallback: b.checkHostKey,
	})
	if err == nil {
		return ssh.NewClient(secured, channels, requests), nil
	}
	// The library has no type for this error.
	if strings.Contains(err.Error(), "unable to authenticate") {
		return nil, refusal{fmt.Errorf("%s@%s: %w", b.User, b.Address, ErrLoginRefused)}
	}
	return nil, fmt.Errorf("connecting to %s: %w", b.Address, err)
}

func (b *sftpBackend) checkHostKey(host string, address net.Addr, key ssh.PublicKey) error {
	wrong := &HostKeyError{Address: b.Address, Offered: key, Changed: b.HostKey != ""}
	if b.HostKey == ssh.FingerprintSHA256(key) {
		return nil
	} else if b.HostKey != "" {
		return wrong
	}
	// A file that is missing or cannot be read vouches for no host.
	if check, err := knownhosts.New(b.KnownHosts); err == nil {
		if err = check(host, address, key); err == nil {
			return nil
		}
		listed, ok := errors.AsType[*knownhosts.KeyError](err)
		wrong.Changed = !ok || len(listed.Want) > 0
	}
	return wrong
}
