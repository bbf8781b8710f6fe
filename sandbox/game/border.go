package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// WidestBorder is the width of a world border that nobody has set.
const WidestBorder = 59_999_968

// WorldBorder is the square that players cannot leave.
type WorldBorder struct{ X, Z, Size float64 }

// WorldBorder returns the level's border.
func (l *Level) WorldBorder() WorldBorder {
	if l.border.Size == 0 {
		return WorldBorder{Size: WidestBorder}
	}
	return l.border
}

// SetWorldBorder moves or resizes the border at once.
func (l *Level) SetWorldBorder(border WorldBorder) {
	l.border = border
	l.game.sendAll(l.players, &proto.SetBorderCenter{X: border.X, Z: border.Z})
	l.game.sendAll(l.players, &proto.SetBorderSize{Size: border.Size})
}

func (b WorldBorder) packet() *proto.InitializeBorder {
	return &proto.InitializeBorder{
		SetBorderCenter: proto.SetBorderCenter{X: b.X, Z: b.Z}, SetBorderLerpSize: proto.SetBorderLerpSize{From: b.Size, To: b.Size},
		Farthest: WidestBorder / 2, WarningBlocks: 5, WarningTime: 15,
	}
}

// allowsChange judges a block by its north-west corner, as the game does.
func (b WorldBorder) allowsChange(pos cube.Pos) bool {
	x, z, half := float64(pos.X)-b.X, float64(pos.Z)-b.Z, b.Size/2
	return x >= -half && x < half && z >= -half && z < half
}

// hurtBeyondBorder harms a player who is further outside than the safe margin.
func (p *Player) hurtBeyondBorder() {
	const safeMargin, damagePerBlock = 5, 0.2
	b := p.Level.WorldBorder()
	if beyond := max(math.Abs(p.Pos.X-b.X), math.Abs(p.Pos.Z-b.Z)) - b.Size/2 - safeMargin; beyond > 0 {
		p.Hurt("outside_border", float32(max(1, math.Floor(beyond*damagePerBlock))), nil)
	}
}

// barriers returns what stops the player within an area, besides blocks.
func (p *Player) barriers(area cube.Box) world.Barriers {
	b := p.Level.WorldBorder()
	barriers := world.Barriers{Border: world.BorderAround(b.X, b.Z, b.Size).Stopping(p.Pos)}
	for _, e := range p.Level.Entities {
		if e.Kind.Is(gamedata.SolidEntity) && (e.Alive() || !e.living()) && e.Box().Overlaps(area.Grow(1)) {
			barriers.Solids = append(barriers.Solids, e.Box())
		}
	}
	return barriers
}
