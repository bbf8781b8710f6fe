package mcp

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func (s *tokenState) callTool(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	ctx, release := s.inSession.bind(ctx, call.Session.ID())
	defer release()
	return CallOfferingLink(ctx, call, s.runTool)
}

func (s *tokenState) runTool(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	progress := newProgressRelay(ctx, call)
	request := dispatch.Request{Tool: call.Params.Name, Args: call.Params.Arguments, Via: audit.ViaCall, OnProgress: progress.report}
	var result tool.Result
	var err error
	if call.Params.RequestState != "" {
		// The client repeats a call that was put to the owner. Running it again could do its work twice.
		state := parseResumption(call.Params.RequestState)
		result, err = s.AwaitApproval(ctx, request, state.request, state.patience)
	} else {
		result, err = s.InvokePaged(ctx, request)
	}
	progress.finish()
	// This is a protocol error, unlike every other failure of a call.
	if unknown, ok := errors.AsType[dispatch.UnknownToolError](err); ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: unknown.Error()}
	}
	reply := &sdk.CallToolResult{IsError: err != nil, Content: []sdk.Content{&sdk.TextContent{Text: result.Text}}, Meta: pictureMeta(call.Params.Name, result)}
	for _, image := range result.Images {
		reply.Content = append(reply.Content, &sdk.ImageContent{MIMEType: image.MIMEType, Data: image.Data})
	}
	if waiting, ok := errors.AsType[*dispatch.WaitingError](err); ok && waiting.URL != "" {
		reply.Meta = sdk.Meta{approvalKey: approvalLink{waiting.ID, waiting.URL}}
	}
	return reply, nil
}
