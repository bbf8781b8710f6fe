package game

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

const (
	itemLifetime = 6000
	// The ticks before a stack can be picked up, when it fell and when it was thrown.
	fallenDelay = 10
	thrownDelay = 40
	// itemGravity is that of items and falling blocks.
	itemGravity = 0.04
)

func (l *Level) dropAt(pos, velocity cube.Vec, stack proto.Stack, delay int) {
	if !stack.Empty() {
		e := l.game.newEntity(l.game.Data.Entities.Named("item"), pos)
		e.Stack, e.Velocity, e.pickupDelay = stack, velocity, delay
		l.add(e)
	}
}

// dropFromBlock tosses a stack out of a point, as from a broken block.
func (l *Level) dropFromBlock(centre cube.Vec, stack proto.Stack) {
	g := l.game
	pos := centre.Add(cube.Vec{X: g.spread(0.25), Y: g.spread(0.25) - 0.125, Z: g.spread(0.25)})
	l.dropAt(pos, cube.Vec{X: g.spread(0.1), Y: 0.2, Z: g.spread(0.1)}, stack, fallenDelay)
}

// Throw drops a stack in the direction that the player looks.
func (p *Player) Throw(stack proto.Stack) {
	velocity := p.Rotation.Direction().Scale(0.3).Add(cube.Vec{Y: 0.1})
	p.Level.dropAt(p.Eye().Sub(cube.Vec{Y: 0.3}), velocity, stack, thrownDelay)
}

// Give puts a stack in the inventory, and drops at the player's feet what does not fit.
func (p *Player) Give(stack proto.Stack) {
	p.Inventory.Add(p.game.Data, &stack)
	for limit := p.game.Data.Item(stack.Item).StackSize; !stack.Empty(); {
		p.Level.dropAt(p.Pos, cube.Vec{}, menu.Split(&stack, max(limit, 1)), fallenDelay)
	}
}

// Break removes a block and drops what it leaves.
func (l *Level) Break(b blocks.Block) {
	l.spill(b.Pos)
	l.dropLoot(b, proto.Stack{})
	l.Set(b.Removed())
}

// dropLoot drops what a block leaves when a tool that can harvest it breaks it.
func (l *Level) dropLoot(b blocks.Block, tool proto.Stack) {
	for _, stack := range l.game.loot(b, tool) {
		l.dropFromBlock(b.Pos.Centre(), stack)
	}
}

func (g *Game) loot(b blocks.Block, tool proto.Stack) (stacks []proto.Stack) {
	own := g.Data.Block(b.State).Item
	if sheared := g.Data.Sheared(b.State); sheared != nil && g.Data.Item(tool.Item).Tool.Kind == gamedata.Shears {
		return []proto.Stack{{Item: sheared.ID, Count: 1}}
	}
	if own != nil && b.Has(gamedata.Solid) && !b.Is("*_slab") && g.enchantmentLevel(tool, "silk_touch") > 0 {
		return []proto.Stack{{Item: own.ID, Count: 1}}
	}
	if b.Is("gravel") && g.Random.IntN(10) == 0 {
		return []proto.Stack{g.stack("flint", 1)}
	} else if b.Is("gravel") {
		return []proto.Stack{g.stack("gravel", 1)}
	}
	for _, drop := range g.Data.Drops(b.State) {
		count := g.between(drop.Min, drop.Max)
		if b.Is("*_ore") {
			count *= max(g.Random.IntN(g.enchantmentLevel(tool, "fortune")+2), 1)
		}
		if g.Random.Float32() < drop.Chance {
			stacks = append(stacks, g.stack(drop.Item.Name, count))
		}
	}
	return stacks
}

func (e *Entity) tickItem() {
	e.pickupDelay = max(e.pickupDelay-1, 0)
	box, before := e.Box(), e.Velocity
	view := e.Level.Around(box)
	if e.age >= itemLifetime || physics.Depth(view, box, gamedata.Lava) > 0 || e.Level.Block(e.Pos.Pos()).Is("fire", "cactus") {
		e.remove()
		return
	}
	if physics.Depth(view, box, gamedata.Water) > 0.1 {
		e.Velocity = e.Velocity.Times(cube.Vec{X: 0.99, Y: 1, Z: 0.99}).Add(cube.Vec{Y: 5e-4})
	} else {
		e.Velocity.Y -= itemGravity
	}
	if (physics.Mover{Box: box}).Blocked(view, box.Grow(-1e-6)) {
		e.Pos, e.Velocity, e.updateNow = e.Pos.Add(e.wayOut().Scale(0.2)), cube.Vec{}, true
	}
	e.move(0)
	drag := 0.98
	if e.OnGround {
		drag *= float64(e.game.Data.Block(view.Block(e.Pos.Pos().Side(cube.Down))).Friction)
	}
	e.Velocity = e.Velocity.Times(cube.Vec{X: drag, Y: 0.98, Z: drag})
	e.updateNow = e.updateNow || e.Velocity.Distance(before) > 0.1
	if e.age%40 == 20 {
		e.mergeItems()
	}
}

// wayOut returns the direction in which an item leaves a solid block that it is inside.
func (e *Entity) wayOut() cube.Vec {
	b, way, nearest := e.Level.Block(e.Pos.Pos()), cube.Up, math.Inf(1)
	for _, face := range cube.Faces[cube.Up:] {
		if gap := -e.Pos.Sub(b.Pos.Centre()).Dot(face.Normal()); gap < nearest && !b.Side(face).Has(gamedata.Solid) {
			way, nearest = face, gap
		}
	}
	return way.Normal()
}

func (e *Entity) mergeItems() {
	near := e.Box().Sweep(cube.Vec{X: 0.5, Z: 0.5}).Sweep(cube.Vec{X: -0.5, Z: -0.5})
	for _, other := range slices.Clone(e.Level.Entities) {
		if other != e && !other.Stack.Empty() && near.Overlaps(other.Box()) && menu.Merge(e.game.Data, &other.Stack, &e.Stack) {
			e.pickupDelay = max(e.pickupDelay, other.pickupDelay)
			other.remove()
		}
	}
}

func (p *Player) pickUpItems() {
	margin := cube.Vec{X: 1, Y: 0.5, Z: 1}
	box := p.Box()
	reach := cube.Box{Min: box.Min.Sub(margin), Max: box.Max.Add(margin)}
	var emptied []*Entity
	for _, e := range p.Level.Entities {
		if e.Stack.Count == 0 || e.pickupDelay > 0 || !reach.Overlaps(e.Box()) {
			continue
		}
		before := e.Stack.Count
		if p.Inventory.Add(p.game.Data, &e.Stack); e.Stack.Count < before {
			e.show(&proto.TakeItemEntity{Item: e.ID, Collector: p.ID, Count: before - e.Stack.Count})
		}
		if e.Stack.Empty() {
			emptied = append(emptied, e)
		}
	}
	for _, e := range emptied {
		e.remove()
	}
}

func (l *Level) startFall(b blocks.Block) {
	e := l.game.newEntity(l.game.Data.Entities.Named("falling_block"), b.Pos.Floor())
	e.block = b.State
	l.Set(b.Removed())
	l.add(e)
}

// tickFall lands a falling block, as an item if something like a torch is in its place.
func (e *Entity) tickFall() {
	e.Velocity.Y -= itemGravity
	e.move(0)
	if e.Velocity = e.Velocity.Scale(0.98); !e.OnGround {
		return
	}
	e.remove()
	spot := e.Level.Block(e.Pos.Add(cube.Vec{Y: 1e-6}).Pos())
	if item := e.game.Data.Block(e.block).Item; spot.Has(gamedata.Replaceable) {
		spot.State = e.block
		e.Level.Set(spot)
	} else if item != nil {
		e.Level.dropFromBlock(spot.Pos.Centre(), proto.Stack{Item: item.ID, Count: 1})
	}
}
