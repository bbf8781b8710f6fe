package game

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// longestLine is how far a player can go from the bobber.
const longestLine = 32

// bobber is the state of a fishing hook.
type bobber struct {
	angler *Player
	afloat bool
	// caught is the creature that it hit in flight.
	caught *Entity
	// untilBite counts the ticks until a fish bites, and nibble those for which it stays.
	untilBite, nibble int
}

// catches is the game's loot for water that is not open, which holds no treasure: 85 parts of fish to 10 of junk.
var catches = [...]struct {
	item   string
	weight int
}{
	{"cod", 85 * 60}, {"salmon", 85 * 25}, {"tropical_fish", 85 * 2}, {"pufferfish", 85 * 13},
	{"lily_pad", 170}, {"leather_boots", 100}, {"leather", 100}, {"bone", 100}, {"potion", 100}, {"string", 50}, {"fishing_rod", 20},
	{"bowl", 100}, {"stick", 50}, {"ink_sac", 10}, {"tripwire_hook", 100}, {"rotten_flesh", 100},
}

// useRod casts a line, or reels in the one that is out.
func (p *Player) useRod(hand proto.Hand) {
	g := p.game
	if hook := first(p.Level.Entities, func(e *Entity) bool { return e.bobber != nil && e.bobber.angler == p }); hook != nil {
		if wear := hook.reelIn(); wear > 0 {
			p.wear(gamedata.EquipmentSlot(hand), wear)
		}
		return
	}
	ahead := cube.Rotation{Yaw: p.Rotation.Yaw}.Direction()
	way := ahead.Add(cube.Vec{Y: min(max(-math.Tan(float64(p.Rotation.Pitch)*math.Pi/180), -5), 5)})
	speed := func() float64 { return 0.6/way.Len() + 0.5 + 0.0103365*(g.Random.Float64()-g.Random.Float64()) }
	hook := g.newEntity(g.Data.Entities.Named("fishing_bobber"), p.Eye().Add(ahead.Scale(0.3)))
	hook.bobber, hook.Velocity = &bobber{angler: p}, way.Times(cube.Vec{X: speed(), Y: speed(), Z: speed()})
	p.Level.add(hook)
}

// reelIn takes the hook in, throws the angler what has bitten, and returns the wear on the rod.
func (e *Entity) reelIn() (wear int) {
	defer e.remove()
	switch b := e.bobber; {
	case b.caught != nil:
		return 5
	case b.nibble > 0:
		way := b.angler.Pos.Sub(e.Pos)
		e.Level.dropAt(e.Pos, way.Scale(0.1).Add(cube.Vec{Y: 0.08 * math.Sqrt(way.Len())}), e.game.randomCatch(), 0)
		return 1
	case e.OnGround:
		return 2
	}
	return 0
}

func (g *Game) randomCatch() proto.Stack {
	const totalWeight = 9500
	roll, i := g.Random.IntN(totalWeight), 0
	for ; roll >= catches[i].weight; i++ {
		roll -= catches[i].weight
	}
	return g.stack(catches[i].item, 1)
}

func (e *Entity) tickBobber() {
	b, p := e.bobber, e.bobber.angler
	holdsRod := p.item(proto.MainHand).Name == "fishing_rod" || p.item(proto.OffHand).Name == "fishing_rod"
	if p.gone || !p.Alive() || p.Level != e.Level || !holdsRod || p.Pos.Distance(e.Pos) > longestLine {
		e.remove()
		return
	}
	here := e.Level.Block(e.Pos.Pos())
	switch wet := here.Has(gamedata.Water); {
	case b.caught != nil:
		e.Pos = b.caught.Box().Centre()
		return
	case wet && !b.afloat:
		b.afloat, e.Velocity = true, e.Velocity.Times(cube.Vec{X: 0.3, Y: 0.2, Z: 0.3})
		return
	case wet:
		const surface = 8.0 / 9
		sunk := e.Pos.Y + e.Velocity.Y - float64(here.Pos.Y) - surface
		e.Velocity = cube.Vec{X: 0.9 * e.Velocity.X, Y: e.Velocity.Y - 0.2*sunk*e.game.Random.Float64(), Z: 0.9 * e.Velocity.Z}
		e.awaitFish()
	case !b.afloat:
		swept := e.Box().Sweep(e.Velocity)
		b.caught = first(e.Level.Entities, func(o *Entity) bool { return o != p.Entity && o.Alive() && o.Box().Overlaps(swept) })
		fallthrough
	default:
		e.Velocity.Y -= 0.03
	}
	if blocked := e.move(0); !b.afloat && (blocked || e.OnGround) {
		e.Velocity = cube.Vec{}
	}
	e.Velocity = e.Velocity.Scale(0.92)
}

// awaitFish counts down to a bite, half as fast where the sky is hidden.
func (e *Entity) awaitFish() {
	b, g := e.bobber, e.game
	switch {
	case b.nibble > 0:
		b.nibble--
	case b.untilBite == 0:
		b.untilBite = g.between(100, 600) + g.between(20, 80)
	case g.Random.IntN(2) == 0 && !g.light.UnderSky(e.Level.Around(e.Box()), e.Pos.Pos().Side(cube.Up)):
	case b.untilBite == 1:
		b.untilBite, b.nibble = 0, g.between(20, 40)
	default:
		b.untilBite--
	}
}

// spawnData is the number that comes with a new entity: a falling block's state, or who has cast a hook.
func (e *Entity) spawnData() int {
	if e.bobber != nil {
		return int(e.bobber.angler.ID)
	}
	return int(e.block)
}
