package remote

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Invoke calls a remote tool as if it were ours: a failed result is an error that holds its text.
func (l *Link) Invoke(ctx context.Context, name string, args json.RawMessage, onProgress func(tool.Progress)) (tool.Result, error) {
	reply, err := l.CallTool(ctx, Params(name, args), func(p *sdk.ProgressNotificationParams) {
		onProgress(tool.Progress{Message: p.Message, Done: p.Progress, Total: p.Total})
	})
	if err != nil {
		return tool.Result{}, err
	}
	var result tool.Result
	var texts []string
	for _, content := range reply.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, content.Text)
		case *sdk.ImageContent:
			result.Images = append(result.Images, tool.Image{MIMEType: content.MIMEType, Data: content.Data})
		default:
			encoded, _ := json.Marshal(content) // It was decoded from JSON.
			texts = append(texts, string(encoded))
		}
	}
	if len(texts) == 0 && reply.StructuredContent != nil {
		encoded, _ := json.Marshal(reply.StructuredContent) // It was decoded from JSON.
		texts = append(texts, string(encoded))
	}
	if result.Text = strings.Join(texts, "\n"); reply.IsError {
		return result, errors.New(result.Text)
	}
	return result, nil
}

// Params returns the request for a call with args, which may be empty.
func Params(name string, args json.RawMessage) *sdk.CallToolParams {
	if len(args) == 0 {
		return &sdk.CallToolParams{Name: name}
	}
	return &sdk.CallToolParams{Name: name, Arguments: args}
}

// LinkTo returns a link to the endpoint that locate names. It is asked again
// for each connection, so that a new port, CA or token is picked up.
func LinkTo(locate func() (Target, error), events Events) *Link {
	return NewLink(func() (sdk.Transport, error) {
		target, err := locate()
		if err != nil {
			return nil, err
		}
		return target.Transport()
	}, events)
}

// Summary is a tool as its server lists it.
type Summary struct {
	Name, Description string
	Arguments         map[string]Argument
	Required          []string
}

// Argument is what a schema says of one argument.
type Argument struct {
	// Type is empty unless there is a single one.
	Type          tool.Type
	Description   string
	Enum, Default json.RawMessage
}

// Summaries lists the server's tools.
func (l *Link) Summaries(ctx context.Context) ([]Summary, error) {
	return Do(ctx, l, func(session *sdk.ClientSession) (summaries []Summary, err error) {
		for listed, err := range session.Tools(ctx, nil) {
			if err != nil {
				return nil, err
			}
			summaries = append(summaries, summarize(listed))
		}
		return summaries, nil
	})
}

func summarize(listed *sdk.Tool) Summary {
	var schema struct {
		Properties map[string]Argument
		Required   []string
	}
	encoded, _ := json.Marshal(listed.InputSchema) // It was decoded from JSON.
	_ = json.Unmarshal(encoded, &schema)           // A union of types stays blank, and the rest is still read.
	return Summary{listed.Name, listed.Description, schema.Properties, schema.Required}
}

// Summary returns one tool; a blank one if the server does not list it under that name.
func (l *Link) Summary(ctx context.Context, name string) (Summary, error) {
	summaries, err := l.Summaries(ctx)
	for _, summary := range summaries {
		if summary.Name == tool.CanonicalName(name) {
			return summary, nil
		}
	}
	return Summary{}, err
}
