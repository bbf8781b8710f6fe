package client_test

import (
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTakesKnockbackAndLands(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		onStage(t, protocol, func(t *testing.T, s *stage) {
			s.spawn()
			s.send(&proto.SetEntityMotion{Entity: ownID + 1, Velocity: cube.Vec{Z: 1}}, &proto.SetEntityMotion{Entity: ownID, Velocity: cube.Vec{X: 0.4, Y: 0.36}})
			s.wait(3)
			flying := s.Snapshot().Body
			s.wait(40)
			if body := s.Snapshot().Body; flying.OnGround || !body.OnGround || body.Pos.X < floor.X+1 || body.Pos.X > floor.X+4 || body.Pos.Z != floor.Z {
				t.Errorf("%d: flew to %v and came to rest at %v", protocol, flying.Pos, body.Pos)
			}
		})
	}
}

func TestAttributesAndEffectsReachTheBody(t *testing.T) {
	onStage(t, gamedata.OldestProtocol, func(t *testing.T, s *stage) {
		s.spawn()
		speed, _ := s.Data.Attributes.ID("movement_speed")
		reach, _ := s.Data.Attributes.ID("block_interaction_range")
		haste, _ := s.Data.Effects.ID("haste")
		s.send(&proto.UpdateMobEffect{Entity: ownID, Effect: haste, Amplifier: 1, Ticks: 100}, &proto.UpdateAttributes{Entity: ownID, Attributes: []proto.Attribute{
			{ID: speed, Base: 0.25, Modifiers: []proto.Modifier{{ID: "sprinting", Amount: 0.3, Operation: proto.AddMultipliedTotal}}},
			{ID: reach, Base: 4.5, Modifiers: []proto.Modifier{{ID: "creative", Amount: 0.5}}},
		}}, &proto.UpdateAttributes{Entity: ownID + 1, Attributes: []proto.Attribute{{ID: speed, Base: 9}}})
		if now := s.Snapshot(); now.Body.Stats.Speed != 0.25 || now.BlockReach() != 5 || now.Digger().Haste != 2 {
			t.Errorf("speed %v, reach %v, %+v", now.Body.Stats.Speed, now.BlockReach(), now.Digger())
		}
	})
}

func TestActionCannotSendANonFiniteRotation(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		testkit.Check(t, <-s.begin(func(a *action.Actor) error {
			a.Body.Rotation.Yaw, a.Input.Forward = float32(math.NaN()), true
			return a.Tick()
		}))
		checkMoves(t, s.take())
	})
}

func checkMoves(t *testing.T, heard []proto.Packet) {
	t.Helper()
	for _, move := range only[*proto.MovePlayer](heard) {
		if !move.Pos.Finite() || !move.Rotation.Direction().Finite() {
			t.Errorf("sent %+v", move)
		}
	}
}
