package diagnose

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestChecksAddFindingsAndNotes(t *testing.T) {
	found := diagnose(t, stopped(), map[string]string{logs.Latest: done + behind + behind + behind}, nil,
		func(context.Context, status.Report) ([]Finding, error) { return nil, errors.New("the store is gone") },
		func(context.Context, status.Report) ([]Finding, error) {
			return []Finding{{Kind: "old backup", Severity: Broken, Cause: "There is no recent backup.", Next: steps{makeBackup}}}, nil
		})
	if len(found.Findings) != 2 || found.Findings[0].Kind != "old backup" {
		t.Errorf("got:\n%s", describeAll(found.Findings))
	}
	testkit.Contains(t, strings.Join(found.Notes, ""), "the store is gone")
}
