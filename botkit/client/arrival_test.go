package client_test

import (
	"errors"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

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

func TestADeathKeepsWhatCameInItsLastTick(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		result := s.begin(forever)
		const slot = 9
		diamonds := proto.Stack{Item: s.Snapshot().Data.Items.Named("diamond").ID, Count: 5}
		s.send(&proto.ContainerSetSlot{Slot: slot, Stack: diamonds}, &proto.PlayerCombatKill{Entity: ownID}, &proto.ContainerSetSlot{Slot: slot})
		s.wait(3)
		death, died := errors.AsType[*client.Death](<-result)
		if !died || death.Inventory.Counts()["diamond"] != 5 {
			t.Errorf("the death was %+v", death)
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
