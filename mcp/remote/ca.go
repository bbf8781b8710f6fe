package remote

import (
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
)

const inlinePrefix = "base64:"

// InlineCA returns a PEM file's content as one word that Target.CA accepts in place of a path.
func InlineCA(pem []byte) string { return inlinePrefix + base64.StdEncoding.EncodeToString(pem) }

func loadCA(ca string) (*x509.CertPool, error) {
	read := os.ReadFile
	if encoded, inline := strings.CutPrefix(ca, inlinePrefix); inline {
		ca, read = encoded, base64.StdEncoding.DecodeString
	}
	pem, err := read(ca)
	if err != nil {
		return nil, fmt.Errorf("reading the CA certificate: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, errors.New("the CA holds no certificate; it should be a copy of the server's .mcsteward/ca.pem")
	}
	return pool, nil
}
