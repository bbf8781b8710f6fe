package reflex

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// At maxDepth the lid of a hole lies level with the ground.
	maxDepth = 3
	// placeTicks and digPauseTicks are about what each block costs besides the digging itself.
	placeTicks, digPauseTicks = 4, 8
	slowestDig                = 60
)

// shelterPlan shuts the bot in: it digs straight down, and fills what is then open around it.
type shelterPlan struct {
	// top is where the feet are at first, and den where they end.
	top, den cube.Pos
	fill     []cube.Pos
	ticks    int
}

// planShelter returns the quickest shelter for a bot whose feet are at top. It changes only nature,
// outside protected areas, and digs only what the bot can put back.
func planShelter(s action.Senses, nature supply.Nature, top cube.Pos) (best shelterPlan, found bool) {
	open := func(pos cube.Pos) bool {
		return s.FlagsAt(pos).Has(gamedata.Passable) && !s.FlagsAt(pos).Has(gamedata.Water|gamedata.Hurts)
	}
	if !open(top) || !open(top.Side(cube.Up)) || action.MayAlter(s, action.Digging, top) != nil || !unprotected(s, top) || s.May(action.Placing) != nil {
		return best, false
	}
	blocks, digTicks := 0, 0
	if item := spareBlock(s); item != nil {
		blocks = s.Inventory.Count(item.ID)
	}
	for depth := 0; ; depth++ {
		den := top.Offset(0, -depth, 0)
		floor := den.Side(cube.Down)
		if flags := s.FlagsAt(floor); !flags.Has(gamedata.Solid) || flags.Has(gamedata.Hurts) {
			return best, found
		}
		fill, closes := openings(s, nature, den, top)
		if ticks := digTicks + placeTicks*len(fill); closes && len(fill) <= blocks && (!found || ticks < best.ticks) {
			best, found = shelterPlan{top, den, fill, ticks}, true
		}
		ticks, drop := digAndKeep(s, floor)
		if depth == maxDepth || drop == nil || !nature.MayTunnel(floor) || !unprotected(s, floor) || action.CheckDiggable(s, floor) != nil || touchesFluid(s, floor) {
			return best, found
		}
		if depth == 0 && spoilsSurface(s, nature, top) {
			return best, found
		}
		if digTicks += ticks + digPauseTicks; slices.Contains(gamedata.Fillers, drop.Name) {
			blocks++
		}
	}
}

// spoilsSurface reports whether digging down from top would cost a flower or a sapling, or mark a lawn.
func spoilsSurface(s action.Senses, nature supply.Nature, top cube.Pos) bool {
	soil := s.Rules.CanHarvest(s.KindAt(top.Side(cube.Down)), s.Data.Items.Named("air"))
	return !s.FlagsAt(top).Has(gamedata.IsAir|gamedata.Replaceable) || soil && nature.InYard(top)
}

// unprotected reports whether neither the owner nor, as far as the bot knows, the server forbids changing pos.
func unprotected(s action.Senses, pos cube.Pos) bool {
	return s.MayChange(pos) == nil && !action.GuardedLand(s).Covers(pos)
}

func touchesFluid(s action.Senses, pos cube.Pos) bool {
	return slices.ContainsFunc(cube.Faces[:], func(face cube.Face) bool { return s.FlagsAt(pos.Side(face)).Has(gamedata.Water | gamedata.Lava) })
}

// openings lists the blocks to place around a bot at den, each after the one that it is placed against.
func openings(s action.Senses, nature supply.Nature, den, top cube.Pos) (fill []cube.Pos, closes bool) {
	solid := func(pos cube.Pos) bool { return s.FlagsAt(pos).Has(gamedata.Solid) || slices.Contains(fill, pos) }
	fillable := func(pos cube.Pos) bool {
		flags := s.FlagsAt(pos)
		return flags.Has(gamedata.IsAir|gamedata.Replaceable) && !flags.Has(gamedata.Water|gamedata.Lava) && unprotected(s, pos) && nature.MayTunnel(pos)
	}
	for _, face := range cube.Sides {
		for _, wall := range []cube.Pos{den.Side(face), den.Side(face).Side(cube.Up)} {
			if solid(wall) {
				continue
			}
			if !solid(wall.Side(cube.Down)) || !fillable(wall) {
				return nil, false
			}
			fill = append(fill, wall)
		}
	}
	lid := den.Offset(0, 2, 0)
	if dug := lid.Y < top.Y; !dug && solid(lid) {
		return fill, true
	} else if !dug && !fillable(lid) {
		return nil, false
	}
	return append(fill, lid), slices.ContainsFunc(cube.Sides[:], func(face cube.Face) bool { return solid(lid.Side(face)) })
}

// digAndKeep returns how long the block at pos takes to dig, and the item that can
// then take its place. That is nil if the bot would not get one.
func digAndKeep(s action.Senses, pos cube.Pos) (ticks int, drop *gamedata.Item) {
	state, block := s.World.Block(pos), s.KindAt(pos)
	if drop = droppedBlock(s.Data, block); block.Is(gamedata.Crumbles) && s.May(action.Crafting) == nil {
		drop = block.Item
	}
	if drop == nil || block.Origin != gamedata.Ground || s.Inventory.Room(drop.ID) < maxDepth {
		return 0, nil
	}
	ticks = slowestDig + 1
	for _, tool := range append(action.UsableTools(s), supply.Tool{Uses: 2 * maxDepth}) {
		if took, _ := s.Rules.DigTicks(state, tool.Item, gamedata.Digger{}); tool.Uses >= 2*maxDepth && s.Rules.CanHarvest(block, tool.Item) {
			ticks = min(ticks, took)
		}
	}
	if ticks > slowestDig {
		return 0, nil
	}
	return ticks, drop
}

// droppedBlock returns the one thing that a block is sure to drop, if that is a block.
func droppedBlock(data *gamedata.Release, block *gamedata.Block) *gamedata.Item {
	if drops := data.Drops(block.Default); len(drops) == 1 && drops[0].Item.Places != nil {
		return drops[0].Item
	}
	return nil
}

// spareBlock returns the cheap block of which the bot has most, or nil.
func spareBlock(s action.Senses) (most *gamedata.Item) {
	for _, stack := range s.Inventory.Carried() {
		item := s.Data.Item(stack.Item)
		if slices.Contains(gamedata.Fillers, item.Name) && !inventory.Precious(stack) && (most == nil || s.Inventory.Count(item.ID) > s.Inventory.Count(most.ID)) {
			most = item
		}
	}
	return most
}
