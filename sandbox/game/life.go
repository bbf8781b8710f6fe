package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

const (
	fullAir = 300
	// voidDepth is how far below the world the void begins to hurt.
	voidDepth = 64
	safeFall  = 3
)

// life is the state of a player's or a mob's body.
type life struct {
	Health  float32
	Effects []Effect

	maxHealth float32
	air       int
	// burning is the ticks of fire left, and fallen the blocks fallen since it was last safe.
	burning int
	fallen  float64
	// frozen counts a player's ticks in powder snow.
	frozen int
	// recovering is the ticks for which only a blow harder than lastBlow counts.
	recovering int
	lastBlow   float32
}

func newLife(kind *gamedata.Entity) life {
	if !kind.IsMob() && kind.Category != gamedata.Player {
		return life{}
	}
	health := speciesOf(kind.Name).health
	return life{Health: health, maxHealth: health, air: fullAir}
}

func (e *Entity) living() bool { return e.maxHealth > 0 }

// Alive reports whether the entity is a player or mob that has not died.
func (e *Entity) Alive() bool { return e.Health > 0 }

func (e *Entity) heal(amount float32) {
	if e.Alive() {
		e.Health = min(e.Health+amount, e.maxHealth)
	}
}

func (e *Entity) inWater(view *world.View) bool {
	return physics.Depth(view, e.Box(), gamedata.Water) > 0
}

// tickLife applies what the surroundings and effects do to a body.
func (e *Entity) tickLife() {
	e.recovering = max(e.recovering-1, 0)
	view := e.Level.Around(e.Box())
	e.touchBlocks(view)
	e.breathe(view)
	if p := e.Player; p != nil {
		p.freeze(view)
		p.hurtBeyondBorder()
	}
	if e.burning > 0 && e.burning%TicksPerSecond == 0 {
		e.Hurt("on_fire", 1, nil)
	}
	e.burning = max(e.burning-1, 0)
	if e.Pos.Y < float64(e.Level.MinY-voidDepth) {
		e.Hurt("out_of_world", 4, nil)
	}
	if e.Level.flags(view, e.Eye().Pos()).Has(gamedata.Opaque) {
		e.Hurt("in_wall", 1, nil)
	}
	e.tickEffects()
}

func (e *Entity) touchBlocks(view *world.View) {
	box := e.Box()
	for pos := range box.Grow(-1e-5).Blocks() {
		switch b := blocks.At(view, pos); {
		case !b.Has(gamedata.Hurts | gamedata.Snares):
		case b.Is("lava") && physics.Depth(view, box, gamedata.Lava) > 0:
			e.burning, e.fallen = max(e.burning, 15*TicksPerSecond), e.fallen/2
			e.Hurt("lava", 4, nil)
		case b.Is("fire", "soul_fire"):
			e.burning = max(e.burning, 8*TicksPerSecond)
			e.Hurt("in_fire", 1, nil)
		case b.Is("*campfire"):
			e.Hurt("in_fire", 1, nil)
		case b.Is("cactus"):
			e.Hurt("cactus", 1, nil)
		case b.Is("sweet_berry_bush") && b.Get("age") != "0" && e.Pos != e.shown.pos:
			e.Hurt("sweet_berry_bush", 1, nil)
		case b.Has(gamedata.Snares):
			e.fallen = 0
		}
	}
	if e.OnGround && e.underfoot(view).Is("magma_block") && (e.Player == nil || !e.Player.sneaking) {
		e.Hurt("hot_floor", 1, nil)
	}
	if e.burning > 0 && (e.inWater(view) || e.Player != nil && e.Player.mayFly()) {
		e.burning = 0
	}
}

func (e *Entity) underfoot(view *world.View) blocks.Block {
	return blocks.At(view, e.Pos.Sub(cube.Vec{Y: 0.2}).Pos())
}

func (e *Entity) breathe(view *world.View) {
	if !physics.Submerged(view, e.Eye()) || e.effectLevel("water_breathing") > 0 || e.Player == nil || e.Player.mayFly() {
		e.air = min(e.air+4, fullAir)
	} else if e.air--; e.air <= -TicksPerSecond {
		e.air = 0
		e.Hurt("drown", 2, nil)
	}
}

// trackFall follows a move that has just been made, and hurts on landing.
func (e *Entity) trackFall(view *world.View, delta cube.Vec) {
	e.fallen -= min(delta.Y, 0)
	if delta.Y > 0 || e.fallen > 0 && e.fallCancelled(view, delta) {
		e.fallen = 0
	}
	if !e.OnGround || e.fallen == 0 {
		return
	}
	excess := e.fallen - safeFall - float64(e.effectLevel("jump_boost"))
	ground := e.underfoot(view)
	switch e.trample(ground); {
	case ground.Is("slime_block"):
		excess = 0
	case ground.Is("hay_block", "honey_block"):
		excess *= 0.2
	case ground.Is("*_bed"):
		excess -= e.fallen / 2
	}
	damage := math.Ceil(excess - 1e-5)
	if e.game.Data.Protocol >= protocolWholeBlockFalls {
		damage = math.Floor(excess + 1e-6)
	}
	if damage > 0 {
		e.Hurt("fall", float32(damage), nil)
	}
	e.fallen = 0
}

func (e *Entity) fallCancelled(view *world.View, delta cube.Vec) bool {
	return physics.Depth(view, e.Box().Sweep(cube.Vec{Y: -delta.Y}), gamedata.Water) > 0 ||
		e.Level.flags(view, e.Pos.Pos()).Has(gamedata.Climbable) ||
		e.effectLevel("slow_falling") > 0 || e.effectLevel("levitation") > 0 || e.Player != nil && e.Player.Flying
}
