package certs

import (
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"time"
)

// Ending returns when a certificate of the owner's, or from ACME, runs out, if it should have been renewed by
// now: in the last sixth of its life, and at most two weeks before. The local CA's renew themselves.
func Ending(options Options) (end time.Time, due bool) {
	const mostWarning = 14 * 24 * time.Hour
	paths := []string{options.CertFile}
	if options.ACME.Domain != "" {
		paths = append(paths, filepath.Join(options.Dir, "acme", options.ACME.Domain))
	}
	for _, path := range paths {
		if leaf := readLeaf(path); leaf != nil && time.Until(leaf.NotAfter) < min(leaf.NotAfter.Sub(leaf.NotBefore)/6, mostWarning) {
			return leaf.NotAfter, true
		}
	}
	return time.Time{}, false
}

// readLeaf returns the first certificate of a PEM file, or nil.
func readLeaf(path string) *x509.Certificate {
	data, _ := os.ReadFile(path) // There may be none yet.
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			leaf, _ := x509.ParseCertificate(block.Bytes) // Serving it reports the fault.
			return leaf
		}
	}
	return nil
}
