package mcp

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/mcp/viewer"
)

// appLink ties a tool to the MCP App that shows its results.
type appLink struct {
	ResourceURI string `json:"resourceUri"`
}

// pictureInfo tells the app how to ask for the next picture. Clients keep it from the model.
type pictureInfo struct {
	Tool   string       `json:"tool"`
	Extent *tool.Extent `json:"extent,omitempty"`
}

func appMeta(t tool.Tool) sdk.Meta {
	if !viewer.Shows(t.Name) {
		return nil
	}
	return sdk.Meta{"ui": appLink{viewer.URI()}}
}

func pictureMeta(name string, result tool.Result) sdk.Meta {
	if name = tool.CanonicalName(name); !viewer.Shows(name) || len(result.Images) == 0 {
		return nil
	}
	info := pictureInfo{Tool: name}
	if drawn, ok := result.Data.(interface{ Extent() tool.Extent }); ok {
		info.Extent = new(drawn.Extent())
	}
	return sdk.Meta{"mcsteward/picture": info}
}

// readApp returns nil for any other resource. A chat from before an upgrade asks
// for an older URI, and gets today's page.
func readApp(uri string) *sdk.ReadResourceResult {
	if !strings.HasPrefix(uri, viewer.URIPrefix) {
		return nil
	}
	return &sdk.ReadResourceResult{
		Cacheable: sdk.Cacheable{CacheScope: "private"},
		Contents:  []*sdk.ResourceContents{{URI: uri, MIMEType: viewer.MIMEType, Text: viewer.HTML()}},
	}
}
