// Command pebble runs Let's Encrypt's test CA on loopback, for the ACME test. It is a
// module of its own, so that the product does not depend on pebble.
//
// It writes two certificates to the working folder: directory.pem, under which it
// serves, and root.pem, under which it issues. Then it prints the directory's URL.
package main

import (
	"encoding/pem"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"os"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"
)

func main() {
	port := flag.Int("port", 0, "the loopback port on which challenges are checked")
	flag.Parse()
	resolver, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	authority := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {}})
	validator := va.New(quiet, *port, *port, false, resolver.Addr().String(), store)
	front := wfe.New(quiet, store, validator, authority, []string{"pebble.test"}, false, false, 1, 1)
	server := httptest.NewTLSServer(front.Handler())
	writeCertificate("directory.pem", server.Certificate().Raw)
	writeCertificate("root.pem", authority.GetRootCert(0).Cert.Raw)
	fmt.Println("directory:", server.URL+wfe.DirectoryPath)
	log.Fatal(dns.ActivateAndServe(resolver, nil, dns.HandlerFunc(answerWithLoopback)))
}

func writeCertificate(name string, der []byte) {
	if err := os.WriteFile(name, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o644); err != nil {
		log.Fatal(err)
	}
}

// answerWithLoopback maps every name to 127.0.0.1.
func answerWithLoopback(w dns.ResponseWriter, query *dns.Msg) {
	answer := new(dns.Msg).SetReply(query)
	if question := query.Question[0]; question.Qtype == dns.TypeA {
		answer.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
	}
	_ = w.WriteMsg(answer) // Pebble reports an answer that it did not get.
}
