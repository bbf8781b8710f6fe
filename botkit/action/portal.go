package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// portalCooldownTicks is twice the time for which a player must have been out of portals before one acts again.
	portalCooldownTicks = 20
	// portalTicks bounds the stay in a portal, which acts after 80 of the server's ticks unless a game rule says otherwise.
	portalTicks = 30 * 20
	// widestPortal is the most blocks that a portal has in a row.
	widestPortal = 21
)

// ErrPortalIdle is wrapped when the bot has stood in a portal, and nothing happened.
var ErrPortalIdle = errors.New("the server did not take the bot through")

// PortalFloor returns the lowest blocks of the nether portal that has a block at pos, and the two sides on which it is open.
func PortalFloor(s Senses, pos cube.Pos) (floor []cube.Pos, sides [2]cube.Face) {
	state, along := s.World.Block(pos), cube.East
	if s.Data.Property(state, "axis") == "z" {
		along = cube.South
	}
	for _, face := range []cube.Face{cube.Down, along.Opposite()} {
		for n := 0; n < widestPortal && s.World.Block(pos.Side(face)) == state; n++ {
			pos = pos.Side(face)
		}
	}
	for ; len(floor) < widestPortal && s.World.Block(pos) == state; pos = pos.Side(along) {
		floor = append(floor, pos)
	}
	return floor, [2]cube.Face{along.Clockwise(), along.Clockwise().Opposite()}
}

// touchedPortal returns a block of a nether portal that the body is in.
func touchedPortal(s Senses) (cube.Pos, bool) {
	for pos := range s.Body.Box().Grow(0.01).Blocks() {
		if s.KindAt(pos).Is(gamedata.NetherPortal) {
			return pos, true
		}
	}
	return cube.Pos{}, false
}

// PassPortal walks to the nether portal that has a block at pos, stands in it until the server has taken
// the bot to the other side, and steps out there. It is the only action that goes on in another dimension.
func PassPortal(a *Actor, pos cube.Pos, options WalkOptions) error {
	if err := errors.Join(a.May(Moving), GetUp(a)); err != nil {
		return err
	}
	floor, sides := PortalFloor(a.Senses, pos)
	from := a.Dimension
	a.SetFlying(false)
	if err := a.leavePortal(); err != nil || a.Dimension != from {
		return err
	}
	var doorsteps path.Any
	for _, cell := range floor {
		for _, side := range sides {
			step := cell.Side(side)
			doorsteps = append(doorsteps, path.Where{Goal: path.Near{Pos: step, Range: 1}, Holds: func(feet cube.Vec) bool {
				return feet.Pos().X == step.X && feet.Pos().Z == step.Z
			}})
		}
	}
	if err := Walk(a, doorsteps, options); err != nil {
		return err
	}
	entry := floor[0]
	for _, cell := range floor {
		if cell.Floor().Distance(a.Body.Pos) < entry.Floor().Distance(a.Body.Pos) {
			entry = cell
		}
	}
	NoteBlock(a.Senses, memory.Portal, entry)
	if err := a.standInPortal(entry); err != nil {
		return err
	}
	if err := a.leavePortal(); err != nil || a.Dimension != from {
		return err
	}
	return fmt.Errorf("%w the portal at %v in %d s; the nether may be turned off, or a plugin may guard the portal", ErrPortalIdle, entry, portalTicks/20)
}

// standInPortal returns once the bot is in another dimension, or has waited in vain.
func (a *Actor) standInPortal(entry cube.Pos) error {
	from := a.Dimension
	a.crossing = true
	defer func() { a.crossing = false }()
	if _, err := a.holdUntil(portalCooldownTicks, func() bool { return a.Dimension != from }); err != nil {
		return err
	}
	_, err := a.Until(portalTicks, func() bool {
		if a.Dimension != from || !a.KindAt(entry).Is(gamedata.NetherPortal) {
			return true
		}
		a.edgeTowards(entry)
		return false
	})
	if err == nil && a.Dimension == from && !a.KindAt(entry).Is(gamedata.NetherPortal) {
		err = fmt.Errorf("the portal at %v has gone out", entry)
	}
	return err
}

// edgeTowards holds the keys that lead to the middle of a neighbouring block, and reports whether the bot is there.
func (a *Actor) edgeTowards(cell cube.Pos) bool {
	gap := cell.Floor().Sub(a.Body.Pos.Add(a.Body.Vel.Scale(2))).Flat()
	a.Input.Forward = gap.Len() > 0.15
	a.Input.Jump = a.Input.Forward && a.Body.HorizontalCollision
	if a.Input.Forward {
		a.Body.Rotation.Yaw = cube.Towards(gap).Yaw
	}
	return !a.Input.Forward && a.Body.OnGround
}

// leavePortal notes the portal that the bot is in, if any, and steps out of it where that is safe.
// If it is nowhere safe the bot stays, as a portal does not act again on who has not left it.
func (a *Actor) leavePortal() error {
	from := a.Dimension
	a.crossing = true // One who was pushed into a portal may be taken at any moment.
	defer func() { a.crossing = false }()
	if err := a.AwaitLanding(); err != nil {
		return err
	}
	pos, inside := touchedPortal(a.Senses)
	if !inside {
		return nil
	}
	NoteBlock(a.Senses, memory.Portal, pos)
	for _, cell := range wayOutOfPortal(a.Senses, pos) {
		if _, err := a.Until(settleTicks, func() bool { return a.Dimension != from || a.edgeTowards(cell) }); err != nil {
			return err
		}
	}
	a.keepStill()
	return nil
}

// wayOutOfPortal returns a block of the portal's floor and the safe place in front of it that are nearest, or nil.
func wayOutOfPortal(s Senses, pos cube.Pos) (way []cube.Pos) {
	floor, sides := PortalFloor(s, pos)
	for _, cell := range floor {
		for _, side := range sides {
			step := cell.Side(side)
			for _, spot := range []cube.Pos{step, step.Side(cube.Down)} {
				open := s.FlagsAt(step.Side(cube.Up))
				if path.SafeToStand(s.World, spot) && open.Has(gamedata.Passable) && !open.Has(gamedata.Hurts|gamedata.Lava) &&
					(way == nil || spot.Floor().Distance(s.Body.Pos) < way[1].Floor().Distance(s.Body.Pos)) {
					way = []cube.Pos{cell, spot}
				}
			}
		}
	}
	return way
}
