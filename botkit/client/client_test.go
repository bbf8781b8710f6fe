package client_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const newest = gamedata.NewestEmbedded

func TestAnswersWhatAServerWaitsFor(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		onStage(t, protocol, func(t *testing.T, s *stage) {
			s.send(login(), &proto.KeepAlive{ID: 5}, s.land()[0])
			if heard := s.take(); len(only[*proto.PlayerLoaded](heard)) > 0 || s.Snapshot() != nil {
				t.Errorf("%d: the bot spawned before its land came", protocol)
			} else if len(only[*proto.KeepAlive](heard)) != 1 || len(only[*proto.AcceptTeleportation](heard)) != 1 {
				t.Errorf("%d: answered with %#v", protocol, heard)
			}
			s.send(&proto.ChunkBatchStart{}, s.land()[1], &proto.ChunkBatchFinished{Size: 1})
			heard := s.take()
			loaded := len(only[*proto.PlayerLoaded](heard)) == 1
			if loaded != s.codec.Traits().PlayerLoaded || len(only[*proto.ChunkBatchReceived](heard)) != 1 || s.Snapshot().Body.Pos != floor {
				t.Errorf("%d: answered the land with %#v", protocol, heard)
			}
		})
	}
}

func TestIdleBotEndsEveryTickAndRemindsOfItsPosition(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		before := s.Snapshot().Now
		s.wait(200)
		heard := s.take()
		if ends, moves := len(only[*proto.ClientTickEnd](heard)), len(only[*proto.MovePlayer](heard)); ends != 200 || moves != 10 || len(heard) != 210 {
			t.Errorf("in 200 ticks: %d tick ends, %d moves, %d packets", ends, moves, len(heard))
		}
		if now := s.Snapshot(); now.Now-before != 200 || now.LateTicks != 0 {
			t.Errorf("counted %d ticks, %d of them late", now.Now-before, now.LateTicks)
		}
	})
}

func TestAnIdleBotActsAtTheNextTick(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		for offset := range 12 {
			s.wait(20 + offset)
			began := time.Now()
			_, err := s.pilot.Do(t.Context(), action.Task{Run: func(*action.Actor) error { return nil }})
			if took := time.Since(began); err != nil || took > client.TickLength {
				t.Errorf("an action began after %v, %v", took, err)
			}
		}
	})
}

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

func TestChatKeepsItsSenderAndKind(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		alex, nickname := uuid.UUID{1}, proto.Plain("[Admin] Notch")
		s.send(
			&proto.PlayerInfoUpdate{Fields: proto.InfoProfile, Players: []proto.PlayerInfo{{Profile: proto.Profile{UUID: alex, Name: "Alex"}}}},
			&proto.PlayerChat{Sender: alex, Message: "hi", Envelope: proto.Envelope{Name: nickname}},
			&proto.PlayerChat{Sender: alex, Message: "psst", Envelope: proto.Envelope{Type: 1, Name: nickname}},
			&proto.PlayerChat{Sender: alex, Message: "secret", Envelope: proto.Envelope{Type: 1, Name: nickname}},
			&proto.SystemChat{Content: proto.Plain("<Alex> forged")},
			&proto.SystemChat{Content: proto.Plain("mana 20/20"), Overlay: true},
			&proto.DisguisedChat{Content: proto.Plain("restart soon"), Envelope: proto.Envelope{Name: proto.Plain("Server")}},
		)
		want := []client.Entry{
			{Kind: client.Chat, Sender: "Alex", SenderID: uuid.UUID{1}, Text: "hi"},
			{Kind: client.Whisper, Sender: "Alex", SenderID: uuid.UUID{1}, Text: "psst", To: "Bot"},
			{Kind: client.System, Text: "<Alex> forged"},
			{Kind: client.Chat, Sender: "Server", Text: "restart soon"},
		}
		if diff := cmp.Diff(want, s.Chat.Since(0), cmpopts.IgnoreFields(client.Entry{}, "Cursor", "Time")); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOnlySignedChatIsAcknowledged(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		for i := range 300 {
			s.send(&proto.PlayerChat{Signed: i%2 == 0, Message: "x", Envelope: proto.Envelope{Name: proto.Plain("A")}})
		}
		if acks := only[*proto.ChatAck](s.take()); len(acks) != 2 || acks[0].Offset+acks[1].Offset != 128 {
			t.Errorf("acknowledged 150 signed messages with %+v", acks)
		}
	})
}

func TestDeathEndsTheActionAndTheBotRespawns(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		result := s.begin(forever)
		s.send(&proto.SetHealth{}, &proto.PlayerCombatKill{Entity: ownID, Message: proto.Plain("Bot fell")})
		s.wait(3)
		err := <-result
		if testkit.Fails(t, err, "Bot fell", "(8, 16, 8)"); !errors.Is(err, client.ErrDied) || !action.Fatal(err) {
			t.Errorf("%v is not a death", err)
		}
		if asked := only[*proto.ClientCommand](s.take()); len(asked) != 1 || asked[0].Request != proto.RequestRespawn {
			t.Errorf("asked %+v", asked)
		}
		next := s.begin(func(a *action.Actor) error { return a.Tick() })
		s.send(&proto.Respawn{SpawnInfo: proto.SpawnInfo{Dimension: "overworld"}})
		s.send(s.land()...)
		testkit.Check(t, <-next)
		if len(only[*proto.PlayerLoaded](s.take())) != 1 || s.Snapshot().Health != client.FullHealth || s.Events.Cursor() != 1 {
			t.Errorf("after the respawn: health %v, events %v", s.Snapshot().Health, s.Events.Since(0))
		}
	})
}

func TestChangeOfDimensionStartsAfresh(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		s.send(&proto.AddEntity{Entity: 1}, &proto.BlockUpdate{Pos: cube.Pos{Y: 20}, State: 1})
		result := s.begin(forever)
		s.send(&proto.Respawn{SpawnInfo: proto.SpawnInfo{Dimension: "the_nether"}, KeepAttributes: true})
		testkit.Fails(t, <-result, "from overworld into the_nether")
		if between := s.Snapshot(); between.Dimension != "overworld" || !between.Loading {
			t.Errorf("between worlds the snapshot is of %s", between.Dimension)
		}
		s.send(s.land()...)
		if now := s.Snapshot(); now.Dimension != "the_nether" || len(now.Entities) != 0 || now.World.Block(cube.Pos{Y: 20}) != gamedata.Air || !now.Playing {
			t.Errorf("arrived with %+v", now)
		}
	})
}

func TestReconfiguration(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		result := s.begin(forever)
		s.send(&proto.StartConfiguration{})
		testkit.Fails(t, <-result, "another world")
		if acks := only[*proto.ConfigurationAcknowledged](s.take()); len(acks) != 1 {
			t.Fatalf("acknowledged %d times", len(acks))
		}
		s.spawn()
		testkit.Check(t, <-s.begin(func(a *action.Actor) error { return a.Wait(5) }))
	})
}

func TestACommandThatLeadsToAnotherServerSucceeds(t *testing.T) {
	for name, move := range map[string][]proto.Packet{"through configuration": {&proto.StartConfiguration{}}, "with a second login": nil} {
		onStage(t, newest, func(t *testing.T, s *stage) {
			s.spawn()
			s.send(&proto.AwardStats{})
			result := make(chan error, 1)
			go func() {
				_, err := s.pilot.Do(t.Context(), action.Task{
					Aside: true, Permissions: action.Permissions{CheckCommand: func(command string) (string, error) { return command, nil }},
					Run: func(a *action.Actor) error {
						_, err := action.Say(a, "/server b")
						return err
					},
				})
				result <- err
			}()
			s.wait(20) // The old server never answers.
			s.send(move...)
			s.spawn()
			s.send(&proto.AwardStats{})
			if err := <-result; err != nil {
				t.Errorf("%s: %v", name, err)
			}
			// The probe that was lost must not leave the new server's answers one short.
			synced := s.begin((*action.Actor).Sync)
			s.send(&proto.AwardStats{})
			testkit.Check(t, <-synced)
		})
	}
}

func TestEndsOfAConnectionNameTheirCause(t *testing.T) {
	for want, fault := range map[string]func(*stage){
		"sent nothing for 30s": func(*stage) {},
		"hung up":              func(s *stage) { _ = s.server.Close() },
		`saying "go away"`:     func(s *stage) { s.send(&proto.Disconnect{Reason: proto.Plain("go away")}) },
		"impossible position":  func(s *stage) { s.send(&proto.PlayerPosition{Placement: proto.Placement{Pos: cube.Vec{X: 1e300}}}) },
		"cannot read":          func(s *stage) { s.send(&proto.LevelChunk{Data: []byte{1, 2, 3}}) },
		"dimension type 9": func(s *stage) {
			s.send(&proto.Respawn{SpawnInfo: proto.SpawnInfo{DimensionType: 9, Dimension: "overworld"}})
		},
		"unexpected EOF": func(s *stage) {
			s.server.WriteFrames([]byte{100, 1, 2})
			s.send()
			_ = s.server.Close()
		},
		"stopped reading": func(s *stage) {
			s.mu.Lock()
			s.deaf = true
			s.mu.Unlock()
			s.send(&proto.StoreCookie{Key: "big", Value: make([]byte, 5000)})
			for range 300 {
				s.send(&proto.CookieRequest{Key: "big"})
			}
		},
	} {
		onStage(t, newest, func(t *testing.T, s *stage) {
			s.spawn()
			result := s.begin(forever)
			fault(s)
			testkit.Fails(t, <-s.ended, "lost the connection", want)
			testkit.Fails(t, <-result, want)
		})
	}
}

func TestStalledSpawnNamesWhatIsMissing(t *testing.T) {
	for want, sent := range map[string]int{"the bot's position": 0, "the land around the bot": 1} {
		onStage(t, newest, func(t *testing.T, s *stage) {
			s.send(login())
			s.send(s.land()[:sent]...)
			s.wait(300)
			s.send(&proto.KeepAlive{})
			testkit.Fails(t, <-s.ended, "stalled while spawning", want)
		})
	}
}

func TestUnreadablePacketOfNoConsequenceIsSkipped(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		id, _ := s.Data.Packets(gamedata.Play, gamedata.Clientbound).ID("set_experience")
		s.server.WriteFrames([]byte{2, byte(id), 0})
		s.send(&proto.SetExperience{Level: 3})
		if level := s.Snapshot().Level; level != 3 {
			t.Errorf("level %d", level)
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

func TestJournalKeepsTheLatest(t *testing.T) {
	var journal client.Journal
	for range 700 {
		journal.Note(strings.Repeat("é", 5000))
	}
	kept := journal.Since(0)
	if len(kept) != 500 || kept[0].Cursor != 201 || len(kept[0].Text) > 2010 || len(journal.Since(698)) != 2 || len(journal.Since(900)) != 0 {
		t.Errorf("kept %d entries from %d, of %d bytes", len(kept), kept[0].Cursor, len(kept[0].Text))
	}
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

func TestSilenceOfTheGamesOwnServerConfirmsNoDig(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		s.wait(100) // The stage answers no request for statistics.
		ground := floor.Pos().Offset(1, -1, 0)
		result := s.begin(func(a *action.Actor) error {
			_, err := action.Dig(a, ground, action.DigOptions{InPlace: true})
			return err
		})
		if err := <-result; err == nil || !strings.Contains(err.Error(), "not answered") || s.Snapshot().World.Block(ground) == gamedata.Air {
			t.Errorf("the dig ended with %v", err)
		}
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

func TestClosingTheInventoryClosesADialog(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		s.send(&proto.ShowDialog{Definition: nbt.Compound(nbt.F("title", nbt.String("Shop")))})
		if s.wait(1); !s.Snapshot().Screens.Dialog.Exists() {
			t.Fatal("no dialog opened")
		}
		s.send(&proto.ContainerClose{})
		if s.wait(1); s.Snapshot().Screens.Dialog.Exists() {
			t.Error("the dialog is still open")
		}
	})
}
