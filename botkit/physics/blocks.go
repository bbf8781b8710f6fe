package physics

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// How far below the soles the game looks for the block that sets friction and
// speed, and for the block that is stepped or landed on.
const (
	footingDepth = float64(float32(0.500001))
	landingDepth = float64(float32(0.2))
)

func (s *step) blockAt(pos cube.Pos) *gamedata.Block { return s.data.Block(s.view.Block(pos)) }

func (s *step) flagsAt(pos cube.Pos) gamedata.Flags { return s.data.Flags(s.view.Block(pos)) }

func (s *step) underfoot(depth float64) cube.Pos {
	pos := s.Pos.Sub(cube.Vec{Y: depth}).Pos()
	if s.supported {
		if s.flagsAt(s.support).Has(gamedata.Tall) {
			return s.support
		}
		pos.X, pos.Z = s.support.X, s.support.Z
	}
	return pos
}

func (s *step) speedFactor() float64 {
	if s.Flying {
		return 1
	}
	here := s.blockAt(s.Pos.Pos())
	factor := float64(here.SpeedFactor)
	if factor == 1 && here.Motion != gamedata.WaterMotion && here.Motion != gamedata.BubblesMotion {
		factor = float64(s.blockAt(s.underfoot(footingDepth)).SpeedFactor)
	}
	return factor + (1-factor)*s.Stats.MovementEfficiency
}

func (s *step) onClimbable() bool {
	pos := s.Pos.Pos()
	flags := s.flagsAt(pos)
	return !s.Flying && (flags.Has(gamedata.Climbable) || flags.Has(gamedata.Open) && IsHatch(s.view, pos))
}

// IsHatch reports whether the block at pos is a trapdoor that, when open,
// continues the ladder below it.
func IsHatch(view *world.View, pos cube.Pos) bool {
	data, state, below := view.Release(), view.Block(pos), view.Block(pos.Side(cube.Down))
	return data.Block(state).Is(gamedata.Trapdoor) && data.Block(below).Motion == gamedata.LadderMotion &&
		data.Property(state, "facing") == data.Property(below, "facing")
}

// bounce ends a vertical move against a block.
func (s *step) bounce() {
	rebound := 0.0
	switch floor := s.blockAt(s.underfoot(landingDepth)); {
	case s.Sneaking:
	case floor.Motion == gamedata.SlimeMotion:
		rebound = 1
	case floor.Is(gamedata.Bed):
		rebound = float64(float32(0.66))
	}
	if rebound == 0 {
		s.Vel.Y = 0
	} else if s.Vel.Y < 0 {
		s.Vel.Y *= -rebound
	}
}

// touchBlocks lets the block underfoot and the blocks around the body act on it.
func (s *step) touchBlocks() {
	if s.Flying {
		return
	}
	if rise := math.Abs(s.Vel.Y); s.OnGround && !s.Sneaking && rise < 0.1 && s.blockAt(s.underfoot(landingDepth)).Motion == gamedata.SlimeMotion {
		s.Vel.X *= 0.4 + rise*0.2
		s.Vel.Z *= 0.4 + rise*0.2
	}
	for pos := range s.Box().Grow(-1e-5).Blocks() {
		if state := s.view.Block(pos); state != gamedata.Air {
			s.touch(pos, state)
		}
	}
}

func (s *step) touch(pos cube.Pos, state gamedata.State) {
	switch s.data.Block(state).Motion {
	case gamedata.CobwebMotion:
		if s.Stats.Weaving {
			s.slowDown(0.5, 0.25)
		} else {
			s.slowDown(0.25, 0.05)
		}
	case gamedata.BerryBushMotion:
		s.slowDown(0.8, 0.75)
	case gamedata.PowderSnowMotion:
		if s.view.Block(s.Pos.Pos()) == state {
			s.slowDown(0.9, 1.5)
		}
	case gamedata.BubblesMotion:
		s.rideBubbles(pos, s.data.Property(state, "drag") == "true")
	case gamedata.HoneyMotion:
		s.slideDownHoney(pos)
	}
}

func (s *step) slowDown(level, upright float32) {
	s.snare, s.FallDistance = cube.Vec{X: float64(level), Y: float64(upright), Z: float64(level)}, 0
}

func (s *step) rideBubbles(pos cube.Pos, down bool) {
	above := s.flagsAt(pos.Side(cube.Up))
	surface := above.Has(gamedata.Passable) && !above.Has(gamedata.Water|gamedata.Lava)
	switch {
	case down && surface:
		s.Vel.Y = max(-0.9, s.Vel.Y-0.03)
	case down:
		s.Vel.Y = max(-0.3, s.Vel.Y-0.03)
	case surface:
		s.Vel.Y = min(1.8, s.Vel.Y+0.1)
	default:
		s.Vel.Y = min(0.7, s.Vel.Y+0.06)
	}
}

func (s *step) slideDownHoney(pos cube.Pos) {
	const slideSpeed = -0.05
	fall, slide := s.Vel.Y, slideSpeed
	if s.data.Protocol >= protocolLateBlockEffects { // gravity and drag have been applied
		fall, slide = fall/fallDrag+0.08, (slideSpeed-0.08)*fallDrag
	}
	offset := s.Pos.Sub(pos.Floor())
	beside := max(math.Abs(offset.X), math.Abs(offset.Z))+tolerance > 0.4375+s.Box().Max.X-s.Pos.X
	if s.OnGround || offset.Y > 0.9375-tolerance || fall >= -0.08 || !beside {
		return
	}
	if fall < -0.13 {
		s.Vel = s.Vel.Scale(slideSpeed / fall)
	}
	s.Vel.Y, s.FallDistance = slide, 0
}
