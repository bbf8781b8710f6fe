package oauth

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"code.dny.dev/ssrf"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	fetchTimeout = 10 * time.Second
	// dialTimeout leaves time for a host's other addresses when one is silent.
	dialTimeout = 3 * time.Second
	// maxDocumentBytes bounds the body, and the headers too.
	maxDocumentBytes = 16 << 10
)

// fetcher gets URLs that strangers choose, so it reaches public addresses only.
type fetcher struct {
	guard  *ssrf.Guardian
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
	proxy  func(*http.Request) (*url.URL, error)
	tls    *tls.Config
}

func newFetcher() *fetcher {
	return &fetcher{
		guard:  ssrf.New(),
		lookup: net.DefaultResolver.LookupNetIP,
		dial:   (&net.Dialer{Timeout: dialTimeout}).DialContext,
		proxy:  http.ProxyFromEnvironment,
		tls:    &tls.Config{},
	}
}

// networkError keeps its cause from the visitor, since that can describe the owner's network.
type networkError struct{ cause error }

func (networkError) Error() string {
	return "its host has no public address, or could not be reached there; mcsteward's console says which"
}

// get returns the body and headers of a 200 answer. It follows no redirect.
func (f *fetcher) get(ctx context.Context, target *url.URL) ([]byte, http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	response, err := f.request(ctx, target)
	if err != nil {
		return nil, nil, networkError{err}
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("its host answered with status %d instead of 200", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes+1))
	switch {
	case err != nil:
		return nil, nil, networkError{err}
	case len(body) > maxDocumentBytes:
		return nil, nil, fmt.Errorf("it is larger than %d KiB", maxDocumentBytes>>10)
	}
	return body, response.Header, nil
}

// request resolves the host once, and then names the checked address itself, to a
// proxy too. So no second look-up can lead somewhere else.
func (f *fetcher) request(ctx context.Context, target *url.URL) (*http.Response, error) {
	addresses, err := f.publicAddresses(ctx, target.Hostname())
	if err != nil {
		return nil, err
	}
	transport, err := f.transportFor(target)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, address := range addresses {
		pinned := *target
		pinned.Host = net.JoinHostPort(address.String(), cmp.Or(target.Port(), "443"))
		request := &http.Request{
			Method: http.MethodGet, URL: &pinned, Host: target.Host,
			Header: http.Header{"Accept": {"application/json"}, "User-Agent": {"mcsteward"}},
		}
		response, err := transport.RoundTrip(request.WithContext(ctx))
		if err == nil {
			return response, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

// publicAddresses returns a few of host's addresses, IPv4 first. One special-use address refuses them all.
func (f *fetcher) publicAddresses(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := f.lookup(ctx, "ip", host)
	if err != nil || len(addresses) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("%s has no address", host))
	}
	for i := range addresses {
		addresses[i] = addresses[i].Unmap()
		if err := f.guard.SafeAddr(addresses[i]); err != nil {
			return nil, err
		}
	}
	sorting.Stable(addresses, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	const tried = 2 // from each end, so that both families get a turn
	if len(addresses) > 2*tried {
		addresses = slices.Delete(addresses, tried, len(addresses)-tried)
	}
	return addresses, nil
}

// transportFor picks the proxy and checks the certificate by target's name, whichever address is dialled.
func (f *fetcher) transportFor(target *url.URL) (*http.Transport, error) {
	proxy, err := f.proxy(&http.Request{URL: target})
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{
		Proxy: http.ProxyURL(proxy), DialContext: f.dial, TLSClientConfig: f.tlsFor(target),
		TLSHandshakeTimeout: fetchTimeout, MaxResponseHeaderBytes: maxDocumentBytes, DisableKeepAlives: true,
	}
	if proxy != nil {
		// An https proxy has a certificate for its own name.
		transport.DialTLSContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := f.dial(ctx, network, address)
			if err != nil {
				return nil, err
			}
			// The transport's dial outlives the request, so the handshake needs its own deadline.
			return tls.Client(conn, f.tlsFor(proxy)), conn.SetDeadline(time.Now().Add(fetchTimeout))
		}
	}
	return transport, nil
}

func (f *fetcher) tlsFor(server *url.URL) *tls.Config {
	config := f.tls.Clone()
	config.ServerName = server.Hostname()
	return config
}
