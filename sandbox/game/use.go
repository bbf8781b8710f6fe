package game

import (
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// useOn is a right click on a block.
func (p *Player) useOn(packet *proto.UseItemOn) {
	pos, l := packet.Pos, p.Level
	p.logClick(pos, packet.Face)
	if !p.reachesBlock(pos) {
		return
	}
	click := blocks.Click{Pos: pos, Face: packet.Face, Point: pos.Vec().Add(packet.Cursor), Looking: p.Rotation, Sneaking: p.sneaking}
	if off := click.Point.Sub(pos.Centre()); !(max(math.Abs(off.X), math.Abs(off.Y), math.Abs(off.Z)) < 1.0000001) {
		p.game.Log.Warn("Rejecting UseItemOnPacket from %s: Location %s too far away from hit block %s.", p.Name, click.Point, pos)
		p.ignore("a click too far from the block at %s", pos)
		return
	}
	switch {
	case p.spawnProtected(pos), !l.WorldBorder().allowsChange(pos), p.Mode == proto.Spectator:
	case p.movement.teleporting:
		p.ignore("use_item_on before a teleport was confirmed")
	case p.operate(l.Block(pos), packet.Hand):
	case p.mayBuild():
		p.useItemOn(click, packet.Hand)
	}
	p.resend(pos)
	p.resend(pos.Side(packet.Face))
}

// operate lets the block answer a click, and reports whether it did.
func (p *Player) operate(b blocks.Block, hand proto.Hand) bool {
	holding := !p.hand(proto.MainHand).Empty() || !p.hand(proto.OffHand).Empty()
	if hand != proto.MainHand || p.sneaking && holding {
		return false
	}
	if p.pickPlant(b, hand) {
		return true
	}
	if potted, fits := b.Potted(p.item(hand).Name); fits {
		p.Level.Set(potted)
		p.spend(hand)
	} else if changes := b.Toggled(p.Rotation); len(changes) > 0 {
		p.Level.setSwitch(changes...)
	} else if b.Is("*_bed") {
		p.lieDown(b)
	} else {
		p.openBlock(b)
	}
	// Whatever has a screen or a use in the game uses up the click, even if the sandbox lacks it.
	return b.Has(gamedata.Interactive)
}

func (p *Player) useItemOn(click blocks.Click, hand proto.Hand) {
	l, item := p.Level, p.item(hand)
	clicked := l.Block(click.Pos)
	worked, works := clicked.AfterToolUse(item.Tool.Kind, click.Face)
	switch beside := clicked.Side(click.Face); {
	case item.Places != nil:
		p.place(click, hand, item.Places)
	case item.Name == "bone_meal":
		p.fertilise(clicked, hand)
	case item.Tool.Kind == gamedata.Axe && p.item(proto.OffHand).Name == "shield" && !p.sneaking: // The click raises the shield.
	case works:
		l.Set(worked)
		p.wear(gamedata.EquipmentSlot(hand), 1)
	case item.Name == "flint_and_steel" && l.ignite(beside):
		p.wear(gamedata.EquipmentSlot(hand), 1)
	case item.Name == "fire_charge" && l.ignite(beside):
		p.spend(hand)
	}
}

func (p *Player) place(click blocks.Click, hand proto.Hand, kind *gamedata.Block) {
	l := p.Level
	placed := blocks.Place(l.Around(click.Pos.Box()), click, kind)
	if top := l.MinY + l.Height - 1; len(placed) == 0 && click.Face == cube.Up && click.Pos.Y >= top {
		p.hint(lang.New("build.tooHigh", "Height limit for building is %s", top))
	}
	if len(placed) == 0 || l.occupied(placed[0]) || l.tooDarkFor(placed[0]) {
		return
	}
	l.Set(placed...)
	p.editSign(placed[0])
	if kind.Name == "powder_snow" {
		p.exchange(hand, "bucket")
	} else {
		p.spend(hand)
	}
}

// occupied reports whether a creature or a falling block is inside the block's shape.
func (l *Level) occupied(b blocks.Block) bool {
	return slices.ContainsFunc(l.Entities, func(e *Entity) bool {
		solid := e.Alive() && (e.Player == nil || e.Player.Mode != proto.Spectator) || e.block != gamedata.Air
		return solid && slices.ContainsFunc(b.Shape(), e.Box().Grow(-1e-7).Move(b.Pos.Vec().Scale(-1)).Overlaps)
	})
}

// use is a right click with an item, on nothing in particular.
func (p *Player) use(packet *proto.UseItem) {
	held, item := p.hand(packet.Hand), p.item(packet.Hand)
	if held.Empty() || p.Mode == proto.Spectator || !valid(p.Pos, packet.Rotation) {
		return
	}
	p.turn(packet.Rotation)
	switch {
	case item.Name == "bucket":
		p.scoop(packet.Hand)
	case item.Name == "water_bucket" || item.Name == "lava_bucket":
		p.pour(packet.Hand, strings.TrimSuffix(item.Name, "_bucket"))
	case item.Is(gamedata.BoatItem):
		p.launchBoat(packet.Hand)
	case item.Name == "glass_bottle":
		p.fillBottle(packet.Hand)
	case item.Name == "fishing_rod":
		p.useRod(packet.Hand)
	case item.Name == "bow" || item.Name == "shield":
		p.raise(packet.Hand)
	case item.Slot >= gamedata.Feet && item.Places == nil:
		worn := p.Inventory.Equipped(item.Slot)
		*worn, *held = *held, *worn
	default:
		p.startMeal(packet.Hand)
	}
}

// aim returns the block that the player looks at, if the player may change it.
func (p *Player) aim(fluids bool) (blocks.Block, cube.Face, bool) {
	data, reach := p.game.Data, 4.5
	if p.Creative() {
		reach = 5
	}
	view := p.Level.Around(p.Box().Grow(1))
	hit, found := view.Cast(p.Eye(), p.Eye().Add(p.Rotation.Direction().Scale(reach)), func(s gamedata.State) bool {
		return !data.Flags(s).Has(gamedata.Passable) || data.Block(s).Name == "powder_snow" ||
			fluids && data.Flags(s).Has(gamedata.Liquid) && data.FluidLevel(s) == 0
	})
	if !found || !p.mayBuild() || p.spawnProtected(hit.Pos) {
		return blocks.Block{}, 0, false
	}
	return p.Level.Block(hit.Pos), hit.Face, true
}

func (p *Player) scoop(hand proto.Hand) {
	b, _, found := p.aim(true)
	if !found {
		return
	}
	if left, scooped := b.Scooped(); scooped {
		p.Level.Set(left)
		p.exchange(hand, p.game.Data.FullBucket(b.State).Name)
	}
}

func (p *Player) pour(hand proto.Hand, fluid string) {
	b, face, found := p.aim(false)
	if !found {
		return
	}
	filled, fits := b.Poured(fluid)
	if !fits || p.sneaking {
		filled, fits = b.Side(face).Poured(fluid)
	}
	if !fits {
		return
	}
	if fluid == "lava" || !p.Level.Ultrawarm {
		p.Level.setFluids(filled)
	}
	p.exchange(hand, "bucket")
}

// exchange turns one of the held items into another, such as a bucket into a full one.
func (p *Player) exchange(hand proto.Hand, name string) { p.exchangeFor(hand, p.game.stack(name, 1)) }

func (p *Player) exchangeFor(hand proto.Hand, filled proto.Stack) {
	held := p.hand(hand)
	if p.Creative() {
		return
	}
	if menu.Split(held, 1); held.Empty() {
		*held = filled
	} else {
		p.Give(filled)
	}
}
