// Package viewer is the MCP App that shows the map and a bot's view inside a client.
// It is one static page. It has no network and no rights of its own: the client
// makes its calls, with the client's token.
package viewer

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"sync"
)

const (
	// Extension is the name under which MCP Apps are announced.
	Extension = "io.modelcontextprotocol/ui"
	// MIMEType marks a resource as an MCP App.
	MIMEType = "text/html;profile=mcp-app"
	// URIPrefix starts the page's URI in every release.
	URIPrefix = "ui://mcsteward/viewer-"
)

// Tools are those whose pictures the page shows. It calls no others, and both only read.
var Tools = []string{"world_map", "look"}

var (
	//go:embed page.html
	page string
	//go:embed host.js
	hostScript string
	//go:embed viewer.js
	viewerScript string
)

// Shows reports whether the page shows the results of that tool.
func Shows(tool string) bool { return slices.Contains(Tools, tool) }

// HTML returns the whole page.
func HTML() string {
	return page + "<script type=\"module\">\n" + hostScript + viewerScript + "</script>\n"
}

// URI changes with the page, since clients may cache it.
var URI = sync.OnceValue(func() string {
	sum := sha256.Sum256([]byte(HTML()))
	return fmt.Sprintf("%s%x.html", URIPrefix, sum[:4])
})
