package action

import (
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// TunnelBudget keeps each search for a tunnel short; a long one is planned in parts.
	TunnelBudget = 30_000
	// dropTunnelTicks bounds the way to one dropped item.
	dropTunnelTicks = 300
)

// TunnelOptions lets a walk dig and bridge through nature, and through nothing else.
func TunnelOptions(s Senses) WalkOptions {
	nature := supply.NewNature(s.World)
	return WalkOptions{Dig: true, Bridge: true, Budget: TunnelBudget, Spare: func(pos cube.Pos) bool { return !nature.MayTunnel(pos) }}
}

// TunnelToDrop digs through nature to get as near to a dropped item as it can. Its only error is a fatal one.
func TunnelToDrop(a *Actor, drop client.Entity) error {
	lies, options := Landing(a.Senses, drop.Pos), TunnelOptions(a.Senses)
	options.Bridge, options.MaxTicks, options.Budget = false, dropTunnelTicks, TunnelBudget/10
	options.Until = func() bool { _, there := a.Entity(drop.ID); return !there }
	goal := path.Where{Goal: path.Within{Point: lies, Distance: 3}, Holds: func(feet cube.Vec) bool { return inPickUpRange(path.MidBlock(feet), lies) }}
	if err := WalkNoSync(a, goal, options); Fatal(err) {
		return err
	}
	return nil
}
