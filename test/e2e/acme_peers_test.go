//go:build peers

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// loopbackDNS serves a resolver that maps every name to 127.0.0.1, and returns its address.
func loopbackDNS(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	server := &dns.Server{Listener: listener, Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		answer := new(dns.Msg).SetReply(query)
		if question := query.Question[0]; question.Qtype == dns.TypeA {
			answer.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
		}
		_ = w.WriteMsg(answer)
	})}
	go func() { _ = server.ActivateAndServe() }()
	return listener.Addr().String()
}

func TestACMECertificateFromPebbleSurvivesARestart(t *testing.T) {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	port, quiet, store := freePort(t), log.New(io.Discard, "", 0), db.NewMemoryStore()
	authority := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {}})
	front := wfe.New(quiet, store, va.New(quiet, freePort(t), port, false, loopbackDNS(t), store), authority, []string{"pebble.test"}, false, false, 1, 1)
	pebble := httptest.NewTLSServer(front.Handler())
	defer pebble.Close()

	dir := serverFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{
		".mcsteward/config.yml": fmt.Sprintf("port: %d\nssl: {acmeDomain: mc.example.test, acmeDirectory: %q}\naccess:\n", port, pebble.URL+wfe.DirectoryPath) + profile("owner", ""),
		"pebble.pem":            string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pebble.Certificate().Raw})),
	})
	t.Setenv("SSL_CERT_FILE", filepath.Join(dir, "pebble.pem"))
	roots := x509.NewCertPool()
	roots.AddCert(authority.GetRootCert(0).Cert)
	for range 2 {
		s := startSandbox(t, dir)
		conn, err := tls.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port), &tls.Config{ServerName: "mc.example.test", RootCAs: roots})
		testkit.Check(t, err)
		testkit.Check(t, conn.Close())
		s.cli("call", "players_list")
		s.stop()
		pebble.Close() // The second start must serve the stored certificate.
	}
}
