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
	// maxOpenBodyBytes is for whoever is not signed in. It holds a link's key with a public key, or a signature.
	maxOpenBodyBytes = 4 << 10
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
	return secure(func(w http.ResponseWriter, r request) { serve(w, r, maxOpenBodyBytes, handle) })
}

// signedIn serves a handler to a session. Revoking that ends the request, and withholds its answer.
func (p *Page) signedIn(handle handler) http.Handler {
	return secure(func(w http.ResponseWriter, r request) {
		// This comes before the body is read, so that strangers who stall in it take no memory.
		session, alive := p.sessions.find(r.Header.Get(sessionHeader), r.origin)
		if alive == nil {
			if r.ContentLength < 0 || r.ContentLength > maxOpenBodyBytes {
				w.Header().Set("Connection", "close") // Otherwise the answer waits for the body.
			}
			reply(w, r.Request, failureOf(errSignedOut))
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(alive, cancel)()
		r.Request, r.session = r.WithContext(ctx), session
		serve(w, r, maxBodyBytes, func(r request) (answer any, err error) {
			isRevoked := func() bool { return errors.Is(context.Cause(alive), errSignedOut) }
			if !isRevoked() { // The body may have been long in coming.
				answer, err = handle(r)
			}
			if isRevoked() {
				return nil, errSignedOut
			}
			return answer, err
		})
	})
}

// secure passes on the requests whose origin may be served, with their bodies unread.
func secure(next func(http.ResponseWriter, request)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin, ok := secureOrigin(r); ok {
			next(w, request{Request: r, origin: origin})
		} else {
			http.Error(w, needsHTTPS, http.StatusForbidden)
		}
	})
}

// serve reads a body of up to limit bytes, and answers with what handle makes of it.
func serve(w http.ResponseWriter, r request, limit int64, handle handler) {
	var err error
	if r.body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit)); err != nil {
		w.Header().Set("Connection", "close")
		http.Error(w, fmt.Sprintf("the request is incomplete, or over %d KiB", limit>>10), http.StatusRequestEntityTooLarge)
		return
	}
	var answer any
	err = safe.Call("the owner's page", func() (err error) {
		answer, err = handle(r)
		return err
	})
	if err != nil {
		answer = failureOf(err)
	}
	reply(w, r.Request, answer)
}

func failureOf(err error) failure { return failure{err.Error(), errors.Is(err, errSignedOut)} }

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
