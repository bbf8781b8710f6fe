package client_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

func TestSnapshotsNeverChange(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		cow, under := s.Data.Entities.Named("cow").ID, floor.Pos().Side(cube.Down)
		s.send(&proto.AddEntity{Entity: 1, Type: cow}, &proto.AddEntity{Entity: 2, Type: cow}, &proto.UpdateMobEffect{Entity: ownID, Ticks: -1})
		old := s.Snapshot()
		s.send(
			&proto.MoveEntity{Entity: 2, HasDelta: true, Delta: cube.Vec{X: 1}}, &proto.RemoveEntities{Entities: []int32{1}},
			&proto.RemoveMobEffect{Entity: ownID}, &proto.BlockUpdate{Pos: under},
			&proto.ContainerSetSlot{Slot: 36, Stack: proto.Stack{Item: 1, Count: 1}},
		)
		now := s.Snapshot()
		if len(old.Entities) != 2 || old.Entities[1].Pos.X != 0 || len(old.Effects) != 1 || old.World.Block(under) == gamedata.Air || !old.Inventory.Held().Empty() {
			t.Errorf("the old snapshot changed: %+v", old)
		}
		if len(now.Entities) != 1 || now.Entities[0].Pos.X != 1 || len(now.Effects) != 0 || now.World.Block(under) != gamedata.Air || now.Inventory.Held().Empty() {
			t.Errorf("the new snapshot is stale: %+v", now)
		}
	})
}

func TestRidersGoWithTheirVehicle(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		add := func(id int32, kind string) proto.Packet {
			return &proto.AddEntity{Entity: id, Type: s.codec.Release().Entities.Named(kind).ID, Placement: proto.Placement{Pos: floor}}
		}
		expectRiderAt := func(x float64) {
			t.Helper()
			s.wait(11)
			if rider, _ := s.Snapshot().Entity(21); rider.Pos != floor.Add(cube.Vec{X: x}) {
				t.Errorf("the rider is at %v, not %v blocks east of %v", rider.Pos, x, floor)
			}
		}
		trot := &proto.MoveEntity{Entity: 20, HasDelta: true, Delta: cube.Vec{X: 3}}
		s.send(add(20, "horse"), add(21, "player"), &proto.SetPassengers{Vehicle: 20, Passengers: []int32{21}}, trot)
		expectRiderAt(3)
		s.send(&proto.SetPassengers{Vehicle: 21, Passengers: []int32{20}}, trot) // A ring must not hang the bot.
		expectRiderAt(6)
		s.send(&proto.SetPassengers{Vehicle: 20}, trot)
		expectRiderAt(6)
	})
}

func TestAMonsterInABoatIsLeftAlone(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		beside, kinds := proto.Placement{Pos: floor.Add(cube.Vec{X: 2})}, &s.codec.Release().Entities
		s.send(&proto.AddEntity{Entity: 20, Type: kinds.Named("oak_boat").ID, Placement: beside},
			&proto.AddEntity{Entity: 21, Type: kinds.Named("zombie_villager").ID, Placement: beside},
			&proto.SetPassengers{Vehicle: 20, Passengers: []int32{21}})
		s.wait(40)
		if len(only[*proto.Attack](s.take())) > 0 {
			t.Error("the bot struck a captive")
		}
		s.send(&proto.RemoveEntities{Entities: []int32{20}})
		s.wait(40)
		if len(only[*proto.Attack](s.take())) == 0 {
			t.Error("the bot ignored a monster that is loose")
		}
	})
}

func TestLeadsSaddlesAndAgeAreSeen(t *testing.T) {
	const lastWithSaddleInMetadata = 769
	for _, protocol := range []int{lastWithSaddleInMetadata, newest} {
		onStage(t, protocol, func(t *testing.T, s *stage) {
			s.spawn()
			data := s.codec.Release()
			s.send(&proto.AddEntity{Entity: 20, Type: data.Entities.Named("pig").ID, Placement: proto.Placement{Pos: floor}})
			for _, count := range []int{1, 0} {
				on := count == 1
				var saddle proto.Packet = &proto.SetEntityData{Entity: 20, Saddled: &on}
				if protocol > lastWithSaddleInMetadata {
					worn := proto.Stack{Item: data.Items.Named("saddle").ID, Count: count}
					saddle = &proto.SetEquipment{Entity: 20, Equipment: []proto.Equipment{{Slot: gamedata.Saddle, Stack: worn}}}
				}
				s.send(saddle, &proto.SetEntityLink{Entity: 20, Holder: int32(count)}, &proto.SetEntityData{Entity: 20, Baby: &on})
				s.wait(2)
				if pig, _ := s.Snapshot().Entity(20); pig.Leashed != on || pig.Saddled != on || pig.Baby != on {
					t.Errorf("%d: all three should be %v in %+v", protocol, on, pig)
				}
			}
		})
	}
}
