//go:build peers

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestACMECertificateFromPebbleSurvivesARestart(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	goTool(t, testkit.Peers(t, "pebble"), "build", "-o", home, ".")
	port := testkit.FreePort(t)
	cmd := exec.Command(filepath.Join(home, "pebble"), "-port", strconv.Itoa(port))
	cmd.Dir, cmd.Env = home, append(os.Environ(), "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0")
	pebble := spawn(t, cmd)
	directory := pebble.await(`directory: (\S+)\n`)[1]

	dir := serverFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{
		".mcsteward/config.yml": fmt.Sprintf("port: %d\nssl: {acmeDomain: mc.example.test, acmeDirectory: %q}\naccess:\n", port, directory) + profile("owner", ""),
	})
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testkit.ReadFile(t, home, "root.pem")))
	for range 2 {
		run := command(t, dir, "run", "--", binary(t), "sandbox")
		run.Env = append(run.Env, "SSL_CERT_FILE="+filepath.Join(home, "directory.pem"))
		s := startCommand(t, run)
		conn, err := tls.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port), &tls.Config{ServerName: "mc.example.test", RootCAs: roots})
		testkit.Check(t, err)
		testkit.Check(t, conn.Close())
		s.cli("call", "players_list")
		s.stop()
		pebble.stop() // The second start must serve the stored certificate.
	}
}
