package mcp

import (
	"context"
	"io"
	"net/http"
)

const (
	// A body costs about ten times its size while it is served, so only
	// maxLargeBodies of one token's may pass largeBodyBytes at once. The others wait.
	largeBodyBytes = 64 << 10
	maxLargeBodies = 4
)

// meteredBody takes one of its token's turns once it proves large; a chunked one does not say so beforehand.
type meteredBody struct {
	io.ReadCloser
	ctx     context.Context
	turns   chan struct{}
	read    int
	hasTurn bool
}

// meterBody replaces r's body. The caller releases it when the request has been answered.
func (s *tokenState) meterBody(r *http.Request) (release func()) {
	body := &meteredBody{ReadCloser: r.Body, ctx: r.Context(), turns: s.largeBodies}
	r.Body = body
	return func() {
		if body.hasTurn {
			<-body.turns
		}
	}
}

func (b *meteredBody) Read(buffer []byte) (int, error) {
	if b.read > largeBodyBytes && !b.hasTurn {
		select {
		case b.turns <- struct{}{}:
			b.hasTurn = true
		case <-b.ctx.Done():
			return 0, context.Cause(b.ctx)
		}
	}
	n, err := b.ReadCloser.Read(buffer)
	b.read += n
	return n, err
}
