package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

const (
	// Mobs appear between these distances from players. Monsters vanish at once beyond
	// despawnRange, and in time beyond slowDespawnRange.
	nearestSpawn     = 24
	furthestSpawn    = 48
	slowDespawnRange = 32
	despawnRange     = 128
	// There are at most localMobs of each category near a player, and maxMobs in a level.
	localMobs = 8
	maxMobs   = 70
	// lampRange is how far a light keeps monsters from appearing. There is no light engine.
	lampRange = 10
)

// Summon adds an entity. Of data it heeds NoAI, Health, CustomName, Item and PickupDelay.
func (l *Level) Summon(kind *gamedata.Entity, pos cube.Vec, data nbt.Tag) *Entity {
	e := l.game.newEntity(kind, pos)
	e.Name, e.mobState.noAI = plainName(data.Get("CustomName")), data.Get("NoAI").Bool()
	if health := float32(data.Get("Health").Float()); health > 0 && e.living() {
		e.Health = min(health, e.maxHealth)
	}
	if kind.Name == "item" {
		e.Stack, e.pickupDelay = l.game.StackFromTag(data.Get("Item")), int(data.Get("PickupDelay").Int())
		if e.Stack.Empty() {
			return e
		}
	}
	l.Around(e.Box())
	l.add(e)
	return e
}

func (e *Entity) despawns(playerDistance float64) bool {
	if e.hostile() && e.game.Peaceful() {
		return true
	}
	return e.mobState.natural && (playerDistance > despawnRange || e.hostile() && playerDistance > slowDespawnRange && e.game.Random.IntN(800) == 0)
}

// spawnMobs makes one attempt at a monster and one at an animal, near one player, twice a second.
func (l *Level) spawnMobs() {
	g := l.game
	if g.Age%10 != 0 || len(l.players) == 0 || !g.Rules.SpawnMobs || l.Ultrawarm || !g.Settings.SpawnMonsters && !g.Settings.SpawnAnimals {
		return
	}
	p := l.players[g.Random.IntN(len(l.players))]
	spot := p.Pos.Add(cube.Vec{X: g.spread(furthestSpawn), Y: g.spread(16), Z: g.spread(furthestSpawn)}).Pos()
	view := l.land.View()
	if !view.Loaded(spot) {
		return
	}
	for fall := 0; fall < 16 && l.flags(view, spot.Side(cube.Down)).Has(gamedata.Passable); fall++ {
		spot.Y--
	}
	if kind := l.mobFor(view, blocks.At(view, spot)); kind != nil && l.hasRoomFor(kind, p) {
		l.Summon(kind, spot.Floor(), nbt.Tag{}).mobState.natural = true
	}
}

// mobFor returns the kind of mob that can appear in a block, or nil.
func (l *Level) mobFor(view *world.View, b blocks.Block) *gamedata.Entity {
	g := l.game
	free := func(b blocks.Block) bool { return b.Has(gamedata.Passable) && !b.Has(gamedata.Water|gamedata.Hurts) }
	if _, distance := l.nearestPlayer(b.Pos.Floor()); distance < nearestSpawn || !free(b) || !free(b.Side(cube.Up)) || !b.Side(cube.Down).Has(gamedata.Opaque) {
		return nil
	}
	switch lit := l.sunlit(view, b.Pos); {
	case lit && g.Settings.SpawnAnimals && b.Side(cube.Down).Is("grass_block"):
		return g.Data.Entities.Named([...]string{"cow", "pig", "sheep", "chicken"}[g.Random.IntN(4)])
	case !lit && g.Settings.SpawnMonsters && !g.Peaceful() && !l.nearLight(view, b.Pos):
		return g.Data.Entities.Named("zombie")
	}
	return nil
}

func (l *Level) hasRoomFor(kind *gamedata.Entity, p *Player) bool {
	all, near := 0, 0
	for _, e := range l.Entities {
		if e.Kind.Category != kind.Category {
			continue
		}
		if all++; e.Pos.Distance(p.Pos) < activeRange {
			near++
		}
	}
	return all < maxMobs && near < localMobs
}

// sunlit reports whether it is day and nothing opaque is over pos.
func (l *Level) sunlit(view *world.View, pos cube.Pos) bool {
	roof, covered := view.Highest(pos.X, pos.Z, func(s gamedata.State) bool { return l.game.Data.Flags(s).Has(gamedata.Opaque) })
	return !l.Ultrawarm && !l.game.dark() && (!covered || roof.Y < pos.Y)
}

func (l *Level) nearLight(view *world.View, pos cube.Pos) bool {
	shines := func(s gamedata.State) bool {
		return oneOf(l.game.Data.Block(s).Name, "torch", "wall_torch", "lantern", "glowstone", "sea_lantern", "jack_o_lantern", "lava")
	}
	for range view.Nearest(pos, lampRange, shines) {
		return true
	}
	return false
}
