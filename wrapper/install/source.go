package install

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/version"
)

// MirrorVariable names the environment variable that points downloads at a
// mirror. With it set to M, https://host/path is fetched from M/host/path.
const MirrorVariable = "MCSTEWARD_MIRROR"

const (
	maxListingBytes  = 32 << 20
	maxDownloadBytes = 1 << 30
	maxRedirects     = 10
	// stallTimeout is how long a service may send nothing.
	stallTimeout = time.Minute
)

var (
	errNotFound = errors.New("not found")
	errStalled  = errors.New("the connection stalled")
)

// source fetches from the download services. One goroutine uses it.
type source struct {
	client  *http.Client
	mirror  *url.URL
	staging string
	show    report
}

func newSource(staging string, show report) (*source, error) {
	s := &source{staging: staging, show: show, client: &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if len(via) >= maxRedirects {
				return errors.New("too many redirects")
			}
			return checkSecure(next.URL)
		},
	}}
	if address := os.Getenv(MirrorVariable); address != "" {
		var err error
		if s.mirror, err = url.Parse(address); err == nil {
			err = checkSecure(s.mirror)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", MirrorVariable, err)
		}
	}
	return s, nil
}

// checkSecure refuses to fetch code over a connection that others could alter.
func checkSecure(address *url.URL) error {
	loopback := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	if address.Scheme == "https" || address.Scheme == "http" && loopback {
		return nil
	}
	return fmt.Errorf("%s is not an https address", address.Redacted())
}

func (s *source) locate(address string) (string, error) {
	target, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	if s.mirror != nil && target.Host != s.mirror.Host {
		return strings.TrimSuffix(s.mirror.String(), "/") + "/" + target.Host + target.RequestURI(), nil
	}
	return address, checkSecure(target)
}

// get passes the body at address, and its length or -1, to read.
func (s *source) get(ctx context.Context, address string, read func(body io.Reader, length int64) error) error {
	located, err := s.locate(address)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, located, nil)
	if err != nil {
		return err
	}
	// Paper's service requires a name and a contact.
	request.Header.Set("User-Agent", "mcsteward/"+version.String()+" (https://github.com/mcsteward/mcsteward)")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return read(watchedReader{response.Body, stall}, response.ContentLength)
	case http.StatusNotFound:
		return fmt.Errorf("%s: %w", request.URL.Redacted(), errNotFound)
	}
	return fmt.Errorf("%s answered %d %s", request.URL.Redacted(), response.StatusCode, http.StatusText(response.StatusCode))
}

type watchedReader struct {
	io.Reader
	stall *time.Timer
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.stall.Reset(stallTimeout)
	return r.Reader.Read(p)
}

// checksum is a published digest. Its zero value stands for none.
type checksum struct {
	algorithm func() hash.Hash
	hex       string
}

// copyChecked copies body to out, and fails if it is too long or does not match.
func (c checksum) copyChecked(out io.Writer, body io.Reader, limit int64) (int64, error) {
	var digest hash.Hash
	if c.algorithm != nil {
		digest = c.algorithm()
		out = io.MultiWriter(out, digest)
	}
	length, err := io.Copy(out, io.LimitReader(body, limit+1))
	switch {
	case err != nil:
		return length, err
	case length > limit:
		return length, fmt.Errorf("it is longer than %d bytes", limit)
	case digest != nil && !strings.EqualFold(hex.EncodeToString(digest.Sum(nil)), c.hex):
		return length, fmt.Errorf("its checksum is %x, not the published %q", digest.Sum(nil), c.hex)
	}
	return length, nil
}

// list fetches the JSON document at address.
func list[Document any](ctx context.Context, from *source, address string, sum checksum) (document Document, err error) {
	err = from.get(ctx, address, func(body io.Reader, _ int64) error {
		var text strings.Builder
		_, err := sum.copyChecked(&text, body, maxListingBytes)
		if err == nil {
			err = json.Unmarshal([]byte(text.String()), &document)
		}
		if err != nil {
			return fmt.Errorf("reading %s: %w", address, err)
		}
		return nil
	})
	return document, err
}

// file is something to download.
type file struct {
	title   string
	address string
	size    int64 // 0 if not published
	sum     checksum
}

// download returns the path of a verified copy in the staging folder.
func (s *source) download(ctx context.Context, f file) (string, error) {
	out, err := os.CreateTemp(s.staging, "")
	if err != nil {
		return "", err
	}
	err = s.get(ctx, f.address, func(body io.Reader, length int64) error {
		meter := s.show.meter(f.title, cmp.Or(f.size, length))
		defer meter.finish()
		_, err := f.sum.copyChecked(io.MultiWriter(out, meter), body, min(cmp.Or(max(f.size, 0), maxDownloadBytes), maxDownloadBytes))
		return err
	})
	if err = errors.Join(err, out.Chmod(0o644), out.Sync(), out.Close()); err != nil {
		return "", fmt.Errorf("downloading %s failed, and nothing of it was kept: %w", f.title, err)
	}
	return out.Name(), nil
}
