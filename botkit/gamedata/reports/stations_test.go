package reports_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestStationRulesAgreeWithTheGamesRecipes(t *testing.T) {
	for _, version := range []string{"1.21.4", "1.21.6", "26.2"} {
		file, err := os.Open(filepath.Join(testkit.Root(t), "..", "shared", "data", "gamedata", version, "recipes.json.gz"))
		if err != nil {
			t.Skipf("the game's recipes are missing: %v", err)
		}
		defer file.Close()
		inflated, err := gzip.NewReader(file)
		testkit.Check(t, err)
		var recipes map[string]struct {
			Type                     string
			Ingredient, Base, Result json.RawMessage
		}
		testkit.Check(t, json.NewDecoder(inflated).Decode(&recipes))
		var got, want []string
		for _, r := range recipes {
			if r.Type == "minecraft:stonecutting" || r.Type == "minecraft:smithing_transform" {
				var result struct {
					ID    string
					Count int
				}
				testkit.Check(t, json.Unmarshal(r.Result, &result))
				input := strings.Trim(string(r.Ingredient)+string(r.Base), `"`)
				want = append(want, fmt.Sprint(gamedata.Bare(input), " ", max(result.Count, 1), " ", gamedata.Bare(result.ID)))
			}
		}
		protocol, _ := gamedata.ProtocolOf(version)
		data := reportstest.Release(t, protocol)
		for _, r := range data.Rules(nil).StationRecipes() {
			got = append(got, fmt.Sprint(data.Label(r.Cells[len(r.Cells)/2]), " ", r.Count, " ", data.Item(r.Result).Name))
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-game +ours):\n%s", version, diff)
		}
	}
}
