//go:build long

package edit

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// With a limit that no chunk reaches, only what is built keeps one.
func TestRealLandIsToldFromRealBuildings(t *testing.T) {
	t.Parallel()
	for name, mostBuilt := range map[string]int{"built-1.20.5": 100, "forest-1.18.1": 2, "ocean-1.18": 0, "jungle-1.21": 0, "lz4-1.21.11": 0, "flat-26.1.1": 0} {
		dir := t.TempDir()
		testkit.Check(t, os.Symlink(testkit.RealData(t, "worlds", name), filepath.Join(dir, "world")))
		plan, err := openFixture(t, dir, backup.Config{}).PlanPrune(t.Context(), PruneRequest{InhabitedUnder: 1e4 * time.Hour}, func(job.Progress) {})
		testkit.Check(t, err)
		built := 0
		for _, s := range plan.regions {
			for index, reason := range &s.chunks {
				if want(t, name+" has an unread chunk", reason == Unread, false); reason == Built {
					built++
				} else if name == "built-1.20.5" && reason != absent {
					chunk, err := plan.dimension.Chunk(&anvil.Decoder{}, anvil.Blocks, s.pos.Chunk(index))
					testkit.Check(t, err)
					isPlaced := func(e anvil.BlockEntity) bool { return e.ID == "sign" || e.ID == "banner" || e.ID == "shulker_box" }
					want(t, "a sign, banner or shulker box is overlooked", slices.ContainsFunc(slices.Collect(chunk.BlockEntities()), isPlaced), false)
				}
			}
		}
		if built > mostBuilt {
			t.Errorf("%s has %d chunks that count as built on, want at most %d", name, built, mostBuilt)
		}
	}
}
