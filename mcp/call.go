package mcp

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
)

func (s *tokenState) callTool(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	ctx, release := s.inSession.bind(ctx, call.Session.ID())
	defer release()
	progress := newProgressRelay(ctx, call)
	result, err := s.InvokePaged(ctx, dispatch.Request{Tool: call.Params.Name, Args: call.Params.Arguments, Via: audit.ViaCall, OnProgress: progress.report})
	progress.finish()
	// This is a protocol error, unlike every other failure of a call.
	if unknown, ok := errors.AsType[dispatch.UnknownToolError](err); ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: unknown.Error()}
	}
	reply := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: result.Text}}}
	for _, image := range result.Images {
		reply.Content = append(reply.Content, &sdk.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	return reply, nil
}
