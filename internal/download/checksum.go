package download

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
)

// Algorithm is a kind of checksum.
type Algorithm string

// The algorithms that services publish.
const (
	SHA1   Algorithm = "SHA-1"
	SHA256 Algorithm = "SHA-256"
	SHA512 Algorithm = "SHA-512"
)

// New starts a checksum.
func (a Algorithm) New() hash.Hash {
	switch a {
	case SHA1:
		return sha1.New()
	case SHA256:
		return sha256.New()
	default:
		return sha512.New()
	}
}

// Checksum is a published digest. Its zero value stands for none; one with
// an algorithm and no digits matches nothing.
type Checksum struct {
	Algorithm Algorithm
	Hex       string
}

func (c Checksum) String() string { return string(c.Algorithm) + " " + c.Hex }

// WellFormed reports whether Hex can be a digest of the algorithm.
func (c Checksum) WellFormed() bool {
	digest, err := hex.DecodeString(c.Hex)
	return err == nil && c.Algorithm != "" && len(digest) == c.Algorithm.New().Size()
}

// copyChecked copies body to out, and fails if it is longer than limit,
// shorter than size (which is 0 if unknown), or does not match.
func (c Checksum) copyChecked(out io.Writer, body io.Reader, size, limit int64) error {
	digest := c.Algorithm.New()
	if c.Algorithm != "" {
		out = io.MultiWriter(out, digest)
	}
	length, err := io.Copy(out, io.LimitReader(body, limit+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), err == nil && length < size:
		return fmt.Errorf("it was cut off after %d bytes", length)
	case err != nil:
		return err
	case length > limit:
		return fmt.Errorf("it is longer than %d bytes", limit)
	case c.Algorithm != "" && !strings.EqualFold(hex.EncodeToString(digest.Sum(nil)), c.Hex):
		return fmt.Errorf("its %s checksum is %x, not the published %.130q", c.Algorithm, digest.Sum(nil), c.Hex)
	}
	return nil
}
