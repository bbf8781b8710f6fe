package e2e

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAStartWithOtherJarsWaitsForABackup(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {every: 1h}\n", flatOffline)
	testkit.WriteFiles(t, dir, map[string]string{"plugins/Shop.jar": "one"})
	s := startSandbox(t, dir)
	owner := s.as("owner")
	restart := func() { owner.call("server_control", args{"action": "restart"}) }
	restart()
	testkit.Lacks(t, owner.call("backup_list", nil), "install", "upgrade")

	testkit.WriteFiles(t, dir, map[string]string{"plugins/Shop.jar": "another"})
	restart()
	restart()
	testkit.WriteFiles(t, dir, map[string]string{"launcher-2.jar": "new"})
	restart()
	if made := strings.Count(s.output.String(), "Making a backup before the start"); made != 2 {
		t.Errorf("%d backups were made before a start", made)
	}
	owner.call("backup_list", nil, "install", "upgrade")
	testkit.Lacks(t, s.output.String(), "not covered")
}
