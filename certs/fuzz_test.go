package certs

import (
	"crypto/x509"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzDamagedAuthority overwrites a part of the CA's certificate or key. The CA then
// refuses to load and leaves the files alone, or issues what its own file vouches for.
func FuzzDamagedAuthority(f *testing.F) {
	names, dir := []string{OwnName, "127.0.0.1"}, f.TempDir()
	made, err := openAuthority(dir)
	testkit.Check(f, err)
	testkit.Check(f, made.ensurePermits(names))
	sound := map[string]string{CAFile: testkit.ReadFile(f, dir, CAFile), caKeyFile: testkit.ReadFile(f, dir, caKeyFile)}
	f.Add(false, uint16(0), "")
	f.Add(false, uint16(10), "\r\n")
	f.Add(true, uint16(60), "AAAA")
	f.Fuzz(func(t *testing.T, inKey bool, at uint16, text string) {
		name := map[bool]string{true: caKeyFile, false: CAFile}[inKey]
		damaged := []byte(sound[name])
		copy(damaged[int(at)%len(damaged):], text)
		testkit.WriteFiles(t, dir, sound)
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), damaged, 0o600))
		a, err := openAuthority(dir)
		if err != nil {
			if testkit.ReadFile(t, dir, name) != string(damaged) {
				t.Error("a damaged file was replaced")
			}
			return
		}
		if a.ensurePermits(names) != nil {
			return
		}
		leaf, err := a.issue(names)
		if err != nil {
			return
		}
		trusted := x509.NewCertPool()
		trusted.AppendCertsFromPEM([]byte(testkit.ReadFile(t, dir, CAFile)))
		if _, err := leaf.Leaf.Verify(x509.VerifyOptions{Roots: trusted, DNSName: OwnName}); err != nil {
			t.Errorf("the CA loads, but no client would trust what it issues: %v", err)
		}
	})
}
