package client_test

import (
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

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
