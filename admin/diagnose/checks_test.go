package diagnose

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestDiskCheck(t *testing.T) {
	dir, err := folder.Open(t.TempDir())
	testkit.Check(t, err)
	defer dir.Close()
	for _, c := range []struct {
		server, world int64
		want          string
	}{
		{10 << 30, 10 << 30, ""},
		{300 << 20, 300 << 20, "Warning, disk space: The disk of the server folder has only 300 MiB free."},
		{10 << 30, 0, "Problem, disk space: The disk of the world world has only 0 B free."},
	} {
		found, err := DiskCheck(dir, func(path string) (int64, error) {
			if filepath.Base(path) == "world" {
				return c.world, nil
			}
			return c.server, nil
		})(t.Context(), stopped())
		if got := describeAll(found); err != nil || !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v gave %q, %v", c, got, err)
		}
	}
}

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
