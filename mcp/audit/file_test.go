package audit

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestEntriesThatCannotBeWrittenAreWrittenLater(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	testkit.Check(t, os.WriteFile(dir, nil, 0o600)) // No folder can be made in its place.
	log := Open(dir)
	defer log.Close()
	log.Approval("admin", "first", 1, OK)
	testkit.Check(t, os.Remove(dir))
	log.Approval("admin", "second", 2, OK)
	log.Approval("admin", "third", 3, OK)
	found, err := Read(t.Context(), dir, Query{})
	if err != nil || len(found.Entries) != 3 || found.Entries[0].Tool != "first" || found.Damaged > 0 {
		t.Errorf("got %+v, %v", found, err)
	}
}
