package players

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestASaveFromAnotherEncoder(t *testing.T) {
	f := newFixture(t, map[string]string{"world/playerdata/" + annID + ".dat": fixtures.PlayerSave(t)})
	testkit.Contains(t, f.get(annID).State.String(), "-8.50, 72.00, 0.25 in overworld", "Health: 17", "creative", "[2] torch x5")
}
