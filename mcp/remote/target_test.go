package remote

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAConnectionIsKeptWhenACallEndsJustBeforeItsStream(t *testing.T) {
	const calls = 20
	var connections atomic.Int32
	answered := make(chan struct{})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-answered
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	transport, err := Target{URL: server.URL}.Transport()
	testkit.Check(t, err)
	for range calls {
		ctx, cancel := context.WithCancel(t.Context())
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, nil)
		testkit.Check(t, err)
		response, err := transport.(*sdk.StreamableClientTransport).HTTPClient.Do(request)
		cancel()
		testkit.Check(t, err)
		answered <- struct{}{}
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
	}
	if opened := connections.Load(); opened > calls/4 {
		t.Errorf("%d calls opened %d connections", calls, opened)
	}
}
