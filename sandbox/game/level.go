package game

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/land"
	"github.com/mcsteward/mcsteward/sandbox/menu"
	"github.com/mcsteward/mcsteward/sandbox/registry"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
	"github.com/mcsteward/mcsteward/sandbox/worldgen"
)

// Level is one dimension.
type Level struct {
	registry.Dimension
	// Entities includes the players.
	Entities []*Entity

	game       *Game
	land       *land.Land
	players    []*Player
	border     WorldBorder
	containers map[cube.Pos]*menu.Container
	signs      signs
	// spawnable is the columns in which monsters can appear.
	spawnable []cube.ColumnPos
	// changed is the blocks that players have yet to hear of.
	changed []cube.Pos
	// due is the blocks that act at each coming tick, and waiting all of them.
	due     map[int64][]cube.Pos
	waiting map[cube.Pos]bool
	leaves  leaves
	// weathersAt is when each block of copper that was set down may next age.
	weathersAt map[cube.Pos]int64
	// frames is the columns as they were last sent, if unchanged since.
	frames map[cube.ColumnPos]proto.Frames
}

func (g *Game) addLevel(dimension registry.Dimension, saved *terrain.Dimension, generator worldgen.Generator) error {
	ground, err := g.newLand(dimension, saved, generator)
	if err != nil {
		return err
	}
	l := &Level{
		Dimension: dimension, game: g, land: ground,
		containers: map[cube.Pos]*menu.Container{}, due: map[int64][]cube.Pos{}, waiting: map[cube.Pos]bool{},
		frames: map[cube.ColumnPos]proto.Frames{},
	}
	g.Levels = append(g.Levels, l)
	if g.Regions {
		l.keepInRegions()
	}
	return l.restore()
}

// Holds reports whether a block can be at pos.
func (l *Level) Holds(pos cube.Pos) bool {
	return pos.Y >= l.MinY && pos.Y < l.MinY+l.Height && max(pos.X, -pos.X, pos.Z, -pos.Z) < cube.WorldEdge && !l.PastEdge(pos)
}

// Block reads a block, loading the terrain around it if need be. What the
// result says of its neighbours goes stale with the next change.
func (l *Level) Block(pos cube.Pos) blocks.Block { return blocks.At(l.Around(pos.Box()), pos) }

// Around returns a view of an area, with enough of a margin for any block's rules.
func (l *Level) Around(area cube.Box) *world.View { return l.land.Around(area.Grow(5)) }

func (l *Level) flags(view *world.View, pos cube.Pos) gamedata.Flags {
	return l.game.Data.Flags(view.Block(pos))
}

// Set changes blocks, and lets their neighbours react.
func (l *Level) Set(changes ...blocks.Block) {
	for queue := l.write(changes); len(queue) > 0; queue = queue[1:] {
		centre := l.Block(queue[0])
		l.schedule(centre)
		for _, face := range cube.Faces {
			neighbour := centre.Side(face)
			next, broken := neighbour.Settled(face.Opposite())
			if next.State == neighbour.State {
				l.schedule(neighbour)
				continue
			}
			if broken {
				l.dropLoot(neighbour, proto.Stack{})
			}
			queue = append(queue, l.write([]blocks.Block{next})...)
			centre = l.Block(centre.Pos)
		}
	}
}

// write stores blocks and returns the places that are different for it.
func (l *Level) write(changes []blocks.Block) (changed []cube.Pos) {
	var writes []world.Change
	for _, b := range changes {
		old := l.Block(b.Pos)
		if old.State == b.State || !l.Holds(b.Pos) {
			continue
		}
		if old.Name() != b.Name() {
			delete(l.containers, b.Pos)
			delete(l.signs.texts, b.Pos)
		} else if l.game.Terrain != nil {
			l.Container(b.Pos) // The terrain's items can be had only while the block is unchanged.
		}
		delete(l.frames, b.Pos.Column())
		writes, changed = append(writes, world.Change{Pos: b.Pos, State: b.State}), append(changed, b.Pos)
	}
	l.land.Set(writes...)
	l.changed = append(l.changed, changed...)
	return changed
}

// schedule queues a block that will fall, flow, decay or switch off.
func (l *Level) schedule(b blocks.Block) {
	l.disturbLeaves(b)
	l.scheduleWeathering(b)
	if b.Has(gamedata.IsAir) || b.Has(gamedata.Solid) && !b.Has(gamedata.Falls|gamedata.Water) || l.waiting[b.Pos] {
		return
	}
	fluid, flows := b.Fluid(l.Ultrawarm)
	delay := fluid.Delay
	switch {
	case b.Has(gamedata.Falls):
		delay = 2
	case b.Is("stone_button", "polished_blackstone_button") && b.On("powered"):
		delay = 20
	case b.Is("*_button") && b.On("powered"):
		delay = 30
	case b.Is("fire") && !b.Side(cube.Down).Is("netherrack", "magma_block"):
		delay = 600
	case !flows:
		return
	}
	at := l.game.Age + int64(delay)
	l.waiting[b.Pos], l.due[at] = true, append(l.due[at], b.Pos)
}

func (l *Level) act(b blocks.Block) {
	fluid, flows := b.Fluid(l.Ultrawarm)
	switch {
	case b.CanFall():
		l.startFall(b)
	case b.Is("*_button"):
		l.setSwitch(b.Set("powered", false))
	case b.Is("fire"):
		l.Set(b.Removed())
	case flows:
		l.setFluids(fluid.Flow(b)...)
	}
}

// setFluids is Set for fluids: water drops the loot of what it replaces, and lava may turn solid at once.
func (l *Level) setFluids(changes ...blocks.Block) {
	for i, b := range changes {
		if old := l.Block(b.Pos); b.Is("water") && !old.Has(gamedata.IsAir|gamedata.Liquid) {
			l.dropLoot(old, proto.Stack{})
		}
		if b.Is("lava") {
			changes[i], _ = b.Settled(cube.Up)
		}
	}
	l.Set(changes...)
}

// setSwitch is Set for doors and switches. A switch also works what touches the block that it is on.
func (l *Level) setSwitch(changes ...blocks.Block) {
	l.Set(changes...)
	if b := changes[0]; b.Is("lever", "*_button") {
		for _, face := range cube.Faces {
			l.Set(l.Block(b.Pos.Side(b.Mount()).Side(face)).Shaped())
		}
	}
}

func (l *Level) tick() {
	for _, pos := range l.due[l.game.Age] {
		delete(l.waiting, pos)
		l.act(l.Block(pos))
	}
	delete(l.due, l.game.Age)
	l.tickLeaves()
	l.tickWeathering()
	l.spawnMobs()
	l.announceBlocks()
	l.announceSigns()
	for _, e := range slices.Clone(l.Entities) {
		if !e.removed {
			e.announce()
			e.tick()
		}
	}
	l.cook()
	l.tickRegions()
	l.unloadColumns()
}

// announceBlocks sends the changed blocks, a packet for each section.
func (l *Level) announceBlocks() {
	if len(l.changed) == 0 {
		return
	}
	var order []cube.Pos
	sections, view := map[cube.Pos][]proto.BlockUpdate{}, l.land.View()
	for _, pos := range l.changed {
		corner := cube.Pos{X: pos.X &^ 15, Y: pos.Y &^ 15, Z: pos.Z &^ 15}
		if sections[corner] == nil {
			order = append(order, corner)
		}
		sections[corner] = append(sections[corner], proto.BlockUpdate{Pos: pos, State: view.Block(pos)})
	}
	l.changed = nil
	for _, corner := range order {
		audience := slices.DeleteFunc(slices.Clone(l.players), func(p *Player) bool { return !p.chunks.sent[corner.Column()] })
		if updates := sections[corner]; len(updates) == 1 {
			l.game.sendAll(audience, &updates[0])
		} else {
			l.game.sendAll(audience, &proto.SectionBlocksUpdate{Blocks: updates})
		}
	}
}
