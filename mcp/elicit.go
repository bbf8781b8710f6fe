package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// approvalKey names the link in a result's metadata, and the question in a client's answers.
const approvalKey = "mcsteward/approval"

// approvalLink leads to a waiting request on the owner's page. It signs nobody in.
type approvalLink struct {
	Request int    `json:"request"`
	URL     string `json:"url"`
}

// resumption is what a repeated call is to wait for. The client holds it, so it is not trusted.
type resumption struct {
	request  int
	patience time.Duration
}

func (r resumption) String() string {
	return fmt.Sprintf("%d %d", r.request, r.patience.Milliseconds())
}

// parseResumption gives request 0, which does not exist, for any other text.
func parseResumption(state string) (r resumption) {
	var millis int64
	_, _ = fmt.Sscanf(state, "%d %d", &r.request, &millis)
	r.patience = time.Duration(min(max(millis, 0), tool.Patience.Milliseconds())) * time.Millisecond
	return r
}

// CallFunc answers one call of a tool.
type CallFunc func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error)

// CallOfferingLink runs a call. If that waits for approval and the client can open
// links, its user is offered the owner's page, and the call goes on to wait for the outcome.
func CallOfferingLink(ctx context.Context, call *sdk.CallToolRequest, run CallFunc) (*sdk.CallToolResult, error) {
	if answer, ok := call.Params.InputResponses[approvalKey].(*sdk.ElicitResult); ok {
		return run(ctx, resumed(call, parseResumption(call.Params.RequestState), answer))
	}
	deadline := time.Now().Add(tool.Patience)
	result, err := run(ctx, call)
	if err != nil || call.Params.RequestState != "" || !opensLinks(call.ClientCapabilities()) {
		return result, err
	}
	link, ok := linkIn(result)
	if !ok {
		return result, nil
	}
	question := &sdk.ElicitParams{
		Mode: "url", URL: link.URL,
		Message: fmt.Sprintf("Request %d waits for the server's owner. If that is you, open your page to see it, and approve or deny it there.", link.Request),
	}
	if call.ProtocolVersion() >= firstStatelessRevision {
		state := resumption{link.Request, tool.Patience}
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{approvalKey: question}, RequestState: state.String()}, nil
	}
	// Older revisions ask within the call, whose client will not wait for ever.
	asking, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	question.ElicitationID = rand.Text()
	answer, err := call.Session.Elicit(asking, question)
	if err != nil {
		answer = &sdk.ElicitResult{Action: "cancel"}
	}
	return run(ctx, resumed(call, resumption{link.Request, time.Until(deadline)}, answer))
}

// resumed returns the call again, to wait for its request. It waits only if the user took the link.
func resumed(call *sdk.CallToolRequest, state resumption, answer *sdk.ElicitResult) *sdk.CallToolRequest {
	if answer.Action != "accept" {
		state.patience = 0
	}
	again, params := *call, *call.Params
	params.RequestState, again.Params = state.String(), &params
	return &again
}

func opensLinks(client *sdk.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && client.Elicitation.URL != nil
}

// linkIn reads the metadata as JSON, since behind a bridge it has been on the wire.
func linkIn(result *sdk.CallToolResult) (link approvalLink, ok bool) {
	encoded, err := json.Marshal(result.Meta[approvalKey])
	return link, err == nil && json.Unmarshal(encoded, &link) == nil && link.URL != ""
}
