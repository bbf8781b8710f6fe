package mcp

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// listing names what a token's server offers at present.
type listing struct {
	tools, resources, templates, prompts []string
}

// refreshListing brings the server, if there is one yet, in line with the profile and catalogue.
func (s *tokenState) refreshListing() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		s.list(s.Granted())
	}
}

// list adds before it removes, so that no client sees a kept tool missing. The caller holds s.mu.
func (s *tokenState) list(granted tool.Set) {
	var now listing
	for _, t := range granted.Tools {
		// The SDK panics on a malformed schema, which a mounted server may send.
		err := safe.Call("listing "+t.Name, func() error {
			s.server.AddTool(Describe(t), s.callTool)
			return nil
		})
		if err != nil {
			slog.Warn("leaving out a tool whose schema is not valid", "tool", t.Name)
			continue
		}
		now.tools = append(now.tools, t.Name)
	}
	for _, r := range granted.Resources {
		uri := ResourceURI(r)
		if r.Param == "" {
			s.server.AddResource(&sdk.Resource{URI: uri, Name: r.Tool, Description: r.Description, MIMEType: plainText}, s.readResource)
			now.resources = append(now.resources, uri)
			continue
		}
		s.server.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: uri, Name: r.Tool, Description: r.Description, MIMEType: plainText}, s.readResource)
		now.templates = append(now.templates, uri)
	}
	for _, prompt := range granted.Prompts {
		s.server.AddPrompt(&sdk.Prompt{Name: prompt.Name, Description: prompt.Description}, promptHandler(prompt))
		now.prompts = append(now.prompts, prompt.Name)
	}
	s.server.RemoveTools(without(s.listed.tools, now.tools)...)
	s.server.RemoveResources(without(s.listed.resources, now.resources)...)
	s.server.RemoveResourceTemplates(without(s.listed.templates, now.templates)...)
	s.server.RemovePrompts(without(s.listed.prompts, now.prompts)...)
	s.listed = now
}

func without(names, kept []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(kept, name) })
}

func promptHandler(prompt tool.Prompt) sdk.PromptHandler {
	return func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		message := &sdk.PromptMessage{Role: "user", Content: &sdk.TextContent{Text: prompt.Text}}
		return &sdk.GetPromptResult{Description: prompt.Description, Messages: []*sdk.PromptMessage{message}}, nil
	}
}

// Describe returns a tool as tools/list shows it.
func Describe(t tool.Tool) *sdk.Tool {
	described := &sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: t.RawInput, Meta: appMeta(t)}
	if t.Input != nil {
		input := *t.Input
		if t.Long {
			input.Properties = append(slices.Clone(input.Properties), tool.Property{Name: dispatch.PageArgument, Schema: &tool.Schema{Type: tool.String}})
		}
		raw, _ := json.Marshal(&input) // A Schema holds nothing that can fail to marshal.
		described.InputSchema = json.RawMessage(raw)
	}
	// A client takes a missing hint for the worst, and then asks its user before every call.
	described.Annotations = &sdk.ToolAnnotations{
		ReadOnlyHint: t.Effect == tool.Reads, IdempotentHint: t.Effect == tool.Reads,
		DestructiveHint: new(t.Effect == tool.Destroys), OpenWorldHint: &t.OpenWorld,
	}
	return described
}
