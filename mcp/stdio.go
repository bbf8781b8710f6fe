package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/access"
)

// ServeStdio serves one client on standard input and output, as profile, until
// it leaves or ctx ends. Whoever starts the process needs no token.
func (s *Service) ServeStdio(ctx context.Context, profile *access.Profile) error {
	seat := newSeat(s, "", profile)
	defer seat.revoke()
	defer context.AfterFunc(ctx, seat.revoke)()
	return seat.mcpServer().Run(ctx, &sdk.StdioTransport{})
}
