package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// CAFile is the certificate that clients trust, in the state folder.
	CAFile    = "ca.pem"
	caKeyFile = "ca-key.pem"

	day          = 24 * time.Hour
	caLifetime   = 20 * 365 * day
	leafLifetime = 90 * day
	renewBefore  = 30 * day
	// backdate covers clients whose clocks run behind.
	backdate = day
)

// authority is the local CA. Its name constraints permit only the endpoint's
// own names, so a client that trusts it trusts it for nothing else.
type authority struct {
	dir string
	key *ecdsa.PrivateKey
	// certificate is nil until the first one is issued.
	certificate *x509.Certificate
}

// openAuthority loads the CA in dir, or makes its key. A damaged file is an
// error and stays as it is, because replacing it would cut off every client.
func openAuthority(dir string) (*authority, error) {
	a := &authority{dir: dir}
	keyPath, certPath := filepath.Join(dir, caKeyFile), filepath.Join(dir, CAFile)
	keyPEM, keyErr := os.ReadFile(keyPath)
	certPEM, certErr := os.ReadFile(certPath)
	var err error
	switch {
	case errors.Is(keyErr, fs.ErrNotExist) && errors.Is(certErr, fs.ErrNotExist):
		return a, a.makeKey(keyPath)
	case keyErr == nil && errors.Is(certErr, fs.ErrNotExist):
		a.key, err = parseKey(keyPEM)
	case keyErr != nil || certErr != nil:
		err = errors.Join(keyErr, certErr)
	default:
		var pair tls.Certificate
		if pair, err = tls.X509KeyPair(certPEM, keyPEM); err == nil {
			a.certificate = pair.Leaf
			a.key, err = parseKey(keyPEM)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the local CA cannot be loaded; restore %s and %s, or delete both to make a new one: %w", certPath, keyPath, err)
	}
	return a, nil
}

// IsLocalCA reports whether a PEM file holds one instance's CA and nothing else.
// A file of several, as for a network, needs host names to tell the instances apart.
func IsLocalCA(file []byte) bool {
	block, rest := pem.Decode(file)
	if another, _ := pem.Decode(rest); block == nil || another != nil {
		return false
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	return err == nil && slices.Contains(certificate.PermittedDNSDomains, OwnName)
}

func parseKey(keyPEM []byte) (*ecdsa.PrivateKey, error) {
	block, _ := pem.Decode(keyPEM)
	if block == nil {
		return nil, errors.New("the key is not in PEM form")
	}
	return x509.ParseECPrivateKey(block.Bytes)
}

func (a *authority) makeKey(path string) (err error) {
	if a.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return err
	}
	der, err := x509.MarshalECPrivateKey(a.key)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), 0o600)
}

// permits reports whether the CA may issue a certificate for name.
func (a *authority) permits(name string) bool {
	if a.certificate == nil {
		return false
	}
	if address := net.ParseIP(name); address != nil {
		return slices.ContainsFunc(a.certificate.PermittedIPRanges, func(r *net.IPNet) bool { return r.Contains(address) })
	}
	return slices.Contains(a.certificate.PermittedDNSDomains, strings.ToLower(name))
}

// permitsRemoteAddress reports whether the CA has ever been made for use beyond this machine.
func (a *authority) permitsRemoteAddress() bool {
	return a.certificate != nil &&
		slices.ContainsFunc(a.certificate.PermittedIPRanges, func(r *net.IPNet) bool { return !r.IP.IsLoopback() })
}

// ensurePermits makes sure that the CA permits names and outlives a new leaf. A
// reissued certificate keeps its key and subject, and permits exactly names.
func (a *authority) ensurePermits(names []string) error {
	missing := slices.DeleteFunc(slices.Clone(names), a.permits)
	if len(missing) == 0 && time.Until(a.certificate.NotAfter) > leafLifetime {
		return nil
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "mcsteward local CA " + rand.Text()[:8]},
		NotBefore: time.Now().Add(-backdate), NotAfter: time.Now().Add(caLifetime),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, PermittedDNSDomainsCritical: true,
		KeyUsage: x509.KeyUsageCertSign, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if a.certificate != nil {
		template.RawSubject = a.certificate.RawSubject
		slog.Warn(CAFile+" was reissued; clients that connect without mcsteward's bridge need the new copy", "newNames", missing)
	}
	var addresses []net.IP
	template.PermittedDNSDomains, addresses = splitNames(names)
	for _, address := range addresses {
		if short := address.To4(); short != nil {
			address = short
		}
		template.PermittedIPRanges = append(template.PermittedIPRanges, &net.IPNet{IP: address, Mask: net.CIDRMask(8*len(address), 8*len(address))})
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, a.key.Public(), a.key)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(filepath.Join(a.dir, CAFile), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o644); err != nil {
		return err
	}
	a.certificate, err = x509.ParseCertificate(der)
	return err
}

// issue returns a new leaf for names, which the CA must permit. Its key never leaves memory.
func (a *authority) issue(names []string) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		// The space keeps validators from taking the common name for a host name outside the constraints.
		Subject:   pkix.Name{CommonName: "mcsteward endpoint"},
		NotBefore: time.Now().Add(-backdate), NotAfter: time.Now().Add(leafLifetime),
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	template.DNSNames, template.IPAddresses = splitNames(names)
	der, err := x509.CreateCertificate(rand.Reader, template, a.certificate, key.Public(), a.key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
