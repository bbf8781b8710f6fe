package action

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// salvageTicks bounds the way back to a place of death, where items last five minutes.
	salvageTicks = 4 * 60 * 20
	// scatter is how far from that place they may lie.
	scatter = 5
)

// Salvage walks to where the bot died, and picks up what it can of the items that lie there.
func Salvage(a *Actor, dimension string, grave cube.Vec) error {
	if a.Dimension != dimension {
		return fmt.Errorf("it respawned in %s", a.Dimension)
	}
	if err := travel(a, path.Within{Point: grave, Distance: scatter / 2.0}, WalkOptions{MaxTicks: salvageTicks}); err != nil {
		return err
	}
	for _, drop := range a.dropsNear(grave, scatter) {
		if err := PickUp(a, drop.ID); Fatal(err) {
			return err
		}
	}
	return nil
}
