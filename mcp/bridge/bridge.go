// Package bridge serves an endpoint to a client that speaks only stdio. It is a
// full client on one side and a full server on the other, so either MCP era
// works, and the client's session outlives any restart of the endpoint.
package bridge

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/remote"
)

// restartGrace is how long a request waits for an endpoint that is not listening.
const restartGrace = 3 * time.Second

type bridge struct {
	// ctx cancels the requests under way, since closing either side waits for them.
	ctx    context.Context
	link   *remote.Link
	server *sdk.Server

	mu sync.Mutex
	// subscribed counts the client's subscriptions by URI, to renew them with each session.
	subscribed map[string]int
}

// Serve relays standard input and output until the client leaves or ctx ends.
func Serve(ctx context.Context, locate func() (remote.Target, error)) error {
	ctx, cancel := context.WithCancel(ctx)
	b := &bridge{ctx: ctx, subscribed: map[string]int{}}
	options := mcp.ServerOptions()
	options.SubscribeHandler, options.UnsubscribeHandler = b.subscribe, b.unsubscribe
	b.server = sdk.NewServer(mcp.Identity(), options)
	b.server.AddReceivingMiddleware(b.relay)
	b.link = remote.LinkTo(locate, remote.Events{
		ListsChanged: func() { b.announceLists(ctx) },
		ResourceUpdated: func(update *sdk.ResourceUpdatedNotificationParams) {
			_ = b.server.ResourceUpdated(ctx, &sdk.ResourceUpdatedNotificationParams{URI: update.URI}) // It reports no failures.
		},
	})
	closed := make(chan struct{})
	safe.Go("keeping the link", func() {
		defer close(closed)
		b.stayConnected(ctx)
	})
	err := b.server.Run(ctx, mcp.Stdio())
	cancel()
	<-closed
	return err
}

func (b *bridge) stayConnected(ctx context.Context) {
	wasDown := false
	b.link.Keep(ctx, func(session *sdk.ClientSession) {
		if !wasDown {
			return
		}
		slog.Info("connected to the endpoint")
		b.announceLists(ctx)
		b.mu.Lock()
		uris := slices.Collect(maps.Keys(b.subscribed))
		b.mu.Unlock()
		for _, uri := range uris {
			if session.Subscribe(ctx, &sdk.SubscribeParams{URI: uri}) == nil {
				// The resource may have changed while the link was down.
				_ = b.server.ResourceUpdated(ctx, &sdk.ResourceUpdatedNotificationParams{URI: uri})
			}
		}
	}, func(err error) {
		wasDown = true
		slog.Warn(err.Error())
	})
}

func (b *bridge) announceLists(ctx context.Context) {
	for session := range b.server.Sessions() {
		// A notification fails only if the client has left.
		_ = session.NotifyToolListChanged(ctx, &sdk.ToolListChangedParams{})
		_ = session.NotifyResourceListChanged(ctx, &sdk.ResourceListChangedParams{})
		_ = session.NotifyPromptListChanged(ctx, &sdk.PromptListChangedParams{})
	}
}

// relay sends on what only the endpoint can answer. Each request is built anew,
// since its metadata belongs to the client's era and not to the link's.
func (b *bridge) relay(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(b.ctx, cancel)()
		switch r := request.(type) {
		case *sdk.CallToolRequest:
			return mcp.CallOfferingLink(ctx, r, b.callTool)
		case *sdk.ListToolsRequest:
			return forward(ctx, b, (*sdk.ClientSession).ListTools, &sdk.ListToolsParams{Cursor: orZero(r.Params).Cursor})
		case *sdk.ListResourcesRequest:
			return forward(ctx, b, (*sdk.ClientSession).ListResources, nil)
		case *sdk.ListResourceTemplatesRequest:
			return forward(ctx, b, (*sdk.ClientSession).ListResourceTemplates, nil)
		case *sdk.ListPromptsRequest:
			return forward(ctx, b, (*sdk.ClientSession).ListPrompts, nil)
		case *sdk.ReadResourceRequest:
			return forward(ctx, b, (*sdk.ClientSession).ReadResource, &sdk.ReadResourceParams{URI: r.Params.URI})
		case *sdk.GetPromptRequest:
			return forward(ctx, b, (*sdk.ClientSession).GetPrompt, &sdk.GetPromptParams{Name: r.Params.Name, Arguments: r.Params.Arguments})
		case *sdk.CompleteRequest:
			return forward(ctx, b, (*sdk.ClientSession).Complete, &sdk.CompleteParams{Ref: r.Params.Ref, Argument: r.Params.Argument})
		}
		return next(ctx, method, request)
	}
}

func orZero[T any](params *T) (value T) {
	if params != nil {
		value = *params
	}
	return value
}

func forward[Params any, Result sdk.Result](ctx context.Context, b *bridge, send func(*sdk.ClientSession, context.Context, Params) (Result, error), params Params) (sdk.Result, error) {
	b.awaitEndpoint(ctx)
	result, err := remote.Do(ctx, b.link, func(session *sdk.ClientSession) (Result, error) { return send(session, ctx, params) })
	if err != nil {
		return nil, wireError(err)
	}
	return result, nil
}

// awaitEndpoint waits briefly for an endpoint that is restarting. If it stays down, the request itself reports why.
func (b *bridge) awaitEndpoint(ctx context.Context) {
	for deadline := time.Now().Add(restartGrace); time.Now().Before(deadline); time.Sleep(restartGrace / 30) {
		_, err := b.link.Session(ctx)
		if unreachable, ok := errors.AsType[*remote.UnreachableError](err); !ok || !unreachable.Down {
			return
		}
	}
}

// wireError passes the endpoint's own protocol errors on unchanged.
func wireError(err error) error {
	if refusal, ok := remote.ProtocolError(err); ok {
		return refusal
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}

func (b *bridge) callTool(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var onProgress func(*sdk.ProgressNotificationParams)
	if token := call.Params.GetProgressToken(); token != nil {
		onProgress = func(p *sdk.ProgressNotificationParams) {
			_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // A lost report costs nothing.
				ProgressToken: token, Message: p.Message, Progress: p.Progress, Total: p.Total,
			})
		}
	}
	b.awaitEndpoint(ctx)
	params := remote.Params(call.Params.Name, call.Params.Arguments)
	params.RequestState = call.Params.RequestState
	result, err := b.link.CallTool(ctx, params, onProgress)
	if refusal, ok := remote.ProtocolError(err); ok {
		return nil, refusal
	} else if err != nil {
		// A model sees a failed result, but often not a protocol error.
		result = &sdk.CallToolResult{}
		result.SetError(err)
	}
	return result, nil
}

func (b *bridge) subscribe(ctx context.Context, request *sdk.SubscribeRequest) error {
	uri := request.Params.URI
	b.awaitEndpoint(ctx)
	_, err := remote.Do(ctx, b.link, func(session *sdk.ClientSession) (struct{}, error) {
		return struct{}{}, session.Subscribe(ctx, &sdk.SubscribeParams{URI: uri})
	})
	if err != nil {
		return wireError(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribed[uri]++
	return nil
}

// unsubscribe leaves the endpoint's subscription to lapse with its session; our server drops the updates.
func (b *bridge) unsubscribe(_ context.Context, request *sdk.UnsubscribeRequest) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribed[request.Params.URI]--; b.subscribed[request.Params.URI] <= 0 {
		delete(b.subscribed, request.Params.URI)
	}
	return nil
}
