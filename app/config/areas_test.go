package config

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAnAreaIsAddedAndEveryCommentKept(t *testing.T) {
	const old = "{name: old, from: [1, 2, 3], to: [4, 5, 6]}"
	area := action.Area{Name: `Zoë's "farm"}, #1: \`, Dimension: "the_nether", From: cube.Pos{X: -5, Y: 1}, To: cube.Pos{Y: 9, Z: 7}}
	for _, text := range []string{
		"# mine\nport: 1",
		"bots: # mine\n",
		"bots:\n  # mine\n  max: 3\n",
		"bots: {max: 3} # mine\n",
		"bots:\n  protectedAreas: [] # mine\n",
		"bots:\n  protectedAreas: [\n    # mine\n    " + old + ",\n  ]\n",
		"bots:\n  protectedAreas:\n  - " + old + " # mine\n",
		"bots:\n    protectedAreas:\n        # mine\n        - name: old\n          from: [1, 2, 3]\n          to: [4, 5, 6]\n    max: 3\n",
	} {
		before, err := parse("/srv", text, textfile.Form{})
		testkit.Check(t, err)
		after, err := before.WithProtectedArea(area)
		testkit.Check(t, err)
		if areas := after.Bots.Areas(); areas[0] != area || len(areas) != 1+strings.Count(text, "old") || after.Bots.Max != before.Bots.Max {
			t.Errorf("%q became %q", text, after.source.text)
		}
		testkit.Contains(t, after.source.text, "# mine\n")
	}

	first, _, err := LoadOrCreate(t.TempDir())
	testkit.Check(t, err)
	_, err = first.WithProtectedArea(area)
	testkit.Check(t, err)
	_, err = first.WithProtectedArea(action.Area{Name: "a\nport: 1"})
	testkit.Fails(t, err, "one line")
	_, err = first.WithProtectedArea(action.Area{Dimension: "nether"})
	testkit.Fails(t, err, "the_nether")
}
