package mcp

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	legacyStreamPath  = "/sse"
	legacyMessagePath = "/messages"
	// legacyKeepAlive keeps proxies and clients from ending a silent stream.
	legacyKeepAlive = 30 * time.Second
)

// legacySessions serves the HTTP+SSE transport of revision 2024-11-05. The
// SDK's own handler lets any token post to any session, so it is not used.
type legacySessions struct {
	mu   sync.Mutex
	byID map[string]legacySession
}

type legacySession struct {
	owner     *tokenState
	transport *sdk.SSEServerTransport
}

func (l *legacySessions) serveStream(w http.ResponseWriter, r *http.Request, owner *tokenState) {
	if !allowOnly(http.MethodGet, w, r) {
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	id := rand.Text()
	stream := &eventStream{ResponseWriter: w}
	defer stream.end()
	transport := &sdk.SSEServerTransport{Endpoint: legacyMessagePath + "?sessionId=" + id, Response: stream, MaxRequestBodyBytes: maxRequestBytes}
	session, err := l.connect(r.Context(), id, legacySession{owner, transport})
	if err != nil {
		return // The client left before the first event.
	}
	defer l.forget(id)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	go func() {
		_ = session.Wait() // However it ended, the stream ends with it.
		cancel()
	}()
	for keepAlive := time.Tick(legacyKeepAlive); ; {
		select {
		case <-keepAlive:
			_, _ = stream.Write([]byte(":\n\n")) // A failed write also ends ctx.
			stream.Flush()
		case <-ctx.Done():
			closeEach([]*sdk.ServerSession{session})
			return
		}
	}
}

// connect holds the lock throughout, because connecting tells the client the id and it may post at once.
func (l *legacySessions) connect(ctx context.Context, id string, session legacySession) (*sdk.ServerSession, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	connected, err := session.owner.mcpServer().Connect(ctx, session.transport, nil)
	if err == nil {
		if l.byID == nil {
			l.byID = map[string]legacySession{}
		}
		l.byID[id] = session
	}
	return connected, err
}

func (l *legacySessions) forget(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byID, id)
}

func (l *legacySessions) serveMessage(w http.ResponseWriter, r *http.Request, sender *tokenState) {
	if !allowOnly(http.MethodPost, w, r) {
		return
	}
	l.mu.Lock()
	session, open := l.byID[r.URL.Query().Get("sessionId")]
	l.mu.Unlock()
	switch {
	case !open:
		http.Error(w, "session not found", http.StatusNotFound)
	case session.owner != sender:
		http.Error(w, "the session belongs to another token", http.StatusForbidden)
	default:
		session.transport.ServeHTTP(w, r)
	}
}

func allowOnly(method string, w http.ResponseWriter, r *http.Request) bool {
	if r.Method != method {
		w.Header().Set("Allow", method)
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	}
	return r.Method == method
}

// eventStream lets the session and the keep-alive share a response, and keeps
// a call that outlives the request from writing to it.
type eventStream struct {
	http.ResponseWriter
	mu    sync.Mutex
	ended bool
}

func (s *eventStream) Write(event []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return 0, http.ErrAbortHandler
	}
	return s.ResponseWriter.Write(event)
}

func (s *eventStream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		_ = http.NewResponseController(s.ResponseWriter).Flush() // The next write reports the failure.
	}
}

func (s *eventStream) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
}
