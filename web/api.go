package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// sessionHeader carries the session's secret. A cookie would also be sent to every other
	// port of the host, and with other sites' requests; the browser's storage is one origin's alone.
	sessionHeader = "Mcsteward-Session"
	// maxBodyBytes is far above the longest command that the game takes.
	maxBodyBytes = 256 << 10
	// compressFrom is the size from which an answer is worth compressing for a phone.
	compressFrom = 16 << 10
)

// request is one request of the API. All are POSTs, since browsers then always say their origin.
type request struct {
	*http.Request
	origin string
	body   json.RawMessage
	// session is empty while signing in.
	session Session
}

func (r request) decode(into any) error {
	if err := json.Unmarshal(r.body, into); err != nil {
		return fmt.Errorf("the request cannot be read: %w", err)
	}
	return nil
}

// handler returns a picture, or a value to send as JSON.
type handler func(request) (answer any, err error)

// picture is a PNG.
type picture []byte

// failure answers a request that was understood and did not succeed. Its status is 200, since that is an everyday
// answer, as when the server is down, and a browser logs every other status as an error of the page.
type failure struct {
	Error string `json:"error"`
	// SignedOut tells the page that its secret is not valid.
	SignedOut bool `json:"signedOut,omitempty"`
}

var errSignedOut = errors.New("this browser is not signed in")

// open serves a handler to anyone.
func open(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, ok := secureOrigin(r)
		if !ok {
			http.Error(w, needsHTTPS, http.StatusForbidden)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
		if err != nil {
			http.Error(w, "the request is incomplete, or over 256 KiB", http.StatusRequestEntityTooLarge)
			return
		}
		var answer any
		err = safe.Call("the owner's page", func() (err error) {
			answer, err = handle(request{Request: r, origin: origin, body: body})
			return err
		})
		if err != nil {
			answer = failure{err.Error(), errors.Is(err, errSignedOut)}
		}
		reply(w, r, answer)
	})
}

// signedIn serves a handler to a session. Revoking that ends the request, and withholds its answer.
func (p *Page) signedIn(handle handler) http.Handler {
	return open(func(r request) (any, error) {
		session, alive := p.sessions.find(r.Header.Get(sessionHeader), r.origin)
		if alive == nil {
			return nil, errSignedOut
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(alive, cancel)()
		r.Request, r.session = r.WithContext(ctx), session
		answer, err := handle(r)
		if errors.Is(context.Cause(alive), errSignedOut) {
			return nil, errSignedOut
		}
		return answer, err
	})
}

// reply ignores errors of writing, since a browser that has left needs no answer.
func reply(w http.ResponseWriter, r *http.Request, answer any) {
	if png, ok := answer.(picture); ok {
		w.Header().Set("Content-Type", "image/png")
		_, _ = w.Write(png)
		return
	}
	data, err := json.Marshal(answer)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if len(data) < compressFrom || addressedToLoopback(r) || !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		_, _ = w.Write(data)
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	packer, _ := gzip.NewWriterLevel(w, gzip.StatelessCompression) // The level is a valid one.
	_, _ = packer.Write(data)
	_ = packer.Close()
}
