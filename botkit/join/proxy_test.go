package join

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// proxy is a proxy that takes every release, before a server that takes one.
type proxy struct {
	backend atomic.Int64
	// unknownAs is the protocol that its status claims when asked with none.
	unknownAs int
	// refusal is what a client of another release is told. It comes in the configuration phase.
	refusal proto.Text
	// mayConnect and mayLogIn are its limits. Nil means none.
	mayConnect, mayLogIn func() bool
	tooFast              string

	connections atomic.Int64
}

// gate answers as the Gate proxy does before a server of 1.21.11.
func gate() *proxy {
	p := &proxy{unknownAs: 4, refusal: proto.Plain(`Can't connect to server "1.21.4": Outdated client! Please use 1.21.11`)}
	p.backend.Store(774)
	return p
}

func (x *proxy) options(t *testing.T) Options {
	return Options{Address: home, Name: "Steward", Servers: new(Servers), Dial: func(context.Context, string) (net.Conn, error) {
		x.connections.Add(1)
		near, far := pipe.New()
		var served sync.WaitGroup
		served.Go(func() {
			defer far.Close()
			if x.mayConnect == nil || x.mayConnect() {
				x.serve(t, far)
			}
		})
		t.Cleanup(func() {
			near.Close()
			served.Wait()
		})
		return near, nil
	}}
}

// serve speaks the backend's release to everyone. That is enough, since 774 and 775 log in alike.
func (x *proxy) serve(t *testing.T, socket net.Conn) {
	backend := int(x.backend.Load())
	p := &peer{Conn: proto.Server(socket, proto.NewCodec(embedded(t, backend))), t: t}
	intention := expect[*proto.Intention](p)
	if intention.Intent == proto.IntentStatus {
		expect[*proto.StatusRequest](p)
		claimed := intention.Protocol
		if claimed == anyProtocol {
			claimed = x.unknownAs
		}
		p.send(&proto.StatusResponse{JSON: fmt.Sprintf(`{"version":{"name":"Proxy","protocol":%d}}`, claimed)})
		return
	}
	if intention.Protocol == anyProtocol {
		p.kick(proto.Translate("multiplayer.disconnect.outdated_client", proto.Plain("1.7.2-26.2")))
		return
	}
	p.hello = expect[*proto.Hello](p)
	if x.mayLogIn != nil && !x.mayLogIn() {
		p.kick(proto.Plain(x.tooFast))
		return
	}
	if p.admit(); intention.Protocol != backend {
		p.kick(x.refusal)
		return
	}
	p.finish()
}

func TestTheReleaseThatARefusalNamesIsTried(t *testing.T) {
	for _, refusal := range []proto.Text{
		gate().refusal,
		proto.Plain("Unable to connect to lobby: Outdated server! I'm still on 1.21.11"),
		proto.Plain("§cKicked whilst connecting to lobby-1.8: Outdated client! Please use 1.21.9 - 1.21.11"),
		proto.Plain("Unsupported client version.\nPlease join with 1.21.x"),
		proto.Plain("This server only supports Minecraft 1.21.11."),
		proto.Plain("Please update your game to 1.21.11!"),
		proto.Plain("This server is running 1.21.11"),
		proto.Translate("multiplayer.disconnect.incompatible", proto.Plain("1.21.11")),
		proto.Translate("multiplayer.disconnect.outdated_server", proto.Plain("1.21.11")),
	} {
		x := gate()
		x.refusal = refusal
		if session, err := Dial(t.Context(), x.options(t)); err != nil || session.Release().Protocol != 774 {
			t.Errorf("after %q: %v", refusal, err)
		}
	}
}

func TestAModsVersionIsNotTakenForARelease(t *testing.T) {
	for _, refusal := range []string{"Incompatible voice chat: please use 2.5.26", "Outdated pack, please update to 0.1.21"} {
		if _, asks := releasesNamedIn(&KickError{proto.Plain(refusal)}); asks {
			t.Errorf("%q was taken to ask for a release", refusal)
		}
	}
}

func TestARefusalThatCannotBeFollowedSaysWhy(t *testing.T) {
	for refusal, want := range map[string]string{
		"Outdated server! I'm still on 1.20.4":            "they play 1.21 to",
		"Outdated client! Please use 26.2":                "server's jar",
		"Outdated client! Please use 26.1":                "Please use 26.1",
		"You are banned from here. Please use 1.21.11 :)": "banned",
	} {
		x := gate()
		x.refusal = proto.Plain(refusal)
		_, err := Dial(t.Context(), x.options(t))
		if testkit.Fails(t, err, want); x.connections.Load() != 3 {
			t.Errorf("%q led to %d connections", refusal, x.connections.Load())
		}
	}
}

func TestReleasesIn(t *testing.T) {
	for text, want := range map[string][]int{
		"1.21.4": {769}, "26.1.2": {775}, "1.8-1.21.3": {768, 767}, "1.21.4, 1.21.11": {774, 769},
		"1.21.11-pre1": {774}, "1.20.4": nil, "1.8-1.20.4": nil, "10.0.0.1": nil, "1.8.x-1.21.x": {774, 773, 772, 771, 770, 769, 768, 767},
	} {
		if got := releasesIn(text); !slices.Equal(got, want) {
			t.Errorf("%q names %v, want %v", text, got, want)
		}
	}
}

func TestAProxyThatIsOlderThanTheNewestTablesNamesItsNewest(t *testing.T) {
	server := script{release: embedded(t, 772), login: plainLogin, status: func(asked int) int {
		if asked == anyProtocol {
			return 4
		}
		return min(asked, 772)
	}}
	mustDial(t, server.options(t))
}

func TestTheReleaseIsRememberedUntilTheServerChanges(t *testing.T) {
	x := gate()
	options := x.options(t)
	mustDial(t, options)
	x.connections.Store(0)
	if mustDial(t, options); x.connections.Load() != 1 {
		t.Errorf("a second join took %d connections", x.connections.Load())
	}
	x.backend.Store(775)
	x.refusal = proto.Plain("Wrong game!")
	if got := mustDial(t, options).Release().Protocol; got != 775 {
		t.Errorf("after an upgrade it joined with %d", got)
	}
	x.backend.Store(774)
	x.unknownAs, x.refusal = 800, proto.Plain("Outdated client! Please use 99.1")
	_, err := Dial(t.Context(), options)
	testkit.Fails(t, err, "99.1")
}

func TestAPinnedReleaseIsSpokenWithoutAsking(t *testing.T) {
	x := gate()
	options := x.options(t)
	options.Version = "1.21.11"
	if mustDial(t, options); x.connections.Load() != 1 {
		t.Errorf("it took %d connections", x.connections.Load())
	}
	options.Version = "26.1.2"
	_, err := Dial(t.Context(), options)
	if testkit.Fails(t, err, "set to speak 26.1.2", "Please use 1.21.11"); !errors.Is(err, ErrOtherRelease) {
		t.Errorf("got %v", err)
	}
	options.Version = "1.8.9"
	_, err = Dial(t.Context(), options)
	testkit.Fails(t, err, `"1.8.9"`, "1.21 to 26.3")
}

// fixedWindow allows so many events in each period that begins with an event, as BungeeCord does.
func fixedWindow(limit int, period time.Duration) func() bool {
	var mu sync.Mutex
	var began time.Time
	var count int
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(began) >= period {
			began, count = time.Now(), 0
		}
		count++
		return count <= limit
	}
}

func TestACrowdJoinsWithinAProxysDefaultLimits(t *testing.T) {
	const crowd = 25
	for name, test := range map[string]struct {
		limit  func(*proxy)
		within time.Duration
	}{
		"none":               {func(*proxy) {}, 0},
		"Gate's connections": {func(x *proxy) { x.mayConnect = rate.NewLimiter(5, 10).Allow }, 10 * time.Second},
		"Gate": {func(x *proxy) {
			x.mayConnect, x.mayLogIn = rate.NewLimiter(5, 10).Allow, rate.NewLimiter(0.4, 3).Allow
			x.tooFast = "You are logging in too fast, please calm down and retry."
		}, 90 * time.Second},
		"Velocity": {func(x *proxy) {
			x.mayLogIn, x.tooFast = fixedWindow(1, 3*time.Second), "You are logging in too fast, try again later."
		}, 90 * time.Second},
		"BungeeCord": {func(x *proxy) { x.mayConnect = fixedWindow(3, 4*time.Second) }, 2 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			embedded(t, gamedata.NewestEmbedded)
			synctest.Test(t, func(t *testing.T) {
				x, began := gate(), time.Now()
				test.limit(x)
				options := x.options(t)
				options.SpareNamesake = true
				var joins sync.WaitGroup
				for range crowd {
					joins.Go(func() {
						if _, err := Dial(t.Context(), options); err != nil {
							t.Error(err)
						}
					})
				}
				joins.Wait()
				took := time.Since(began)
				if t.Logf("%v, %d connections", took, x.connections.Load()); took > test.within || name == "none" && x.connections.Load() != crowd+3 {
					t.Error("that is too long, or too many")
				}
			})
		})
	}
}

func TestAServerThatGoesDownLeavesNoPaceBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		x := gate()
		var down atomic.Bool
		x.mayConnect = func() bool { return !down.Load() }
		options := x.options(t)
		mustDial(t, options)
		down.Store(true)
		_, err := Dial(t.Context(), options)
		testkit.Fails(t, err, "closed the connection")
		down.Store(false)
		began := time.Now()
		if mustDial(t, options); time.Since(began) > 0 {
			t.Errorf("the next join waited %v", time.Since(began))
		}
	})
}

func TestPlayPacketsAfterTheStartOfConfigurationArePassedOver(t *testing.T) {
	// Some have ids that configuration lacks, and some the ids of its own packets.
	late := []proto.Packet{
		&proto.LevelChunk{Data: []byte{1, 2, 3}}, &proto.AwardStats{}, &proto.KeepAlive{ID: 1},
		&proto.BlockChangedAck{Sequence: 3}, &proto.ChunkBatchStart{}, &proto.ChunkBatchFinished{}, &proto.BlockUpdate{},
	}
	for _, protocol := range gamedata.Protocols() {
		session := mustDial(t, script{release: embedded(t, protocol), login: func(p *peer) {
			plainLogin(p)
			var frames []proto.Frames
			for _, packet := range late {
				frame, err := p.Frame(packet)
				testkit.Check(t, err)
				frames = append(frames, frame)
			}
			p.send(&proto.StartConfiguration{})
			p.WriteFrames(slices.Concat(frames...))
			expect[*proto.ConfigurationAcknowledged](p)
			p.greeted()
			p.describeWorld(128)
			p.WriteFrames(frames[0])
			p.finish()
		}}.options(t))
		_, err := session.Conn.Read()
		testkit.Check(t, errors.Join(err, session.Reconfigure(t.Context())))
		if dimension, err := session.Registries.Dimension(0); dimension.Height != 128 {
			t.Errorf("%d: got %+v, %v", protocol, dimension, err)
		}
	}
}
