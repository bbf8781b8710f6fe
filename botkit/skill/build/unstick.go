package build

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

// nudgeTicks bounds the push that frees a body.
const nudgeTicks = 12

// unstick pushes the body to where a path can start, and reports whether it did. Paths run through the middles
// of blocks, and a builder can end up beside a fence or a pane that it has since placed in its own block.
func (b *builder) unstick() (bool, error) {
	free := func(body *physics.Body) bool {
		way := body.Box().Union(physics.Standing.Box(body.Pos.Pos().Floor())).Grow(-1e-3)
		return (body.Flying || body.OnGround) && !(physics.Mover{}).Blocked(b.World, way) && body.Pos.Distance(b.Body.Pos) > 0.5
	}
	for _, keys := range []physics.Input{{Forward: true}, {Forward: true, Jump: true}, {Jump: true}, {Forward: true, Sneak: true}} {
		for turn := range 8 {
			trial := b.Body
			trial.Rotation = cube.Rotation{Yaw: float32(45 * turn)}
			for ticks := 1; ticks <= nudgeTicks && path.Risk(b.World, trial, keys) == ""; ticks++ {
				if trial.Tick(b.World, keys); free(&trial) {
					return true, b.push(keys, trial.Rotation, ticks)
				}
			}
		}
	}
	return false, nil
}

func (b *builder) push(keys physics.Input, rotation cube.Rotation, ticks int) error {
	for range ticks {
		b.Input, b.Body.Rotation = keys, rotation
		if err := b.Tick(); err != nil {
			return err
		}
	}
	return nil
}
