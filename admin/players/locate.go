package players

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
)

// Locate asks the server where an online player is, and nothing else about them.
func (d *Directory) Locate(ctx context.Context, name string) (dimension string, pos cube.Vec, err error) {
	target := name
	if !join.IsAccountName(name) { // A command would take other characters for syntax.
		player, err := d.Get(ctx, name)
		if err != nil {
			return "", pos, err
		}
		target = player.UUID.String()
	}
	if run, _ := d.tracker.traits(); run.foreign {
		return "", pos, errUnreadable
	}
	where, err := d.askPath(ctx, target, "Pos", nil)
	if err != nil {
		return "", pos, err
	}
	world, err := d.askPath(ctx, target, "Dimension", nil)
	if err != nil {
		return "", pos, err
	}
	if pos = (cube.Vec{X: where.Index(0).Float(), Y: where.Index(1).Float(), Z: where.Index(2).Float()}); where.Len() != 3 || !pos.Finite() {
		return "", cube.Vec{}, fmt.Errorf("%w: it is no position", errUnreadable)
	}
	return dimensionOf(world), pos, nil
}
