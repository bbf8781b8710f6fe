package remote

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mcsteward/mcsteward/certs"
)

const inlinePrefix = "base64:"

// InlineCA returns a PEM file's content as one word that Target.CA accepts in place of a path.
func InlineCA(pem []byte) string { return inlinePrefix + base64.StdEncoding.EncodeToString(pem) }

// trustOnly makes ca the only root. An instance's local CA vouches for that instance alone,
// so with it we ask for certs.OwnName, and any address that leads there will do.
func trustOnly(ca string, config *tls.Config) error {
	read := os.ReadFile
	if encoded, inline := strings.CutPrefix(ca, inlinePrefix); inline {
		ca, read = encoded, base64.StdEncoding.DecodeString
	}
	text, err := read(ca)
	if err != nil {
		return fmt.Errorf("reading the CA certificate: %w", err)
	}
	if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
		return errors.New("the CA holds no certificate; it should be a copy of the server's .mcsteward/ca.pem")
	}
	if certs.IsLocalCA(text) {
		config.ServerName = certs.OwnName
	}
	return nil
}
