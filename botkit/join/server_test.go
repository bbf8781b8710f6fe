package join

import (
	"context"
	"errors"
	"fmt"
	"net"
	"reflect"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const home = "home.test:25565"

// script is a server that a test spells out. Each connection is in memory.
type script struct {
	release *gamedata.Release
	// status returns the protocol to claim. Nil means the release's.
	status func(asked int) int
	// hidden hangs up on status pings.
	hidden bool
	login  func(*peer)
}

// peer is the server's end of a connection that has said hello.
type peer struct {
	*proto.Conn
	t         *testing.T
	address   string
	intention *proto.Intention
	hello     *proto.Hello
}

func embedded(t *testing.T, protocol int) *gamedata.Release {
	release, err := gamedata.ByProtocol(protocol)
	testkit.Check(t, err)
	return release
}

func (s script) options(t *testing.T) Options {
	if s.release == nil {
		s.release = embedded(t, gamedata.NewestEmbedded)
	}
	return Options{Address: home, Name: "Steward", Dial: func(_ context.Context, address string) (net.Conn, error) {
		near, far := pipe.New()
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer far.Close()
			s.serve(&peer{Conn: proto.Server(far, proto.NewCodec(s.release)), t: t, address: address})
		}()
		t.Cleanup(func() {
			near.Close()
			<-done
		})
		return near, nil
	}}
}

func (s script) serve(p *peer) {
	p.intention = expect[*proto.Intention](p)
	switch protocol := s.release.Protocol; {
	case p.intention.Intent == proto.IntentStatus && s.hidden:
	case p.intention.Intent == proto.IntentStatus:
		if s.status != nil {
			protocol = s.status(p.intention.Protocol)
		}
		expect[*proto.StatusRequest](p)
		p.send(&proto.StatusResponse{JSON: fmt.Sprintf(
			`{"version":{"name":"Test","protocol":%d},"players":{"online":1,"max":20},"description":{"text":"§aHi"}}`, protocol)})
	case p.intention.Protocol != protocol:
		p.kick(proto.Translate("multiplayer.disconnect.outdated_client", proto.Plain(s.release.Version)))
	default:
		p.hello = expect[*proto.Hello](p)
		s.login(p)
	}
}

// expect fails the test unless the next packet is a P.
func expect[P proto.Packet](p *peer) P {
	packet, err := p.Read()
	wanted, ok := packet.(P)
	if !ok {
		p.t.Errorf("the server expected %T, but got %T, %v", wanted, packet, err)
		return reflect.New(reflect.TypeFor[P]().Elem()).Interface().(P)
	}
	return wanted
}

func (p *peer) send(packets ...proto.Packet) {
	if err := p.Send(packets...); errors.Is(err, proto.ErrWrongPhase) {
		p.t.Error(err)
	}
}

func (p *peer) kick(reason proto.Text) { p.send(&proto.Disconnect{Reason: reason}) }

// stall reads until the client hangs up.
func (p *peer) stall() {
	for _, err := p.Read(); err == nil; _, err = p.Read() {
	}
}

func (p *peer) admit() {
	p.send(&proto.LoginCompression{Threshold: 16}, &proto.LoginFinished{Profile: OfflineProfile(p.hello.Name)})
	expect[*proto.LoginAcknowledged](p)
	p.greeted()
}

func (p *peer) greeted() {
	expect[*proto.CustomPayload](p)
	expect[*proto.ClientInformation](p)
}

func (p *peer) describeWorld(height int32) {
	data, _ := nbt.Append(nil, nbt.Compound(nbt.F("min_y", nbt.Int(-64)), nbt.F("height", nbt.Int(height))))
	p.send(&proto.RegistryData{Registry: "dimension_type", Entries: []proto.RegistryEntry{{Name: "overworld", NBT: data}}})
}

func (p *peer) finish() {
	p.send(&proto.FinishConfiguration{})
	expect[*proto.FinishConfiguration](p)
}

func plainLogin(p *peer) {
	p.admit()
	p.finish()
}

func mustDial(t *testing.T, options Options) *Session {
	t.Helper()
	session, err := Dial(t.Context(), options)
	testkit.Check(t, err)
	return session
}
