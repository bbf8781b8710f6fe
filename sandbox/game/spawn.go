package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const (
	// Mobs appear no nearer to a player than nearestSpawn, and animals no further than furthestAnimal.
	nearestSpawn   = 24
	furthestAnimal = 48
	// Mobs that appeared by themselves vanish beyond despawnRange. Monsters may also once they have been lonely for lonelyTicks.
	despawnRange = 128
	lonelyTicks  = 600
	// There are at most localAnimals near a player, and maxAnimals in a level.
	localAnimals = 8
	maxAnimals   = 70
)

// Summon adds an entity. Of data it heeds NoAI, Health, CustomName, IsBaby, Age, Color, Sheared, Owner, Item and PickupDelay.
func (l *Level) Summon(kind *gamedata.Entity, pos cube.Vec, data nbt.Tag) *Entity {
	e := l.game.newEntity(kind, pos)
	e.Name, e.mobState.noAI, e.mobState.tame = plainName(data.Get("CustomName")), data.Get("NoAI").Bool(), data.Get("Owner").Exists()
	if data.Get("IsBaby").Bool() && e.mobState.zombie {
		e.mobState.baby, e.mobState.eyeHeight = true, 0.775
		e.mobState.speed *= 1.5
	}
	e.readHusbandry(data)
	e.readSaddle(data)
	e.mobState.offers = l.game.readOffers(data)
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
	return e.mobState.natural && (playerDistance > despawnRange || e.hostile() && e.mobState.lonely > lonelyTicks && e.game.Random.IntN(800) == 0)
}

func (l *Level) spawnMobs() {
	g := l.game
	if len(l.players) == 0 || !g.Rules.SpawnMobs || l.Ultrawarm {
		return
	}
	if g.Settings.SpawnMonsters && !g.Peaceful() {
		l.spawnMonsters()
	}
	if g.Settings.SpawnAnimals && g.Age%10 == 0 && !g.dark() {
		l.spawnAnimal(l.players[g.Random.IntN(len(l.players))])
	}
}

// spawnAnimal makes one attempt near a player. It stands in for the animals that the game makes with the land.
func (l *Level) spawnAnimal(p *Player) {
	g, view := l.game, l.land.View()
	spot := p.Pos.Add(cube.Vec{X: g.spread(furthestAnimal), Y: g.spread(16), Z: g.spread(furthestAnimal)}).Pos()
	for fall := 0; fall < 16 && l.flags(view, spot.Side(cube.Down)).Has(gamedata.Passable); fall++ {
		spot.Y--
	}
	if _, distance := l.nearestPlayer(spot.Floor()); distance < nearestSpawn || g.Data.Block(view.Block(spot.Side(cube.Down))).Name != "grass_block" {
		return
	}
	kind := g.Data.Entities.Named([...]string{"cow", "pig", "sheep", "chicken"}[g.Random.IntN(4)])
	if l.standingRoom(view, spot) && g.light.SkyOver(view, spot, 8) && l.hasRoomForAnimal(p) {
		l.Summon(kind, spot.Floor(), nbt.Tag{}).mobState.natural = true
	}
}

func (l *Level) hasRoomForAnimal(p *Player) bool {
	all, near := 0, 0
	for _, e := range l.Entities {
		if e.Kind.Category != gamedata.Passive {
			continue
		}
		if all++; e.Pos.Distance(p.Pos) < activeRange {
			near++
		}
	}
	return all < maxAnimals && near < localAnimals
}
