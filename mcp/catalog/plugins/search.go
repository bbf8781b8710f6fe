package plugins

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	maxQueryBytes = 200
	// maxOffset is as far as the services' searches go.
	maxOffset = 1000
)

type searchArgs struct {
	Query  string `json:"query" doc:"a name, or words for what it should do"`
	Offset int    `json:"offset,omitempty" doc:"how many of each service's results to skip"`
}

func searchTool(from *installer.Installer) tool.Tool {
	return tool.DefineTyped(tool.Spec{
		Name: "plugin_search", Toolset: access.Plugins, Effect: tool.Reads, OpenWorld: true,
		Description: "Search Modrinth and Hangar for plugins or mods that have a build for this server's loader and release. Each result has the reference that plugin_install takes.",
	}, func(ctx context.Context, _ *tool.Call, args searchArgs) (Found, error) {
		if len(args.Query) > maxQueryBytes {
			return Found{}, fmt.Errorf("query takes up to %d bytes", maxQueryBytes)
		} else if args.Offset < 0 || args.Offset > maxOffset {
			return Found{}, errors.New("offset must be from 0 to 1000")
		}
		results, err := from.Search(ctx, strings.TrimSpace(args.Query), args.Offset)
		return Found{results, args.Offset}, err
	})
}

// Found is one page of a search.
type Found struct {
	installer.Results
	Offset int
}

func (f Found) String() string {
	scope := "for " + f.Server.String()
	if f.Server.Loader == "" {
		scope = "for any server, since this one has no loader, or has yet to show it in a start"
	}
	var entries []string
	for _, p := range f.Projects {
		entry := fmt.Sprintf("%.80s: %.80s, by %.60s, %s downloads. %.240s", p.Reference(), p.Title, p.Author, humanize.Comma(p.Downloads), p.Description)
		entries = append(entries, printable.Line(strings.Join(strings.Fields(entry), " ")))
	}
	lines := []string{"Nothing was found " + scope + "."}
	if len(entries) > 0 {
		lines = []string{fmt.Sprintf("%d found %s, in their authors' words:", len(entries), scope), tool.Quote(strings.Join(entries, "\n"))}
	}
	if f.ClientOnly > 0 {
		lines = append(lines, fmt.Sprintf("Left out: %d for clients only.", f.ClientOnly))
	}
	if f.More && f.Offset+installer.PageSize <= maxOffset {
		lines = append(lines, fmt.Sprintf("There are more; give offset %d.", f.Offset+installer.PageSize))
	}
	return strings.Join(append(lines, f.Failures...), "\n")
}
