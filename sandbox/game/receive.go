package game

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

func (p *Player) receive() {
	packets, end := p.link.Take(p.game.packets)
	for _, packet := range packets {
		if p.countPacket(); p.gone {
			break
		}
		if err := safe.Call("sandbox packet", func() error { p.handle(packet); return nil }); err != nil {
			p.kick(lang.New("disconnect.packetError", "Network Protocol Error"), "panic: "+err.Error())
		}
	}
	p.game.packets = packets
	if end != nil {
		p.drop(*end)
	}
}

func (p *Player) handle(packet proto.Packet) {
	switch packet := packet.(type) {
	case *proto.MovePlayer:
		p.handleMove(packet)
	case *proto.MoveVehicle:
		p.moveVehicle(packet)
	case *proto.ClientTickEnd:
		p.movement.positionSent = false
	case *proto.AcceptTeleportation:
		p.acceptTeleport(packet)
	case *proto.PlayerInput:
		if p.active() && p.game.Codec.Traits().InputSneaks {
			p.sneaking = packet.Sneak
		}
	case *proto.SetFlying:
		p.Flying = packet.Flying && p.mayFly()
	case *proto.PlayerLoaded:
		p.loading = 0
	case *proto.KeepAlive:
		p.answerKeepAlive(packet.ID)
	case *proto.ChunkBatchReceived:
		p.chunks.acknowledge(float64(packet.ChunksPerTick))
	case *proto.ClientInformation:
		p.viewDistance = packet.ViewDistance
	case *proto.ClientCommand:
		p.handleRequest(packet.Request)
	case *proto.CookieResponse:
		p.kick(lang.New("multiplayer.disconnect.unexpected_query_response", "Unexpected custom data from client"), "a cookie that nobody asked for")
	case *proto.Chat:
		p.handleChat(packet)
	case *proto.ChatCommand:
		p.handleCommand(packet.Command)
	case *proto.ChatAck:
		p.acknowledgeChat(packet.Offset)
	case *proto.Swing:
		p.charge = 0
	case *proto.SetCarriedItem:
		p.selectSlot(packet.Slot)
	case *proto.ContainerClick:
		p.click(packet)
	case *proto.ContainerClose:
		p.closeWindow()
	case *proto.SetCreativeModeSlot:
		p.setCreativeSlot(packet.Slot, packet.Stack)
	case *proto.ContainerButtonClick, *proto.RenameItem, *proto.SelectTrade, *proto.SignUpdate, *proto.EditBook:
		p.handleScreen(packet)
	case *proto.PlaceRecipe:
		p.placeRecipe()
	case *proto.PlayerCommand, *proto.PlayerAction, *proto.UseItemOn, *proto.UseItem, *proto.Attack, *proto.Interact:
		p.handleAction(packet)
	}
}

// handleAction takes the packets that count only once the client has loaded, and while it lives.
func (p *Player) handleAction(packet proto.Packet) {
	if !p.active() {
		p.ignore("%T while dead or before player_loaded", packet)
		return
	}
	switch packet := packet.(type) {
	case *proto.PlayerCommand:
		p.changeStance(packet.Stance)
	case *proto.PlayerAction:
		p.act(packet)
	case *proto.UseItemOn:
		if p.mayUse() && p.acknowledge(packet.Sequence) {
			p.useOn(packet)
		}
	case *proto.UseItem:
		if p.mayUse() && p.acknowledge(packet.Sequence) {
			p.use(packet)
		}
	case *proto.Attack:
		p.attack(packet.Entity)
	case *proto.Interact:
		p.interact(packet)
	}
}

// acknowledge notes a sequence number, and reports whether it is a valid one.
func (p *Player) acknowledge(sequence int) bool {
	if sequence < 0 {
		p.kick(lang.New("disconnect.packetError", "Network Protocol Error"), fmt.Sprint("sequence ", sequence))
	}
	p.sequence = max(p.sequence, sequence)
	return sequence >= 0
}

func (p *Player) handleRequest(request proto.Request) {
	switch request {
	case proto.RequestRespawn:
		p.respawn()
	case proto.RequestStats:
		p.send(&proto.AwardStats{})
	}
}

func (p *Player) changeStance(stance proto.Stance) {
	switch stance {
	case proto.StartSneaking, proto.StopSneaking:
		p.sneaking = stance == proto.StartSneaking
	case proto.StartSprinting, proto.StopSprinting:
		p.sprinting = stance == proto.StartSprinting
	case proto.StopSleeping:
		p.wake()
	}
}

func (p *Player) act(packet *proto.PlayerAction) {
	held := p.hand(proto.MainHand)
	switch action := packet.Action; {
	case action <= proto.FinishDigging:
		if action == proto.StartDigging {
			p.logClick(packet.Pos, packet.Face)
		}
		if p.acknowledge(packet.Sequence) {
			p.dig(action, packet.Pos)
		}
	case p.Mode == proto.Spectator:
	case action == proto.DropOne && p.mayDrop():
		p.throwHeld(1)
	case action == proto.DropStack && p.mayDrop():
		p.throwHeld(held.Count)
	case action == proto.ReleaseUseItem:
		p.release()
	case action == proto.SwapHands:
		other := p.hand(proto.OffHand)
		*held, *other, p.using = *other, *held, itemUse{}
	}
}

// throwHeld drops from the main hand. A client predicts this, so the slot is not sent back.
func (p *Player) throwHeld(count int) {
	held := p.hand(proto.MainHand)
	p.Throw(menu.Split(held, count))
	p.windows.open.assume(held)
}

func (p *Player) selectSlot(slot int) {
	if slot < 0 || slot >= menu.HotbarSlots {
		p.game.Log.Warn("%s tried to set an invalid carried item", p.Name)
		p.kick(lang.Literal("Invalid hotbar selection (Hacking?)"), fmt.Sprint("slot ", slot))
		return
	}
	if slot != p.Inventory.Held && p.using.hand == proto.MainHand {
		p.using = itemUse{}
	}
	p.Inventory.Held = slot
}

func (p *Player) hand(hand proto.Hand) *proto.Stack {
	if hand == proto.OffHand {
		return p.Inventory.Equipped(gamedata.OffHand)
	}
	return p.Inventory.Equipped(gamedata.MainHand)
}

func (p *Player) item(hand proto.Hand) *gamedata.Item { return p.game.Data.Item(p.hand(hand).Item) }
