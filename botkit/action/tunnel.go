package action

import (
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// TunnelBudget keeps each search for a tunnel short; a long one is planned in parts.
	TunnelBudget = 30_000
	// dropTunnelTicks bounds the way to one dropped item.
	dropTunnelTicks = 300
	// maxFootholds bounds the placed blocks that a bot remembers.
	maxFootholds = 2048
)

// NatureOf returns the Nature of the bot's world, which knows the bot's own bridges and pillars from buildings.
func NatureOf(s Senses) supply.Nature {
	nature := supply.NewNature(s.World)
	if s.memory != nil {
		s.memory.with(s.Dimension, func(m *Memory) { nature = nature.Owning(m.footholds) })
	}
	return nature
}

// noteFoothold remembers that the bot has placed the block at pos to walk on.
func noteFoothold(s Senses, pos cube.Pos) {
	s.memory.with(s.Dimension, func(m *Memory) {
		footholds := map[cube.Pos]gamedata.State{pos: s.World.Block(pos)}
		for old, state := range m.footholds {
			if len(footholds) < maxFootholds && (!s.World.Loaded(old) || s.World.Block(old) == state) {
				footholds[old] = state
			}
		}
		m.footholds = footholds
	})
}

// builtBlocks returns a function, for one goroutine at a time, that says where a tunnel may not pass.
func builtBlocks(s Senses) func(cube.Pos) bool {
	nature, known := NatureOf(s).Caching(), map[cube.Pos]bool{}
	return func(pos cube.Pos) bool {
		built, ok := known[pos]
		if !ok {
			built = !nature.MayTunnel(pos)
			known[pos] = built
		}
		return built
	}
}

// TunnelOptions lets a walk dig and bridge through nature, and through nothing else.
func TunnelOptions() WalkOptions {
	return WalkOptions{Dig: true, Bridge: true, Budget: TunnelBudget, ClearOfBuildings: true}
}

// TunnelToDrop digs through nature to get as near to a dropped item as it can. Its only error is a fatal one.
func TunnelToDrop(a *Actor, drop client.Entity) error {
	lies, options := Landing(a.Senses, drop.Pos), TunnelOptions()
	options.Bridge, options.MaxTicks, options.Budget = false, dropTunnelTicks, TunnelBudget/10
	options.Until = func() bool { _, there := a.Entity(drop.ID); return !there }
	goal := path.Where{Goal: path.Within{Point: lies, Distance: 3}, Holds: func(feet cube.Vec) bool { return inPickUpRange(path.MidBlock(feet), lies) }}
	if err := WalkNoSync(a, goal, options); Fatal(err) {
		return err
	}
	return nil
}
