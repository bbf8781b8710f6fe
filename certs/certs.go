// Package certs supplies the endpoint's certificates: from a local CA, from the
// owner's files, or through ACME. Each kind renews without a restart.
package certs

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/time/rate"
)

// Options chooses the certificates.
type Options struct {
	// Dir holds the CA and what ACME has issued.
	Dir string
	// Names go on the local leaf, beside the loopback names.
	Names []string
	// Remote adds this machine's own names. They are fixed the first time, so
	// that a new address never invalidates the copies of the CA that clients hold.
	Remote bool
	// CertFile and KeyFile, if set, are served instead, and read again when they change.
	CertFile, KeyFile string
	ACME              ACME
}

// ACME names a domain to get a public certificate for, by the TLS-ALPN-01 challenge.
type ACME struct {
	// Domain is empty when ACME is off.
	Domain string
	Email  string
	// Directory is the CA's URL; empty means Let's Encrypt.
	Directory string
}

// Source picks a certificate for each handshake. It is safe for concurrent use.
type Source struct {
	local  *localLeaf
	owners *ownersFiles // nil unless configured
	domain string
	acme   *autocert.Manager // nil unless configured
	// acmeWarnings keeps failed handshakes from flooding the console.
	acmeWarnings rate.Sometimes
}

// Open prepares the certificates, making the local CA if there is none.
func Open(options Options) (*Source, error) {
	source := &Source{domain: options.ACME.Domain, acmeWarnings: rate.Sometimes{Interval: time.Minute}}
	var err error
	if options.CertFile != "" {
		if source.owners, err = openOwnersFiles(options.CertFile, options.KeyFile); err != nil {
			return nil, err
		}
	}
	if source.domain != "" {
		source.acme = &autocert.Manager{
			Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(source.domain), Email: options.ACME.Email,
			Cache:  autocert.DirCache(filepath.Join(options.Dir, "acme")),
			Client: &acme.Client{DirectoryURL: options.ACME.Directory},
		}
	}
	source.local, err = openLocalLeaf(options)
	return source, err
}

// Names returns every name that some certificate of the source is valid for.
func (s *Source) Names() []string {
	names := slices.Clone(s.local.names)
	if s.owners != nil {
		names = append(names, s.owners.current().Leaf.DNSNames...)
	}
	if s.acme != nil {
		names = append(names, s.domain)
	}
	return names
}

// TLSConfig returns the server's side of TLS. It offers only HTTP/1.1, where a
// client that stops reading meets a write deadline.
func (s *Source) TLSConfig() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"}, GetCertificate: s.certificateFor}
	if s.acme != nil {
		config.NextProtos = append(config.NextProtos, acme.ALPNProto)
	}
	return config
}

func (s *Source) certificateFor(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	switch {
	case s.acme != nil && strings.EqualFold(hello.ServerName, s.domain):
		return s.publicCertificate(hello)
	case hello.ServerName == OwnName:
		return s.local.current([]string{OwnName})
	case s.owners != nil:
		return s.owners.current(), nil
	}
	return s.local.current(s.local.names)
}

// localLeaf holds the certificates from the local CA, each renewed by the first handshake that finds it old.
type localLeaf struct {
	names []string

	mu        sync.Mutex
	authority *authority
	leaves    map[string]*tls.Certificate // by their names
}

func openLocalLeaf(options Options) (*localLeaf, error) {
	authority, err := openAuthority(options.Dir)
	if err != nil {
		return nil, err
	}
	local := &localLeaf{authority: authority, names: slices.Concat(loopbackNames, options.Names), leaves: map[string]*tls.Certificate{}}
	if options.Remote {
		reissuing := !authority.permitsRemoteAddress() || slices.ContainsFunc(local.names, func(name string) bool { return !authority.permits(name) })
		for _, name := range MachineNames() {
			if reissuing || authority.permits(name) {
				local.names = append(local.names, name)
			}
		}
	}
	_, err = local.current(local.names)
	return local, err
}

func (l *localLeaf) current(names []string) (*tls.Certificate, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := strings.Join(names, " ")
	if leaf := l.leaves[key]; leaf != nil && time.Until(leaf.Leaf.NotAfter) >= renewBefore {
		return leaf, nil
	}
	if err := l.authority.ensurePermits(l.names); err != nil {
		return nil, fmt.Errorf("issuing the local CA: %w", err)
	}
	leaf, err := l.authority.issue(names)
	if err == nil {
		l.leaves[key] = leaf
	}
	return leaf, err
}

// publicCertificate tells the owner why ACME failed, which the client's handshake error cannot.
func (s *Source) publicCertificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	certificate, err := s.acme.GetCertificate(hello)
	if err != nil {
		s.acmeWarnings.Do(func() {
			slog.Warn("no certificate through ACME; port 443 of the domain must reach this endpoint", "domain", s.domain, "error", err)
		})
	}
	return certificate, err
}
