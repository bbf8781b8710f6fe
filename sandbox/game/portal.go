package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

const (
	// portalDelay is the ticks that a player who can be hurt stands in a portal before it acts.
	portalDelay = 80
	// portalCooldown is the ticks that a player must have been out of portals after a passage.
	portalCooldown = 10
	netherScale    = 8
	// A portal leads to the nearest other one within so many blocks along x and z.
	netherSearch, overworldSearch = 16, 128
	// siteSearch is how far off a new portal may be put.
	siteSearch = 16
	// netherTop is the highest block that a new portal may take up in the nether.
	netherTop = 127
)

// portalStay is how a player stands with portals. Mobs, riders and items do not pass through the sandbox's.
type portalStay struct{ ticks, cooldown int }

// ignite sets fire to an empty block, or lights the portal that it is in. It reports whether it could.
func (l *Level) ignite(b blocks.Block) bool {
	if !b.Has(gamedata.IsAir) {
		return false
	}
	if portal, framed := b.EmptyFrame(); framed {
		l.write(portal.Lit(b))
		return true
	}
	if b.Side(cube.Down).Has(gamedata.Passable) {
		return false
	}
	l.Set(b.Become("fire"))
	return true
}

func (p *Player) tickPortal() {
	stay := &p.portalStay
	stay.cooldown = max(stay.cooldown-1, 0)
	view := p.Level.Around(p.Box())
	for pos := range p.Box().Grow(-1e-5).Blocks() {
		b := blocks.At(view, pos)
		if !b.Is("nether_portal") || p.Mode == proto.Spectator || p.vehicle != nil {
			continue
		}
		if stay.cooldown > 0 {
			stay.cooldown = portalCooldown
		} else if stay.ticks++; stay.ticks > portalDelay || p.Creative() {
			*stay = portalStay{cooldown: portalCooldown}
			p.passThrough(b.Portal())
		}
		return
	}
	stay.ticks = max(stay.ticks-4, 0)
}

// passThrough takes the player to the same part of the portal on the other side, which is made if need be.
func (p *Player) passThrough(entry blocks.Portal) {
	to, scale, search := p.game.Overworld(), float64(netherScale), overworldSearch
	if p.Level == to {
		to, scale, search = p.game.Level("the_nether"), 1.0/netherScale, netherSearch
	}
	border := to.WorldBorder()
	within := func(v, centre float64) float64 {
		return min(max(v*scale, centre-border.Size/2), centre+border.Size/2-1)
	}
	near := cube.Vec{X: within(p.Pos.X, border.X), Y: p.Pos.Y, Z: within(p.Pos.Z, border.Z)}.Pos()
	exit, found := to.nearestPortal(near, search)
	if !found {
		if exit = to.portalSite(near, entry.Along); to.PastEdge(exit.Corner) {
			p.game.Log.Error("Unable to create a portal, likely target out of worldborder")
			return
		}
		to.buildPortal(exit)
	}
	size, offset := p.Box().Max.Sub(p.Box().Min), p.Pos.Sub(entry.Corner.Vec())
	share := func(at, room float64) float64 { return min(max(at/room, 0), 1) }
	along, out := offset.X, offset.Z
	if entry.Along != cube.East {
		along, out = out, along
	}
	along = size.X/2 + (float64(exit.Width)-size.X)*share(along-size.X/2, float64(entry.Width)-size.X)
	up := max(float64(exit.Height)-size.Y, 0) * share(offset.Y, float64(entry.Height)-size.Y)
	if exit.Along != cube.East {
		along, out = out, along
	}
	pos, rotation := exit.Corner.Vec().Add(cube.Vec{X: along, Y: up, Z: out}), p.Rotation
	if box := p.pose.Box(pos); p.mover().Blocked(to.Around(box), box.Grow(-1e-7)) {
		pos = exit.Corner.Floor()
	}
	if exit.Along != entry.Along {
		rotation.Yaw += 90
	}
	p.travel(to, pos, rotation)
}

func (l *Level) nearestPortal(near cube.Pos, search int) (blocks.Portal, bool) {
	view, kind := l.Around(near.Box().Grow(float64(search))), l.game.Data.Blocks.Named("nether_portal")
	for pos := range view.Nearest(near, float64(2*search+l.Height), func(s gamedata.State) bool { return s >= kind.First && s <= kind.Last }) {
		if max(pos.X-near.X, near.X-pos.X, pos.Z-near.Z, near.Z-pos.Z) <= search && l.WorldBorder().allowsChange(pos) {
			return l.Block(pos).Portal(), true
		}
	}
	return blocks.Portal{}, false
}

// portalSite chooses the nearest level ground with room on both sides of a portal, or else with room
// for the portal alone. Failing that, it makes a ledge.
func (l *Level) portalSite(near cube.Pos, along cube.Face) blocks.Portal {
	view, top := l.Around(near.Box().Grow(siteSearch)), l.MinY+l.Height-1
	if l.Ultrawarm {
		top = netherTop
	}
	best, least := blocks.Portal{Along: along, Width: 2, Height: 3}, math.Inf(1)
	for column := range (cube.Box{Min: near.Offset(-siteSearch, 0, -siteSearch).Centre(), Max: near.Offset(siteSearch, 0, siteSearch).Centre()}).Blocks() {
		site := best
		site.Corner = cube.Pos{X: column.X, Y: l.MinY + 1, Z: column.Z}
		for ; site.Corner.Y+4 <= top && l.WorldBorder().allowsChange(site.At(1, 0, 0)); site.Corner.Y++ {
			if !l.hostsFrame(view, site, 0) {
				continue
			}
			cost := site.Corner.Vec().Distance(near.Vec())
			if !l.hostsFrame(view, site, -1) || !l.hostsFrame(view, site, 1) {
				cost += 1e6
			}
			if cost < least {
				best, least = site, cost
			}
		}
	}
	if math.IsInf(least, 1) {
		best.Corner = cube.Pos{X: near.X, Y: min(max(near.Y, 70), top-9), Z: near.Z}.Side(along.Opposite())
		l.carveLedge(best)
	}
	return best
}

func (l *Level) hostsFrame(view *world.View, site blocks.Portal, out int) bool {
	for along := -1; along <= site.Width; along++ {
		for up := -1; up <= site.Height; up++ {
			flags := l.flags(view, site.At(along, up, out))
			free := flags.Has(gamedata.IsAir|gamedata.Replaceable) && !flags.Has(gamedata.Water|gamedata.Lava)
			if up < 0 && !flags.Has(gamedata.Solid) || up >= 0 && !free {
				return false
			}
		}
	}
	return true
}

func (l *Level) carveLedge(site blocks.Portal) {
	for pos := range site.At(0, 0, -1).Box().Union(site.At(1, 2, 1).Box()).Grow(-0.1).Blocks() {
		if l.Set(l.Block(pos).Become("air")); pos.Y == site.Corner.Y {
			l.Set(l.Block(pos.Side(cube.Down)).Become("obsidian"))
		}
	}
}

func (l *Level) buildPortal(site blocks.Portal) {
	for pos := range site.At(-1, -1, 0).Box().Union(site.At(site.Width, site.Height, 0).Box()).Grow(-0.1).Blocks() {
		l.Set(l.Block(pos).Become("obsidian"))
	}
	l.write(site.Lit(l.Block(site.Corner)))
}
