package game

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// The game allows monsterCap monsters in the fullColumns within spawnColumns of a player.
	// Where less land is loaded the cap shrinks with it, so that they are as dense as in the game.
	monsterCap   = 70
	spawnColumns = despawnRange / 16
	fullColumns  = 197
	// packTries is the columns tried in a tick. The game tries all, but far fewer keep the cap filled.
	packTries = 16
	packSize  = 4
	// columnListTicks is how often the list of those columns is made again.
	columnListTicks = 40
)

// spawnWeight is a kind of monster in a biome's list.
type spawnWeight struct {
	kind             string
	weight, min, max int
}

// monstersOf returns the game's list for a biome. The entry without a kind stands for slimes and witches, which do not appear.
func monstersOf(biome string) []spawnWeight {
	zombies, skeletons := 95, 100
	var local spawnWeight
	switch {
	case oneOf(biome, "mushroom_fields", "deep_dark", "the_void"):
		return nil
	case oneOf(biome, "snowy_plains", "ice_spikes"):
		skeletons, local = 20, spawnWeight{"stray", 80, 4, 4}
	case biome == "desert":
		zombies, local = 19, spawnWeight{"husk", 80, 4, 4}
	case biome == "dripstone_caves":
		local = spawnWeight{"drowned", 95, 4, 4}
	case biome == "river":
		local = spawnWeight{"drowned", 100, 1, 1}
	case biome == "frozen_river":
		local = spawnWeight{"drowned", 1, 1, 1}
	case strings.HasSuffix(biome, "ocean"):
		local = spawnWeight{"drowned", 5, 1, 1}
	}
	return []spawnWeight{
		{"spider", 100, 4, 4}, {"zombie", zombies, 4, 4}, {"zombie_villager", 5, 1, 1}, {"skeleton", skeletons, 4, 4},
		{"creeper", 100, 4, 4}, {"enderman", 10, 1, 4}, {"", 105, 0, 0}, local,
	}
}

func (l *Level) spawnMonsters() {
	g, view := l.game, l.land.View()
	if g.Age%columnListTicks == 0 {
		l.listSpawnColumns()
	}
	room := monsterCap * len(l.spawnable) / fullColumns
	for _, e := range l.Entities {
		if e.Kind.Category == gamedata.Hostile {
			room--
		}
	}
	for tries := min(packTries, len(l.spawnable)); tries > 0 && room > 0; tries-- {
		column := l.spawnable[g.Random.IntN(len(l.spawnable))]
		top, found := view.Highest(int(column.X)*16+g.Random.IntN(16), int(column.Z)*16+g.Random.IntN(16), func(s gamedata.State) bool { return s != gamedata.Air })
		if !found {
			continue
		}
		start := cube.Pos{X: top.X, Y: g.between(l.MinY, top.Y+1), Z: top.Z}
		sunny := start.Y > top.Y && g.skyDimming() == 0
		if !sunny && !l.flags(view, start).Has(gamedata.Opaque) {
			room -= l.spawnPack(view, start)
		}
	}
}

func (l *Level) listSpawnColumns() {
	listed := map[cube.ColumnPos]bool{}
	l.spawnable = l.spawnable[:0]
	for _, p := range l.players {
		for dx := -spawnColumns; dx <= spawnColumns; dx++ {
			for dz := -spawnColumns; dz <= spawnColumns; dz++ {
				pos := p.Pos.Pos().Offset(16*dx, 0, 16*dz)
				if column := pos.Column(); dx*dx+dz*dz <= spawnColumns*spawnColumns && !listed[column] && p.chunks.sent[column] && !l.PastEdge(pos) {
					listed[column], l.spawnable = true, append(l.spawnable, column)
				}
			}
		}
	}
}

// spawnPack tries three groups, each of one kind, at places that wander from start at its height. It returns how many appeared.
func (l *Level) spawnPack(view *world.View, start cube.Pos) (spawned int) {
	g := l.game
	id, _ := view.Biome(start)
	biome := g.Data.Biomes.Name(int(id))
	for range 3 {
		group, pos := g.pickMonster(monstersOf(biome)), start
		for range g.between(group.min, group.max) {
			pos = pos.Offset(g.Random.IntN(6)-g.Random.IntN(6), 0, g.Random.IntN(6)-g.Random.IntN(6))
			if spawned < packSize && l.suits(view, pos, group.kind, biome) {
				l.spawnMonster(group.kind, pos)
				spawned++
			}
		}
	}
	return spawned
}

func (g *Game) pickMonster(list []spawnWeight) (picked spawnWeight) {
	total := 0
	for _, entry := range list {
		if total += entry.weight; g.Random.IntN(total) < entry.weight {
			picked = entry
		}
	}
	return picked
}

func (l *Level) spawnMonster(kind string, pos cube.Pos) {
	g := l.game
	e := l.Summon(g.Data.Entities.Named(kind), pos.Floor(), nbt.Compound(nbt.F("IsBaby", nbt.Bool(g.Random.IntN(20) == 0))))
	e.mobState.natural, e.mobState.trident = true, kind == "drowned" && g.Random.IntN(16) == 0
}

// suits applies the game's rules for one place, the cheapest first.
func (l *Level) suits(view *world.View, pos cube.Pos, kind, biome string) bool {
	g := l.game
	if kind == "drowned" {
		wet := func(face cube.Face) bool { return l.flags(view, pos.Side(face)).Has(gamedata.Water) }
		chance := strings.HasSuffix(biome, "river") && g.Random.IntN(15) == 0 || pos.Y < l.SeaLevel-5 && g.Random.IntN(40) == 0
		if !chance || !l.flags(view, pos).Has(gamedata.Water) || !wet(cube.Down) {
			return false
		}
	} else if !l.standingRoom(view, pos) {
		return false
	}
	if _, distance := l.nearestPlayer(pos.Floor()); distance <= nearestSpawn || distance > despawnRange || pos.Floor().Distance(g.Spawn.Floor()) < nearestSpawn {
		return false
	}
	size := g.Data.Entities.Named(kind)
	box := cube.Standing(pos.Floor(), size.Width, size.Height)
	return !(physics.Mover{Box: box}).Blocked(view, box) && (!oneOf(kind, "stray", "husk") || g.light.UnderSky(view, pos)) && l.darkEnough(view, pos)
}

// standingRoom reports whether a mob can appear at pos: on a full block, with two free ones above that.
func (l *Level) standingRoom(view *world.View, pos cube.Pos) bool {
	floor := view.Block(pos.Side(cube.Down))
	taken := func(pos cube.Pos) bool {
		flags := l.flags(view, pos)
		return !flags.Has(gamedata.Passable) || flags.Has(gamedata.Water|gamedata.Hurts)
	}
	return l.game.Data.Flags(floor).Has(gamedata.Opaque) && !slices.ContainsFunc([]cube.Pos{pos, pos.Side(cube.Up)}, taken) &&
		l.game.Data.Block(floor).Name != "bedrock"
}

// darkEnough is the game's test: any lamplight forbids a monster, and the sky's light makes it less likely.
func (l *Level) darkEnough(view *world.View, pos cube.Pos) bool {
	g := l.game
	brightest := min(g.Random.IntN(32), g.Random.IntN(8)+g.skyDimming())
	return !g.light.SkyOver(view, pos, brightest) && !g.light.LampsOver(view, pos, 0)
}

// brighterThan reports whether the light at pos, at this time of day, is above level.
func (l *Level) brighterThan(view *world.View, pos cube.Pos, level int) bool {
	return !l.Ultrawarm && l.game.light.SkyOver(view, pos, level+l.game.skyDimming()) || l.game.light.LampsOver(view, pos, level)
}
