package dispatch

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestPageToolsServeThePageAloneAndLeaveTheAuditLogShort(t *testing.T) {
	dir := t.TempDir()
	log := audit.Open(dir)
	d := New(Config{Audit: log, Catalog: tool.Set{PageTools: []tool.Tool{tool.Define(tool.Spec{Name: "tile", Toolset: access.World, Effect: tool.Reads},
		func(context.Context, *tool.Call, tool.NoArgs) (tool.Result, error) { return tool.Text("drawn"), nil })}}})
	owner := d.LocalCaller(&access.Profile{Name: "owner", Preset: access.Owner, CallsPerMinute: 1})
	for range 5 {
		_, err := owner.Invoke(t.Context(), Request{Tool: "tile", Via: audit.ViaPage})
		testkit.Check(t, err)
	}
	_, err := owner.Invoke(t.Context(), Request{Tool: "tile", Via: audit.ViaCall})
	testkit.Fails(t, err, "unknown tool")
	_, err = d.LocalCaller(&access.Profile{Name: "observer", Preset: access.Observer}).Invoke(t.Context(), Request{Tool: "tile", Via: audit.ViaPage})
	testkit.Fails(t, err, "not allowed")
	d.Close()
	log.Close()
	written, err := os.ReadFile(filepath.Join(dir, audit.FileName))
	if testkit.Check(t, err); strings.Count(string(written), "\n") != 2 {
		t.Errorf("the audit log should hold the two refusals alone:\n%s", written)
	}
}
