package mcp

import (
	"context"
	"fmt"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Limits on the URIs that one token may subscribe to.
const (
	maxSubscribedURIs = 4096
	maxURIBytes       = 4096
)

// subscriptions maps changes to the exact URIs that a token's clients spelled.
// The SDK knows which session wants which; a URI stays here after they have
// left, because the SDK does not always say so.
type subscriptions struct {
	mu      sync.Mutex
	byURI   map[string]resourceRef
	pending map[string]bool
	// delivering is set while a goroutine empties pending.
	delivering bool
}

func (s *tokenState) subscribe(_ context.Context, request *sdk.SubscribeRequest) error {
	uri := request.Params.URI
	ref, err := s.resolveGranted(uri)
	if err != nil || ref.Watch == nil {
		return err
	}
	u := &s.updates
	u.mu.Lock()
	defer u.mu.Unlock()
	if _, known := u.byURI[uri]; !known && len(u.byURI) == maxSubscribedURIs || len(uri) > maxURIBytes {
		return invalidParams(fmt.Errorf("a token may subscribe to %d different URIs of up to %d bytes", maxSubscribedURIs, maxURIBytes))
	}
	if u.byURI == nil {
		u.byURI, u.pending = map[string]resourceRef{}, map[string]bool{}
	}
	u.byURI[uri] = ref
	return nil
}

func (s *Service) watch(resource tool.Resource) {
	resource.Watch(s.dispatcher.Context(), func(value string) {
		for _, state := range s.allTokens() {
			if state.Grants(resource.Tool) {
				state.queueUpdate(resource.Path, value)
			}
		}
	})
}

// queueUpdate never waits: delivery to a stalled client can take seconds.
func (s *tokenState) queueUpdate(path, value string) {
	u := &s.updates
	u.mu.Lock()
	defer u.mu.Unlock()
	for uri, ref := range u.byURI {
		if ref.Path == path && s.concerns(ref, value) {
			u.pending[uri] = true
		}
	}
	if len(u.pending) > 0 && !u.delivering {
		u.delivering = true
		safe.Go("delivering resource updates", func() {
			for uri, more := u.next(); more; uri, more = u.next() {
				_ = s.mcpServer().ResourceUpdated(s.Context(), &sdk.ResourceUpdatedNotificationParams{URI: uri}) // It reports no failures.
			}
		})
	}
}

func (s *tokenState) concerns(ref resourceRef, changed string) bool {
	if ref.Concerns != nil {
		return ref.Concerns(s.Profile(), ref.value, changed)
	}
	return changed == "" || strings.EqualFold(ref.value, changed)
}

func (u *subscriptions) next() (uri string, more bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for uri := range u.pending {
		delete(u.pending, uri)
		return uri, true
	}
	u.delivering = false
	return "", false
}
