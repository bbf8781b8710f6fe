package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	resourceScheme = "minecraft-server-mcp://"
	plainText      = "text/plain"
	// maxCompletions is the protocol's limit.
	maxCompletions = 100
)

// ResourceURI returns a resource's URI, which is a template if it has a parameter.
func ResourceURI(resource tool.Resource) string {
	if resource.Param == "" {
		return resourceScheme + resource.Path
	}
	return resourceScheme + resource.Path + "{?" + resource.Param + "}"
}

// resourceRef is a resource with the value of its parameter.
type resourceRef struct {
	tool.Resource
	value string
}

// resolve reads a URI or its template. Clients differ in what they escape, so
// the query is taken as typed, and a plus stays a plus: file names hold them.
func (s *Service) resolve(uri string) (resourceRef, error) {
	address, query, _ := strings.Cut(uri, "?")
	address = strings.TrimSuffix(address, "{")
	for _, resource := range s.dispatcher.Catalog().Resources {
		if address != resourceScheme+resource.Path {
			continue
		}
		escaped, given := strings.CutPrefix(query, resource.Param+"=")
		if !given && query != "" && query != resource.Param+"}" {
			break
		}
		ref := resourceRef{Resource: resource}
		if given {
			var err error
			if ref.value, err = url.PathUnescape(escaped); err != nil {
				return ref, invalidParams(fmt.Errorf("the URI's %s: %w", resource.Param, err))
			}
		}
		return ref, nil
	}
	return resourceRef{}, sdk.ResourceNotFoundError(uri)
}

func invalidParams(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}

func (s *tokenState) readResource(ctx context.Context, read *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	if app := readApp(read.Params.URI); app != nil {
		return app, nil
	}
	ref, err := s.service.resolve(read.Params.URI)
	if err != nil {
		return nil, err
	}
	var args json.RawMessage
	if ref.value != "" {
		if args, err = json.Marshal(map[string]string{ref.Param: ref.value}); err != nil {
			return nil, err
		}
	}
	result, err := s.InvokePaged(ctx, dispatch.Request{Tool: ref.Tool, Args: args, Via: audit.ViaResource})
	if err != nil {
		return nil, invalidParams(err)
	}
	return &sdk.ReadResourceResult{
		Cacheable: sdk.Cacheable{CacheScope: "private"},
		Contents:  []*sdk.ResourceContents{{URI: read.Params.URI, MIMEType: plainText, Text: result.Text}},
	}, nil
}

// resolveGranted is resolve for uses that do not go on to call the tool.
func (s *tokenState) resolveGranted(uri string) (resourceRef, error) {
	ref, err := s.service.resolve(uri)
	if err == nil && !s.Grants(ref.Tool) {
		return ref, sdk.ResourceNotFoundError(uri)
	}
	return ref, err
}

func (s *tokenState) complete(ctx context.Context, request *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
	values := []string{}
	if target := request.Params.Ref; target != nil && target.URI != "" {
		ref, err := s.resolveGranted(target.URI)
		if err != nil {
			return nil, err
		}
		if request.Params.Argument.Name == ref.Param {
			values = append(values, s.Complete(ctx, ref.Resource, request.Params.Argument.Value)...)
		}
	}
	return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{
		Values: values[:min(len(values), maxCompletions)], HasMore: len(values) > maxCompletions,
	}}, nil
}
