package travel

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// recoverTicks bounds the way back to a place of death, where items last five minutes.
	recoverTicks = 4 * 60 * 20
	// scatter is how far from that place they may lie.
	scatter = 5
)

// RecoverDrops walks to where the bot died, and picks up what it can of the items that lie there.
func RecoverDrops(a *action.Actor, dimension string, deathPos cube.Vec) error {
	if a.Dimension != dimension {
		return fmt.Errorf("it respawned in %s", a.Dimension)
	}
	if err := action.WalkNoSync(a, path.Within{Point: deathPos, Distance: scatter / 2.0}, action.WalkOptions{MaxTicks: recoverTicks}); err != nil {
		return err
	}
	for _, drop := range action.DropsNear(a.Senses, deathPos, scatter) {
		if err := action.PickUp(a, drop.ID); action.Fatal(err) {
			return err
		}
	}
	return nil
}
