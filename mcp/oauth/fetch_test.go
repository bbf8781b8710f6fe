package oauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"code.dny.dev/ssrf"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// resolvesTo is a resolver that gives every name those addresses.
func resolvesTo(addresses ...string) func(context.Context, string, string) ([]netip.Addr, error) {
	return func(context.Context, string, string) (found []netip.Addr, _ error) {
		for _, address := range addresses {
			found = append(found, netip.MustParseAddr(address))
		}
		return found, nil
	}
}

// documentHost is a loopback server for the name example.com, which its certificate covers.
type documentHost struct {
	id       string
	requests atomic.Int32
}

// hostDocument makes f's client the document that serve gives. Only the guard of
// this test takes 127.0.0.1 for a public address.
func (f *flow) hostDocument(serve func(w http.ResponseWriter, r *http.Request, id string)) *documentHost {
	host := &documentHost{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host.requests.Add(1)
		serve(w, r, "https://"+r.Host+r.URL.Path)
	}))
	server.StartTLS()
	f.Cleanup(server.Close)
	host.id = fmt.Sprintf("https://example.com:%d/client.json", server.Listener.Addr().(*net.TCPAddr).Port)
	fetcher := f.server.documents.fetcher
	fetcher.guard = ssrf.New(ssrf.WithAllowedV4Prefixes(netip.MustParsePrefix("127.0.0.1/32")))
	fetcher.lookup, fetcher.proxy = resolvesTo("127.0.0.1"), http.ProxyURL(nil)
	fetcher.tls = server.Client().Transport.(*http.Transport).TLSClientConfig
	f.clientID = host.id
	return host
}

func serveDocument(w http.ResponseWriter, _ *http.Request, id string) {
	fmt.Fprintf(w, `{"client_id": %q, "client_name": "<i>Chat", "redirect_uris": [%q]}`, id, callback)
}

func (f *flow) page() string { return f.send("GET", f.authorizeURL("scope", ""), "").Body.String() }

// The dialler here opens no socket, so a fault in the guard reaches nothing either.
func TestSpecialAddressesAreNeverDialled(t *testing.T) {
	for _, proxy := range []*url.URL{nil, {Scheme: "http", Host: "proxy.test:3128"}} {
		for _, addresses := range []string{
			"127.0.0.1", "127.8.9.1", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "192.0.0.8", "198.18.0.1",
			"224.0.0.1", "255.255.255.255", "::", "::1", "fd00::1", "fe80::1%eth0", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1",
			"64:ff9b::10.0.0.1", "2002:a00:1::", "2001::1", "192.0.2.1 10.0.0.1", "192.0.2.1 192.0.2.2 ::1 192.0.2.3 192.0.2.4", "",
		} {
			fetcher := newFetcher()
			// A range for documentation stands in for the public addresses.
			fetcher.guard = ssrf.New(ssrf.WithAllowedV4Prefixes(netip.MustParsePrefix("192.0.2.0/24")))
			if !strings.Contains(addresses, " ") {
				fetcher.guard = newFetcher().guard
			}
			fetcher.lookup, fetcher.proxy = resolvesTo(strings.Fields(addresses)...), http.ProxyURL(proxy)
			fetcher.dial = func(_ context.Context, _, address string) (net.Conn, error) {
				t.Errorf("a host at %q led to %s", addresses, address)
				return nil, errors.ErrUnsupported
			}
			_, _, err := fetcher.get(t.Context(), &url.URL{Scheme: "https", Host: "app.test", Path: "/client.json"})
			testkit.Fails(t, err, "no public address")
		}
	}
}

func TestTheCheckedAddressIsTheOneAskedOfAProxy(t *testing.T) {
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		f := newFlow(t)
		f.hostDocument(serveDocument)
		asked := make(chan string, 1)
		proxy := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked <- r.Method + " " + r.Host
			_, port, _ := net.SplitHostPort(r.Host)
			tunnel(t, w, "127.0.0.1:"+port)
		}))
		defer proxy.Close()
		f.server.documents.fetcher.proxy = func(r *http.Request) (*url.URL, error) {
			testkit.Contains(t, r.URL.Host, "example.com") // NO_PROXY lists names.
			return url.Parse(proxy.URL)
		}
		testkit.Contains(t, f.page(), "published by example.com")
		testkit.Contains(t, testkit.Receive(t, "the proxy's request", asked), "CONNECT 127.0.0.1:")
	}
}

func tunnel(t *testing.T, w http.ResponseWriter, address string) {
	far, err := net.Dial("tcp", address)
	if err != nil {
		t.Error(err)
		return
	}
	defer far.Close()
	near, _, _ := http.NewResponseController(w).Hijack()
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(far, near) }()
	_, _ = io.Copy(near, far)
}

func TestFaultyAnswersAreRefusedAndNotCached(t *testing.T) {
	for want, serve := range map[string]func(http.ResponseWriter, *http.Request, string){
		"status 302": func(w http.ResponseWriter, r *http.Request, _ string) {
			http.Redirect(w, r, "/moved", http.StatusFound)
		},
		"status 404": func(w http.ResponseWriter, r *http.Request, _ string) { http.NotFound(w, r) },
		"not a JSON": func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, "<html>") },
		"larger than 16 KiB": func(w http.ResponseWriter, r *http.Request, id string) {
			fmt.Fprint(w, strings.Repeat(" ", maxDocumentBytes))
			serveDocument(w, r, id)
		},
		"could not be reached": func(w http.ResponseWriter, r *http.Request, id string) {
			w.Header().Set("Padding", strings.Repeat("x", maxDocumentBytes))
			serveDocument(w, r, id)
		},
	} {
		f := newFlow(t)
		host := f.hostDocument(serve)
		testkit.Contains(t, f.page(), want)
		testkit.Lacks(t, f.page(), "<form")
		if got := host.requests.Load(); got != 2 {
			t.Errorf("%s: two visits made %d requests", want, got)
		}
	}
}

func TestTheCertificateMustNameTheHost(t *testing.T) {
	f := newFlow(t)
	host := f.hostDocument(serveDocument)
	f.clientID = strings.Replace(host.id, "example.com", "other.test", 1)
	testkit.Contains(t, f.page(), "could not be reached")
	testkit.Lacks(t, f.page(), "127.0.0.1", "x509")
}

func TestSilentHostsAndFloodsAreCutShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		documents := newDocumentCache()
		documents.fetcher.lookup = func(ctx context.Context, _, _ string) ([]netip.Addr, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		const visitors = fetchesPerMinute + 5
		began, results, refused := time.Now(), make(chan error), 0
		for range visitors {
			go func() {
				_, err := documents.client(t.Context(), "https://app.test/client.json")
				results <- err
			}()
		}
		for range visitors {
			if errors.Is(<-results, errTooManyFetches) {
				refused++
			}
		}
		if took := time.Since(began); refused != 5 || took != fetchTimeout {
			t.Errorf("%d were refused, and the rest took %v", refused, took)
		}
	})
}
