package join

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// selfCheck joins a server whose packets may have changed, and leaves again.
// It changes nothing in the world, and fails if what a bot most depends on
// does not work: spawning, reading blocks and items, moving and clicking.
func (a attempt) selfCheck(ctx context.Context, codec *proto.Codec) error {
	t := checkRun{step: "joining"}
	session, err := a.enter(ctx, codec)
	if err == nil {
		t.Session = session
		defer session.Conn.Close()
		err = a.within(ctx, session.Conn, "play", t.run)
	}
	if err != nil {
		return fmt.Errorf("the self-check on unknown protocol %d failed at %s: %w", codec.Release().Protocol, t.step, err)
	}
	return nil
}

// checkRun is what a self-check has seen so far.
type checkRun struct {
	*Session
	step      string
	sections  int
	placement proto.Placement

	placed, sawChunk, sawInventory, sawStats bool
}

func (t *checkRun) run() error {
	steps := []struct {
		name  string
		send  func() []proto.Packet
		until *bool
	}{
		{"spawning", nil, &t.placed},
		{"reading chunks", nil, &t.sawChunk},
		{"reading the inventory", nil, &t.sawInventory},
		{"moving and clicking", t.standAndClick, &t.sawStats},
	}
	for _, step := range steps {
		t.step = step.name
		if step.send != nil {
			if err := t.Conn.Send(step.send()...); err != nil {
				return err
			}
		}
		for !*step.until {
			packet, err := t.Conn.Read()
			if err == nil {
				err = t.handle(packet)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// standAndClick ends with a request that is answered in order, so its answer
// shows that the server could read what came before.
func (t *checkRun) standAndClick() []proto.Packet {
	return []proto.Packet{
		&proto.PlayerLoaded{}, &proto.ClientTickEnd{}, &proto.PlayerInput{},
		&proto.MovePlayer{HasPos: true, HasRotation: true, Pos: t.placement.Pos, Rotation: t.placement.Rotation},
		&proto.ClientTickEnd{},
		&proto.PlayerAction{Action: proto.AbortDigging, Pos: t.placement.Pos.Pos()},
		&proto.ContainerClick{StateID: proto.StaleState, Slot: proto.OutsideWindow},
		&proto.ClientCommand{Request: proto.RequestStats},
	}
}

func (t *checkRun) handle(packet proto.Packet) error {
	switch packet := packet.(type) {
	case *proto.Login:
		dimension, err := t.Registries.Dimension(packet.DimensionType)
		t.sections = dimension.Height / 16
		return err
	case *proto.PlayerPosition:
		t.placement, t.placed = t.placement.After(packet.Placement, packet.Relative), true
		accept := &proto.AcceptTeleportation{Teleport: packet.Teleport, Pos: t.placement.Pos, Rotation: t.placement.Rotation}
		return t.Conn.Send(accept, &proto.ClientTickEnd{})
	case *proto.LevelChunk:
		t.sawChunk = true
		return t.checkChunk(packet.Data)
	case *proto.ContainerSetContent:
		t.sawInventory = true
		if slices.ContainsFunc(packet.Slots, func(s proto.Stack) bool { return s.Unknown }) {
			return errors.New("an item has data of an unfamiliar form")
		}
	case *proto.AwardStats:
		t.sawStats = true
	}
	return t.reply(packet)
}

// checkChunk compares each section's count of blocks with what the game data makes of them.
func (t *checkRun) checkChunk(data []byte) error {
	states := make([]uint16, proto.SectionBlocks)
	for range t.sections {
		section, rest, err := t.Conn.Codec().ReadSection(data)
		if err == nil {
			err = section.Blocks.Unpack(states)
		}
		if err != nil {
			return err
		}
		if highest := int(slices.Max(states)); highest >= t.Release().States() {
			return fmt.Errorf("block state %d is not in the game data", highest)
		}
		blocks := 0
		for _, state := range states {
			if !t.Release().Flags(gamedata.State(state)).Has(gamedata.IsAir) {
				blocks++
			}
		}
		// Vanilla has at times counted fluids twice, so only too few is a fault.
		if int(section.NonAir) < blocks {
			return fmt.Errorf("a section of %d blocks reads as %d", section.NonAir, blocks)
		}
		data = rest
	}
	return nil
}
