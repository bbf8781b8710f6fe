package remote

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp"
)

const (
	// sessionRevision has sessions, which tell a link at once when its server has gone.
	sessionRevision = "2025-11-25"
	connectTimeout  = 30 * time.Second
	firstRetry      = 100 * time.Millisecond
	longestRetry    = 5 * time.Second
)

// Events are what a link's owner hears of. Each may be nil, and must not wait for the link.
type Events struct {
	// ListsChanged fires when the server's tools, resources or prompts have changed.
	ListsChanged    func()
	ResourceUpdated func(*sdk.ResourceUpdatedNotificationParams)
}

// Link is a connection to an MCP server that is made again whenever it is needed and lost.
// It is safe for concurrent use.
type Link struct {
	dial   func() (sdk.Transport, error)
	client *sdk.Client

	// connecting admits one dialler at a time, and lets the others give up with their context.
	connecting chan struct{}
	session    atomic.Pointer[sdk.ClientSession]

	mu         sync.Mutex
	lastToken  int
	onProgress map[string]func(*sdk.ProgressNotificationParams)
}

// NewLink returns a link that calls dial for each connection, the first when it is first used.
func NewLink(dial func() (sdk.Transport, error), events Events) *Link {
	l := &Link{dial: dial, connecting: make(chan struct{}, 1), onProgress: map[string]func(*sdk.ProgressNotificationParams){}}
	options := &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}, ProgressNotificationHandler: l.routeProgress}
	if events.ListsChanged != nil {
		options.ToolListChangedHandler = func(context.Context, *sdk.ToolListChangedRequest) { events.ListsChanged() }
	}
	if events.ResourceUpdated != nil {
		options.ResourceUpdatedHandler = func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { events.ResourceUpdated(r.Params) }
	}
	l.client = sdk.NewClient(mcp.Identity(), options)
	return l
}

// Current returns the open session, or nil.
func (l *Link) Current() *sdk.ClientSession { return l.session.Load() }

// Session returns the open session, connecting if there is none.
func (l *Link) Session(ctx context.Context) (*sdk.ClientSession, error) {
	if session := l.session.Load(); session != nil {
		return session, nil
	}
	select {
	case l.connecting <- struct{}{}:
		defer func() { <-l.connecting }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if session := l.session.Load(); session != nil {
		return session, nil
	}
	transport, err := l.dial()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	session, err := l.client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: sessionRevision})
	if err != nil {
		return nil, unwrapSDKError(err)
	}
	l.session.Store(session)
	return session, nil
}

// Close ends the present session.
func (l *Link) Close() { l.drop(l.session.Load()) }

func (l *Link) drop(session *sdk.ClientSession) {
	if session != nil && l.session.CompareAndSwap(session, nil) {
		_ = session.Close() // The server may be gone already.
	}
}

// Keep holds the link open until ctx ends, then closes it. It calls up with
// each new session, and down with each failure that differs from the last.
func (l *Link) Keep(ctx context.Context, up func(*sdk.ClientSession), down func(error)) {
	defer l.Close()
	for retry, said := firstRetry, ""; ; retry = min(2*retry, longestRetry) {
		session, err := l.Session(ctx)
		if err == nil {
			began := time.Now()
			release := context.AfterFunc(ctx, l.Close)
			up(session)
			_ = session.Wait() // The next attempt to connect gives a clearer error.
			release()
			l.drop(session)
			if err, said = errors.New("the connection ended; connecting again"), ""; time.Since(began) > longestRetry {
				retry = firstRetry
			}
		}
		if ctx.Err() == nil && err.Error() != said {
			said = err.Error()
			down(err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(retry):
		}
	}
}

// Do runs request on the link's session. It tries a new session only when the
// old one's failure shows that the server never took the request.
func Do[Result any](ctx context.Context, l *Link, request func(*sdk.ClientSession) (Result, error)) (result Result, err error) {
	for range 2 {
		var session *sdk.ClientSession
		if session, err = l.Session(ctx); err != nil {
			break
		}
		result, err = request(session)
		if _, unsent := errors.AsType[*UnreachableError](err); !unsent && !errors.Is(err, sdk.ErrSessionMissing) {
			break
		}
		l.drop(session)
	}
	return result, unwrapSDKError(err)
}

// unwrapSDKError strips the SDK's layers from an error that already explains itself.
func unwrapSDKError(err error) error {
	if unreachable, ok := errors.AsType[*UnreachableError](err); ok {
		return unreachable
	}
	if refusal, ok := ProtocolError(err); ok {
		return refusal
	}
	return err
}

// CallTool calls a tool, and passes its progress to onProgress unless that is nil.
func (l *Link) CallTool(ctx context.Context, params *sdk.CallToolParams, onProgress func(*sdk.ProgressNotificationParams)) (*sdk.CallToolResult, error) {
	if onProgress != nil {
		l.mu.Lock()
		l.lastToken++
		token := strconv.Itoa(l.lastToken)
		l.onProgress[token] = onProgress
		l.mu.Unlock()
		defer func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			delete(l.onProgress, token)
		}()
		params.SetProgressToken(token)
	}
	return Do(ctx, l, func(session *sdk.ClientSession) (*sdk.CallToolResult, error) { return session.CallTool(ctx, params) })
}

func (l *Link) routeProgress(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
	l.mu.Lock()
	onProgress := l.onProgress[fmt.Sprint(request.Params.ProgressToken)]
	l.mu.Unlock()
	if onProgress != nil {
		onProgress(request.Params)
	}
}

// ProtocolError returns the server's refusal of a request's parameters, such as an unknown tool.
func ProtocolError(err error) (*jsonrpc.Error, bool) {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return refusal, ok && refusal.Code == jsonrpc.CodeInvalidParams
}
