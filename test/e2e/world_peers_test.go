//go:build unix && peers

package e2e

import (
	"fmt"
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestWorldFindAgreesWithPrismarine(t *testing.T) {
	type question struct {
		Dir      string         `json:"dir"`
		Versions map[int]string `json:"versions"`
		Blocks   []string       `json:"blocks"`
		Items    []string       `json:"items"`
	}
	admin := startRealWorlds(t)
	for name, asked := range map[string]question{
		"built-1.20.5": {Blocks: []string{}, Items: []string{"*", "diamond", "written_book"}},
		"ocean-1.18":   {Versions: map[int]string{2855: "1.18"}, Blocks: []string{"deepslate_diamond_ore", "sea_lantern", "water"}, Items: []string{}},
	} {
		asked.Dir = t.TempDir()
		testkit.Check(t, os.CopyFS(asked.Dir, os.DirFS(testkit.RealData(t, "worlds", name))))
		var theirs map[string]map[string]int
		testkit.AskPeer(t, "count-world.js", asked, &theirs)
		t.Log(name, theirs)
		admin.call("world_info", args{"dimension": name}, fmt.Sprintf("Entities: %d (", theirs["entity"]["*"]))
		for subject, counts := range theirs {
			for id, count := range counts {
				want := fmt.Sprintf("Found %d;", count)
				if count == 0 {
					want = "Nothing was found"
				}
				admin.call("world_find", args{subject: id, "dimension": name, "count": 1}, want)
			}
		}
	}
}
