package client_test

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// FuzzNonsense starts from scripts of a few dozen packets, so that it gets through many.
func FuzzNonsense(f *testing.F) {
	for seed := range byte(20) {
		f.Add(seed%2 == 0, []byte(randomScript(seed, 400)))
	}
	f.Fuzz(func(t *testing.T, newest bool, choices []byte) { sendNonsense(t, newest, choices) })
}

func TestSurvivesLongRunsOfNonsense(t *testing.T) {
	for seed := range byte(40) {
		sendNonsense(t, seed%2 == 0, randomScript(seed, longestScript))
	}
}

// sendNonsense sends well-formed packets with absurd values to a bot that is
// walking about. The bot may hang up, but not panic, hang or send nonsense back.
func sendNonsense(t *testing.T, newest bool, choices script) {
	protocol := slices.Min(gamedata.Protocols())
	if newest {
		protocol = slices.Max(gamedata.Protocols())
	}
	choices = choices[:min(len(choices), longestScript)]
	onStage(t, protocol, func(t *testing.T, s *stage) {
		s.spawn()
		result := s.begin(func(a *action.Actor) (err error) {
			for err == nil {
				a.Input.Forward, a.Input.Jump = true, true
				a.Body.Rotation.Yaw += 40
				err = a.Tick()
			}
			return err
		})
		for len(choices) > 0 && len(s.ended) == 0 {
			if frames, err := s.server.Frame(choices.packet()); err == nil {
				s.server.WriteFrames(frames)
				s.send()
			}
			if s.wait(1); s.Snapshot().Health == 0 {
				s.send(append([]proto.Packet{&proto.Respawn{SpawnInfo: proto.SpawnInfo{Dimension: "overworld"}}}, s.land()...)...)
			}
		}
		s.wait(20)
		checkMoves(t, s.take())
		s.server.Close()
		for _, err := range []error{<-s.ended, <-result} {
			if _, panicked := errors.AsType[*safe.PanicError](err); panicked {
				t.Error(err)
			}
		}
	})
}

// script is the choices that make packets, used up from the front. A small
// change to it is a small change to one packet, which lets a fuzzer steer.
type script []byte

// longestScript makes about 300 packets.
const longestScript = 4000

func randomScript(seed byte, length int) script {
	choices := make(script, length)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(choices) // It cannot fail.
	return choices
}

// take returns a number made of the next bytes, up to 8. Past the end they are zero.
func (s *script) take(count int) uint64 {
	var number [8]byte
	*s = (*s)[copy(number[:count], *s):]
	return binary.LittleEndian.Uint64(number[:])
}

func (s *script) below(limit int) int { return int(s.take(1)) % limit }

func (s *script) packet() proto.Packet {
	kinds := []proto.Packet{
		&proto.AddEntity{}, &proto.RemoveEntities{}, &proto.MoveEntity{}, &proto.TeleportEntity{}, &proto.SetEntityMotion{},
		&proto.SetEntityLink{}, &proto.SetEquipment{},
		&proto.SetPassengers{}, &proto.EntityEvent{}, &proto.DamageEvent{}, &proto.UpdateAttributes{}, &proto.UpdateMobEffect{},
		&proto.RemoveMobEffect{}, &proto.SetEntityData{}, &proto.BlockUpdate{}, &proto.SectionBlocksUpdate{}, &proto.BlockChangedAck{},
		&proto.GameEvent{}, &proto.SetTime{}, &proto.Explode{}, &proto.PlayerRotation{}, &proto.PlayerLookAt{},
		&proto.PlayerAbilities{}, &proto.SetHealth{}, &proto.AwardStats{}, &proto.PlayerInfoUpdate{}, &proto.PlayerInfoRemove{},
		&proto.OpenScreen{}, &proto.ContainerSetContent{}, &proto.ContainerSetSlot{}, &proto.SetPlayerInventory{}, &proto.SetHeldSlot{},
		&proto.PlayerChat{}, &proto.PlayerPosition{}, &proto.Respawn{}, &proto.Login{},
	}
	if len(*s) > longestScript/15 { // The last three mostly end the connection, so they come last.
		kinds = kinds[:len(kinds)-3]
	}
	packet := kinds[s.below(len(kinds))]
	s.fill(reflect.ValueOf(packet).Elem())
	return packet
}

func (s *script) fill(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s.fill(v.Field(i))
		}
	case v.Kind() == reflect.Slice:
		count := s.below(4)
		v.Set(reflect.MakeSlice(v.Type(), count, count))
		for i := range count {
			s.fill(v.Index(i))
		}
	case v.Kind() == reflect.Pointer && s.below(2) == 0:
		v.Set(reflect.New(v.Type().Elem()))
		s.fill(v.Elem())
	case v.Kind() == reflect.Bool:
		v.SetBool(s.below(2) == 0)
	case v.CanInt():
		small := int64(s.take(1))
		v.SetInt([]int64{0, 1, ownID, ownID, -1, small % 40, small, math.MaxInt32, math.MinInt32}[s.below(9)])
	case v.CanUint():
		v.SetUint(s.take(int(v.Type().Size())) >> s.below(v.Type().Bits()))
	case v.CanFloat():
		v.SetFloat([]float64{0, 1, -1, 9, 17, 1e30, -1e300, math.NaN(), math.Inf(1)}[s.below(9)])
	}
}
