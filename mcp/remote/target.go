// Package remote is the client's side of MCP, shared by `call`, the stdio bridge and mounts.
package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp"
)

const dialTimeout = 10 * time.Second

// Target is an endpoint that speaks Streamable HTTP.
type Target struct {
	URL   string
	Token string
	// CA, if set, replaces the system's trust store. It is a PEM file's path, or what InlineCA returns.
	CA string
}

// CheckURL refuses an address that is malformed, or that would expose a token.
func CheckURL(address string, withToken bool) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && parsed.Scheme != "http":
		return errors.New("the address must look like https://host:8765/mcp")
	case parsed.Scheme == "http" && withToken && !mcp.IsLoopback(parsed.Hostname()):
		return errors.New("plain HTTP would send the token over the network unencrypted; use https")
	}
	return nil
}

// Transport returns a new connection's transport, whose errors say what to correct.
func (t Target) Transport() (sdk.Transport, error) {
	if err := CheckURL(t.URL, t.Token != ""); err != nil {
		return nil, err
	}
	trust := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CA != "" {
		if err := trustOnly(t.CA, trust); err != nil {
			return nil, err
		}
	}
	base := &http.Transport{
		TLSClientConfig: trust, Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: dialTimeout, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute,
	}
	client := &http.Client{
		Transport: tokenSender{t, base},
		// A redirect would carry the token to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	// The link reconnects by itself, with a new session; the SDK's retries would only delay that.
	return &sdk.StreamableClientTransport{Endpoint: t.URL, HTTPClient: client, MaxRetries: -1}, nil
}

// UnreachableError says why a request was not served. The endpoint did nothing, so it is safe to repeat.
type UnreachableError struct {
	reason string
	// Down is set when nothing listens, as during a restart.
	Down bool
}

// Down returns the error for an endpoint that is known not to be listening.
func Down(reason string) error { return &UnreachableError{Down: true, reason: reason} }

func (e *UnreachableError) Error() string { return e.reason }

type tokenSender struct {
	target Target
	base   *http.Transport
}

// CloseIdleConnections is what http.Client's method of that name calls.
func (s tokenSender) CloseIdleConnections() { s.base.CloseIdleConnections() }

func (s tokenSender) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(withEndDelay(request.Context()))
	if s.target.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.target.Token)
	}
	response, err := s.base.RoundTrip(request)
	if err != nil {
		return nil, explain(request.URL.Host, err)
	}
	badToken := response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusTooManyRequests
	// Within a session, 404 says that the session has ended, which the SDK must see.
	badPath := response.StatusCode == http.StatusNotFound && request.Method == http.MethodPost && request.Header.Get("Mcp-Session-Id") == ""
	if !badToken && !badPath && response.StatusCode != http.StatusForbidden {
		return response, nil
	}
	defer response.Body.Close()
	said, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // The status alone is enough.
	reason := fmt.Sprintf("%s answered %d %q", request.URL.Host, response.StatusCode, strings.TrimSpace(string(said)))
	if badToken {
		reason += ": the token is missing, wrong or revoked; on the server, mcsteward token show PROFILE prints the current one"
	}
	return nil, &UnreachableError{reason: reason}
}

// withEndDelay returns a context that ends a moment after ctx. A call's context ends just before
// its response stream does, and cancelling that stream would close a connection that could be reused.
func withEndDelay(ctx context.Context) context.Context {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(200*time.Millisecond, cancel) })
	return later
}

func explain(host string, err error) error {
	if name, ok := errors.AsType[x509.HostnameError](err); ok {
		return &UnreachableError{reason: fmt.Sprintf("the certificate of %s is not for the name %s; use a name that it has, or give the server's .mcsteward/ca.pem as the CA (--ca)", host, name.Host)}
	}
	if failed, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &UnreachableError{reason: fmt.Sprintf("the certificate of %s is not trusted (%v); give a current copy of the server's .mcsteward/ca.pem as the CA (--ca)", host, failed.Err)}
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return &UnreachableError{reason: host + " does not speak TLS; check the port, or use http:// if ssl.enabled is false"}
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" && !errors.Is(err, context.Canceled) {
		return Down(fmt.Sprintf("cannot reach %s (%v); is mcsteward running, and listening at that address?", host, failed.Err))
	}
	return err
}
