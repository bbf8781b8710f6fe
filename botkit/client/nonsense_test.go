package client_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// FuzzNonsense sends well-formed packets with absurd values to a bot that is
// walking about. The bot may hang up, but not panic, hang or send nonsense back.
func FuzzNonsense(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed)
	}
	kinds := []proto.Packet{
		&proto.AddEntity{}, &proto.RemoveEntities{}, &proto.MoveEntity{}, &proto.TeleportEntity{}, &proto.SetEntityMotion{},
		&proto.SetPassengers{}, &proto.EntityEvent{}, &proto.DamageEvent{}, &proto.UpdateAttributes{}, &proto.UpdateMobEffect{},
		&proto.RemoveMobEffect{}, &proto.SetEntityData{}, &proto.BlockUpdate{}, &proto.SectionBlocksUpdate{}, &proto.BlockChangedAck{},
		&proto.GameEvent{}, &proto.SetTime{}, &proto.Explode{}, &proto.PlayerRotation{}, &proto.PlayerLookAt{},
		&proto.PlayerAbilities{}, &proto.SetHealth{}, &proto.AwardStats{}, &proto.PlayerInfoUpdate{}, &proto.PlayerInfoRemove{},
		&proto.OpenScreen{}, &proto.ContainerSetContent{}, &proto.ContainerSetSlot{}, &proto.SetPlayerInventory{}, &proto.SetHeldSlot{},
		&proto.PlayerChat{}, &proto.PlayerPosition{}, &proto.Respawn{}, &proto.Login{},
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random, protocols := rand.New(rand.NewPCG(seed, 0)), gamedata.Protocols()
		onStage(t, protocols[seed%2*uint64(len(protocols)-1)], func(t *testing.T, s *stage) {
			s.spawn()
			result := s.begin(func(a *action.Actor) (err error) {
				for err == nil {
					a.Input.Forward, a.Input.Jump = true, true
					a.Body.Rotation.Yaw += 40
					err = a.Tick()
				}
				return err
			})
			for i := 0; i < 300 && len(s.ended) == 0; i++ {
				choice := kinds[:len(kinds)-3] // The last three mostly end the connection, so they come last.
				if i > 280 {
					choice = kinds
				}
				packet := reflect.New(reflect.TypeOf(choice[random.IntN(len(choice))]).Elem())
				fillAbsurdly(random, packet.Elem())
				if frames, err := s.server.Frame(packet.Interface().(proto.Packet)); err == nil {
					s.server.WriteFrames(frames)
					s.send()
				}
				if s.wait(1); s.Snapshot().Health == 0 {
					s.send(append([]proto.Packet{&proto.Respawn{SpawnInfo: proto.SpawnInfo{Dimension: "overworld"}}}, s.land()...)...)
				}
			}
			checkMoves(t, s.take())
			for _, err := range []error{<-s.ended, <-result} {
				if _, panicked := errors.AsType[*safe.PanicError](err); panicked {
					t.Error(err)
				}
			}
		})
	})
}

func fillAbsurdly(random *rand.Rand, v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fillAbsurdly(random, v.Field(i))
		}
	case v.Kind() == reflect.Slice:
		count := random.IntN(4)
		v.Set(reflect.MakeSlice(v.Type(), count, count))
		for i := range count {
			fillAbsurdly(random, v.Index(i))
		}
	case v.Kind() == reflect.Pointer && random.IntN(2) == 0:
		v.Set(reflect.New(v.Type().Elem()))
		fillAbsurdly(random, v.Elem())
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.CanInt():
		v.SetInt([]int64{0, 1, ownID, ownID, -1, random.Int64N(40), random.Int64N(200), math.MaxInt32, math.MinInt32}[random.IntN(9)])
	case v.CanUint():
		v.SetUint(random.Uint64() >> random.IntN(64))
	case v.CanFloat():
		v.SetFloat([]float64{0, 1, -1, 9, 17, 1e30, -1e300, math.NaN(), math.Inf(1)}[random.IntN(9)])
	}
}
