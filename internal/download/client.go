// Package download fetches listings and files from outside services. It talks only
// to the hosts that it is given, obeys their rate limits, caps every size, and keeps
// a file only if it is whole and has its published checksum.
package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/mcsteward/mcsteward/internal/version"
)

const (
	maxRedirects = 10
	// stallTimeout is how long a service may send nothing.
	stallTimeout = time.Minute
)

// ErrNotFound is wrapped by the error for an address at which there is nothing.
var ErrNotFound = errors.New("not found")

var errStalled = errors.New("the connection stalled")

// Client fetches from a set of hosts. It is safe for concurrent use. It remembers
// their rate limits, so callers share one.
type Client struct {
	http   *http.Client
	hosts  hosts
	limits rateLimits
}

// NewClient returns a client for those hosts alone, also after a redirect.
// "*.example.org" stands for every host under that domain.
func NewClient(allowed ...string) (*Client, error) {
	mirror, err := configuredMirror()
	if err != nil {
		return nil, err
	}
	c := &Client{hosts: hosts{allowed, mirror}}
	c.http = &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 8},
		CheckRedirect: func(next *http.Request, via []*http.Request) (err error) {
			if len(via) >= maxRedirects {
				return errors.New("too many redirects")
			}
			located, err := c.hosts.locate(next.URL)
			if err != nil {
				return fmt.Errorf("a redirect was not followed: %w", err)
			}
			next.URL = located
			return nil
		},
	}
	return c, nil
}

// Close ends the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Allows returns the reason for which nothing would be fetched from address, or nil.
func (c *Client) Allows(address string) error {
	target, err := url.Parse(address)
	if err == nil {
		_, err = c.hosts.locate(target)
	}
	return err
}

// fetch passes the body at address, and its length or -1, to read. With a payload,
// which is JSON, the request is a POST. It must change nothing, since it may be repeated.
func (c *Client) fetch(ctx context.Context, address string, payload []byte, read func(body io.Reader, length int64) error) error {
	target, err := url.Parse(address)
	if err != nil {
		return err
	}
	located, err := c.hosts.locate(target)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		if err := c.limits.wait(ctx, target.Host); err != nil {
			return err
		}
		err := c.fetchOnce(ctx, target.Host, located, payload, read)
		if _, limited := errors.AsType[*RateLimitError](err); !limited || attempt == maxAttempts {
			return err
		}
	}
}

func (c *Client) fetchOnce(ctx context.Context, host string, located *url.URL, payload []byte, read func(io.Reader, int64) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer stall.Stop()
	method := http.MethodGet
	if payload != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, located.String(), bytes.NewReader(payload))
	if err != nil {
		return err
	}
	if payload != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	// Paper and Modrinth require a name and a contact.
	request.Header.Set("User-Agent", "mcsteward/"+version.String()+" (https://github.com/mcsteward/mcsteward)")
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL = host // The whole address may be long, or one that a redirect chose.
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	pause := c.limits.note(host, response)
	shown := url.URL{Scheme: located.Scheme, Host: located.Host, Path: located.Path}
	switch response.StatusCode {
	case http.StatusOK:
		return read(watchedReader{response.Body, stall}, response.ContentLength)
	case http.StatusNotFound:
		return fmt.Errorf("%.300s: %w", &shown, ErrNotFound)
	case http.StatusTooManyRequests:
		return &RateLimitError{Host: host, Wait: pause}
	}
	return fmt.Errorf("%.300s answered %d %s", &shown, response.StatusCode, http.StatusText(response.StatusCode))
}

type watchedReader struct {
	io.Reader
	stall *time.Timer
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.stall.Reset(stallTimeout)
	return r.Reader.Read(p)
}
