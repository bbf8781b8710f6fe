package game

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// stareTicks is how long a look must last to anger an enderman.
	stareTicks = 5
	// teleportRange is how far it jumps along each axis.
	teleportRange = 32
	// An angry enderman freezes under a stare within stalkRange, and teleports nearer from beyond it.
	stalkRange = 16
	angrySpeed = 0.45
)

// staredAtBy reports whether the player looks at the enderman's eyes. The cone narrows with distance.
func (e *Entity) staredAtBy(p *Player) bool {
	line := e.Eye().Sub(p.Eye())
	distance := line.Len()
	return distance <= e.mobState.followRange && p.Rotation.Direction().Dot(line.Unit()) > 1-0.025/distance && e.mayHunt(p) &&
		e.game.Data.Item(p.Inventory.Equipped(gamedata.Head).Item).Name != "carved_pumpkin" && e.sees(e.Level.land.View(), p.Entity)
}

func (e *Entity) noticeStares() {
	m := &e.mobState
	if m.prey != nil {
		return
	}
	i := slices.IndexFunc(e.Level.players, e.staredAtBy)
	if m.stared++; i < 0 {
		m.stared = 0
	} else if m.stared > stareTicks {
		e.pursue(e.Level.players[i], math.MaxInt)
	}
}

// stalk is an angry enderman's tick.
func (e *Entity) stalk(view *world.View, distance float64) cube.Vec {
	m := &e.mobState
	switch stared := e.staredAtBy(m.prey); {
	case stared && distance < 4:
		e.teleportNear(e.Pos, teleportRange, 1)
		return cube.Vec{}
	case stared && distance <= stalkRange:
		return cube.Vec{}
	case !stared && distance > stalkRange && e.age%30 == 0:
		e.teleportNear(e.Pos.Add(m.prey.Pos.Sub(e.Pos).Unit().Scale(stalkRange)), 4, 8)
	}
	e.bite()
	return e.approach(view).Unit().Scale(angrySpeed)
}

func (e *Entity) shunDaylightAndWater(view *world.View) {
	const angerTicks = 600
	m := &e.mobState
	if e.inWater(view) {
		e.Hurt("drown", 1, nil)
		e.teleportNear(e.Pos, teleportRange, thinkTicks)
	} else if (m.prey == nil || m.seen+m.unseen > angerTicks) && e.struckBySun(view) {
		m.prey = nil
		e.teleportNear(e.Pos, teleportRange, 1)
	}
}

// teleportNear tries so many random places within reach of centre, and goes to the first that has dry ground and room.
func (e *Entity) teleportNear(centre cube.Vec, reach float64, tries int) {
	g, l, view := e.game, e.Level, e.Level.land.View()
	for range tries {
		spot := centre.Add(cube.Vec{X: g.spread(reach), Y: g.spread(reach), Z: g.spread(reach)}).Pos()
		for spot.Y > l.MinY && l.flags(view, spot.Side(cube.Down)).Has(gamedata.Passable) {
			spot.Y--
		}
		box := cube.Standing(spot.Floor(), e.Kind.Width, e.Kind.Height)
		if spot.Y > l.MinY && !l.flags(view, spot).Has(gamedata.Water|gamedata.Lava) && !(physics.Mover{Box: box}).Blocked(view, box) {
			e.mobState.way = nil
			e.Teleport(l, spot.Floor(), e.Rotation)
			return
		}
	}
}
