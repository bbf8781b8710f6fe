package catalog

import (
	"context"
	"encoding/json"
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// withPropertyCaveats makes the tools that change files say where a change of
// server.properties will not have the effect that it seems to.
func withPropertyCaveats(set tool.Set, monitor *status.Monitor) tool.Set {
	for i, t := range set.Tools {
		if t.Effect == tool.Reads {
			continue
		}
		set.Tools[i].Run = func(ctx context.Context, call *tool.Call, raw json.RawMessage) (result tool.Result, err error) {
			var args struct{ Path string }
			_ = json.Unmarshal(raw, &args) // The tool itself reports bad arguments.
			if !strings.EqualFold(path.Base(strings.ReplaceAll(strings.TrimSpace(args.Path), `\`, "/")), "server.properties") {
				return t.Run(ctx, call, raw)
			}
			for _, caveat := range monitor.PropertyCaveats(ctx, func() { result, err = t.Run(ctx, call, raw) }) {
				result.Text += "\n" + caveat.String()
			}
			return result, err
		}
	}
	return set
}
