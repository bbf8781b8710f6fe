package certs

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func open(t *testing.T, options Options) *Source {
	t.Helper()
	source, err := Open(options)
	testkit.Check(t, err)
	return source
}

func readCA(t *testing.T, dir string) []byte {
	t.Helper()
	ca, err := os.ReadFile(filepath.Join(dir, CAFile))
	testkit.Check(t, err)
	return ca
}

// verify checks what source serves for name, as a client that trusts only ca.
func verify(source *Source, ca []byte, name string) error {
	served, err := source.certificateFor(&tls.ClientHelloInfo{ServerName: name})
	if err != nil {
		return err
	}
	return verifyLeaf(served, ca, name)
}

func verifyLeaf(served *tls.Certificate, ca []byte, name string) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	_, err := served.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name})
	return err
}

func TestCASurvivesRestartsAndLeavesRenew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := Options{Dir: t.TempDir(), Names: []string{"MC.example.org", "192.0.2.7"}}
		open(t, options)
		ca := readCA(t, options.Dir)
		source := open(t, options)
		for range 12 {
			for _, name := range []string{"localhost", "127.0.0.1", "::1", OwnName, "mc.example.org", "192.0.2.7"} {
				testkit.Check(t, verify(source, ca, name))
			}
			time.Sleep(100 * day)
		}
		if !bytes.Equal(ca, readCA(t, options.Dir)) {
			t.Error("the CA changed although its names did not")
		}
	})
}

func TestStolenCAKeyCannotVouchForOtherSites(t *testing.T) {
	dir := t.TempDir()
	source := open(t, Options{Dir: dir, Remote: true})
	ca := readCA(t, dir)
	for _, name := range []string{"bank.example.com", "198.51.100.1", "2001:db8::1"} {
		forged, err := source.local.authority.issue([]string{name})
		testkit.Check(t, err)
		if err := verifyLeaf(forged, ca, name); err == nil || !strings.Contains(err.Error(), "not authorized") {
			t.Errorf("a leaf for %s gave %v", name, err)
		}
	}
}

func TestNewNameReissuesTheCA(t *testing.T) {
	dir := t.TempDir()
	open(t, Options{Dir: dir})
	former := readCA(t, dir)
	source := open(t, Options{Dir: dir, Names: []string{"mc.example.org"}})
	testkit.Check(t, verify(source, former, OwnName))
	testkit.Check(t, verify(source, readCA(t, dir), "mc.example.org"))
}

func TestDamagedCAIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	open(t, Options{Dir: dir})
	ca := readCA(t, dir)
	testkit.WriteFiles(t, dir, map[string]string{caKeyFile: "half a key"})
	if _, err := Open(Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), caKeyFile) || !bytes.Equal(ca, readCA(t, dir)) {
		t.Errorf("Open = %v, want an error naming the key, and the CA unchanged", err)
	}
}

func TestOwnersFilesAreFollowed(t *testing.T) {
	dir := t.TempDir()
	// renew writes a new pair, or only its certificate, and returns its issuer.
	renew := func(withKey bool) []byte {
		issuer := t.TempDir()
		pair, err := open(t, Options{Dir: issuer}).certificateFor(&tls.ClientHelloInfo{})
		testkit.Check(t, err)
		key, err := x509.MarshalECPrivateKey(pair.PrivateKey.(*ecdsa.PrivateKey))
		testkit.Check(t, err)
		files := map[string]string{"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}))}
		if withKey {
			files["key.pem"] = string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: key}))
		}
		testkit.WriteFiles(t, dir, files)
		testkit.Check(t, os.Chtimes(filepath.Join(dir, "cert.pem"), time.Time{}, time.Now())) // File times are coarser than this test.
		return readCA(t, issuer)
	}
	first := renew(true)
	source := open(t, Options{Dir: dir, CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")})
	renew(false)
	testkit.Check(t, verify(source, first, "localhost"))
	testkit.Check(t, verify(source, renew(true), "localhost"))
	testkit.Check(t, verify(source, readCA(t, dir), OwnName))
}
