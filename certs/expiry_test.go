package certs

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestEndingSparesACertificateThatIsNotYetDueForRenewal(t *testing.T) {
	const day = 24 * time.Hour
	public, key, err := ed25519.GenerateKey(nil)
	testkit.Check(t, err)
	for _, c := range []struct {
		life, left time.Duration
		want       bool
	}{{90 * day, 20 * day, false}, {90 * day, 10 * day, true}, {6 * day, 3 * day, false}, {6 * day, -day, true}} {
		template := &x509.Certificate{NotBefore: time.Now().Add(c.left - c.life), NotAfter: time.Now().Add(c.left)}
		der, err := x509.CreateCertificate(rand.Reader, template, template, public, key)
		testkit.Check(t, err)
		dir := t.TempDir()
		// ACME's cache has the key first.
		testkit.WriteFiles(t, dir, map[string]string{"acme/a.example": string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY"})) + string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))})
		for _, options := range []Options{{Dir: dir, ACME: ACME{Domain: "a.example"}}, {CertFile: filepath.Join(dir, "acme", "a.example")}} {
			if _, due := Ending(options); due != c.want {
				t.Errorf("%+v with %+v gave %t", c, options, due)
			}
		}
	}
}
