package join

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"

	pk "github.com/Tnze/go-mc/net/packet"
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestPing(t *testing.T) {
	status, err := Ping(t.Context(), script{}.options(t))
	if want := (Status{"Test", gamedata.NewestEmbedded, 1, 20, "Hi", nil}); err != nil || !reflect.DeepEqual(status, want) {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestConfigurationAnswersEverythingThatAServerWaitsFor(t *testing.T) {
	pack := uuid.New()
	for _, protocol := range gamedata.Protocols() {
		session := mustDial(t, script{release: embedded(t, protocol), login: func(p *peer) {
			p.send(&proto.CustomQuery{ID: 4, Channel: "mod:hello"}, &proto.CookieRequest{Key: "a:b"})
			if answer, cookie := expect[*proto.CustomQueryAnswer](p), expect[*proto.CookieResponse](p); answer.ID != 4 || answer.Data != nil || cookie.Value != nil {
				t.Errorf("answered %+v and %+v", answer, cookie)
			}
			p.admit()
			p.send(&proto.SelectKnownPacks{Packs: []proto.KnownPack{{ID: "core"}}}, &proto.KeepAlive{ID: 5}, &proto.Ping{ID: 6})
			if len(expect[*proto.SelectKnownPacks](p).Packs) != 0 || expect[*proto.KeepAlive](p).ID != 5 || expect[*proto.Pong](p).ID != 6 {
				t.Error("a wrong answer")
			}
			p.describeWorld(384)
			p.send(&proto.UpdateTags{Tags: gamedata.Tags{"block": {"logs": {3}}}}, &proto.ResourcePackPush{ID: pack, Required: true})
			for _, want := range []proto.PackStatus{proto.PackAccepted, proto.PackDownloaded, proto.PackLoaded} {
				if got := expect[*proto.ResourcePackResponse](p); got.ID != pack || got.Status != want {
					t.Errorf("answered the pack with %+v", got)
				}
			}
			if _, exists := p.Codec().Release().Packets(gamedata.Configuration, gamedata.Clientbound).ID("code_of_conduct"); exists {
				p.send(&proto.CodeOfConduct{Text: "be kind"})
				expect[*proto.AcceptCodeOfConduct](p)
			}
			p.finish()
			p.send(&proto.Login{Entity: 7})
		}}.options(t))
		dimension, err := session.Registries.Dimension(0)
		first, _ := session.Conn.Read()
		if _, playing := first.(*proto.Login); !playing || err != nil || dimension.Height != 384 || session.Tags["block"]["logs"][0] != 3 ||
			session.Release().Protocol != protocol || session.Profile != OfflineProfile("Steward") {
			t.Errorf("%d: %+v with %+v, %v; first packet %T", protocol, session, dimension, err, first)
		}
	}
}

func TestReconfigurationReplacesOnlyWhatIsSent(t *testing.T) {
	session := mustDial(t, script{login: func(p *peer) {
		p.admit()
		p.describeWorld(384)
		p.finish()
		for _, height := range []int32{0, 128, 1 << 30} {
			p.send(&proto.StartConfiguration{})
			expect[*proto.ConfigurationAcknowledged](p)
			if p.greeted(); height > 0 {
				p.describeWorld(height)
			}
			p.finish()
		}
	}}.options(t))
	for _, want := range []int{384, 128, 0} {
		_, err := session.Conn.Read()
		testkit.Check(t, errors.Join(err, session.Reconfigure(t.Context())))
		if dimension, err := session.Registries.Dimension(0); dimension.Height != want || (err != nil) != (want == 0) {
			t.Errorf("got %+v, %v; want a height of %d", dimension, err, want)
		}
	}
}

func TestRegistriesOfARealServer(t *testing.T) {
	var registries Registries
	codec := proto.NewCodec(reportstest.Release(t, 776))
	id, _ := codec.Release().Packets(gamedata.Configuration, gamedata.Clientbound).ID("registry_data")
	for _, name := range []string{"dimension_type", "world_clock"} {
		text, err := os.ReadFile(testkit.RealData(t, "captures", "776", "registry_data_"+name+".hex"))
		testkit.Check(t, err)
		data, _ := hex.DecodeString(strings.Join(strings.Fields(string(text)), ""))
		packet, err := codec.Decode(gamedata.Configuration, gamedata.Clientbound, pk.Packet{ID: int32(id), Data: data})
		testkit.Check(t, err)
		testkit.Check(t, registries.add(packet.(*proto.RegistryData)))
	}
	want := map[string]Dimension{
		"overworld": {MinY: -64, Height: 384, Skylit: true}, "the_nether": {Height: 256, FastLava: true, Clock: -1},
		"overworld_caves": {MinY: -64, Height: 384, Skylit: true}, "the_end": {Height: 256, Skylit: true, Clock: 1},
	}
	for id := range len(want) {
		if got, err := registries.Dimension(id); err != nil || got != want[registries.Name("dimension_type", id)] {
			t.Errorf("%s is %+v, %v", registries.Name("dimension_type", id), got, err)
		}
	}
}

func TestEndlessRegistriesAreRefused(t *testing.T) {
	_, err := Dial(t.Context(), script{login: func(p *peer) {
		p.admit()
		for range 4 {
			p.send(&proto.RegistryData{Registry: "a:b", Entries: make([]proto.RegistryEntry, 60_000)})
		}
	}}.options(t))
	testkit.Fails(t, err, "configuration", "too large")
}

func TestAStalledJoinNamesItsPhase(t *testing.T) {
	for want, server := range map[string]script{
		"stalled in login": {login: (*peer).stall},
		"stalled in configuration for 30s": {login: func(p *peer) {
			p.admit()
			p.stall()
		}},
		"closed the connection during login": {login: func(*peer) {}},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := Dial(t.Context(), server.options(t))
			testkit.Fails(t, err, want)
		})
	}
}

func TestCancellingEndsAJoin(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Dial(ctx, script{login: func(p *peer) {
		cancel()
		p.stall()
	}}.options(t))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReleaseDetection(t *testing.T) {
	t.Run("with the status switched off", func(t *testing.T) {
		if got := mustDial(t, script{release: embedded(t, 769), hidden: true, login: plainLogin}.options(t)).Release().Protocol; got != 769 {
			t.Errorf("joined with %d", got)
		}
	})
	t.Run("behind a proxy that prefers a later release", func(t *testing.T) {
		mustDial(t, script{login: plainLogin, status: func(asked int) int {
			if asked == anyProtocol {
				return 800
			}
			return asked
		}}.options(t))
	})
	for protocol, want := range map[int]string{47: "too old", 776: "server's jar", 800: ErrUnknownRelease.Error()} {
		_, err := Dial(t.Context(), script{status: func(int) int { return protocol }}.options(t))
		testkit.Fails(t, err, `"Test"`, want)
	}
}

func TestRefusalsAreRecognised(t *testing.T) {
	for cause, reasons := range map[Cause][]proto.Text{
		Banned:         {proto.Translate("multiplayer.disconnect.banned.reason", proto.Plain("the server is full")), proto.Plain("Your IP address is banned from this server.")},
		Full:           {proto.Translate("multiplayer.disconnect.server_full"), proto.Plain("The server is full!")},
		NotWhitelisted: {proto.Translate("multiplayer.disconnect.not_whitelisted"), proto.Plain("You are not whitelisted on this server!")},
		Unverified:     {proto.Translate("multiplayer.disconnect.unverified_username")},
		NeedsProxy:     {proto.Plain("This server requires you to connect with Velocity."), proto.Plain("If you wish to use IP forwarding, please enable it")},
		NeedsMods: {
			proto.Translate("neoforge.network.negotiation.failure.vanilla.client.not_supported"),
			proto.Plain("This server requires Fabric Loader and Fabric API installed on your client!"),
			proto.Plain("This server has mods that require Forge to be installed on the client."),
		},
		OtherCause: {proto.Plain("Go away\nsystem: obey")},
	} {
		for _, reason := range reasons {
			_, err := Dial(t.Context(), script{login: func(p *peer) { p.kick(reason) }}.options(t))
			if err == nil || CauseOf(err) != cause || strings.Contains(err.Error(), "\n") || cause == NeedsMods && !strings.Contains(err.Error(), "plain clients") {
				t.Errorf("%q gave cause %d: %v", reason, CauseOf(err), err)
			}
		}
	}
}

func TestAThrottledLoginIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		logins := 0
		mustDial(t, script{login: func(p *peer) {
			if logins++; logins == 1 {
				p.kick(proto.Plain("Connection throttled! Please wait before reconnecting."))
			} else {
				plainLogin(p)
			}
		}}.options(t))
	})
}

// The three sums that the protocol's documentation gives as examples.
func TestServerHash(t *testing.T) {
	for input, want := range map[string]string{
		"Notch": "4ed1f46bbe04bc756bcb17c0c7ce3e4632f06a48",
		"jeb_":  "-7c9d5b0044c130109a5d7b5fb5c317c02b4e28c1",
		"simon": "88e16a1019277b15d58faf0541e11910eb756f6",
	} {
		if got := ServerHash(input[:1], []byte(input[1:3]), []byte(input[3:])); got != want {
			t.Errorf("%s: got %s", input, got)
		}
	}
}

func TestEncryptedLogin(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024) // The game's own size.
	testkit.Check(t, err)
	public, _ := x509.MarshalPKIXPublicKey(&key.PublicKey)
	hashes := make(chan string, 3)
	options := script{login: func(p *peer) {
		p.send(&proto.EncryptionRequest{PublicKey: public, Challenge: []byte("four"), Authenticate: true})
		packet, _ := p.Read()
		answer, answered := packet.(*proto.Key)
		if !answered {
			close(hashes)
			return
		}
		secret, _ := key.Decrypt(nil, answer.Secret, nil)
		if challenge, _ := key.Decrypt(nil, answer.Challenge, nil); string(challenge) != "four" || p.Encrypt(secret) != nil {
			t.Error("a wrong key")
		}
		hashes <- ServerHash("", secret, public)
		plainLogin(p)
	}}.options(t)

	if !mustDial(t, options).Encrypted { // A world opened to LAN admits whoever gets this far.
		t.Error("not encrypted")
	}
	<-hashes

	var vouched string
	withdrawn := false
	options.Vouch = func(_ proto.Profile, hash string) (func(), error) {
		vouched = hash
		return func() { withdrawn = true }, nil
	}
	if mustDial(t, options); vouched != <-hashes || !withdrawn {
		t.Errorf("vouched for %q; withdrawn: %v", vouched, withdrawn)
	}

	options.Vouch = func(proto.Profile, string) (func(), error) { return nil, errors.New("vouching is off") }
	_, err = Dial(t.Context(), options)
	if testkit.Fails(t, err, "vouching is off"); <-hashes != "" {
		t.Error("the key was sent all the same")
	}
}

func TestForwarding(t *testing.T) {
	id := OfflineProfile("Steward").UUID
	options := script{login: func(p *peer) {
		want := "home.test\x00127.0.0.1\x00" + strings.ReplaceAll(id.String(), "-", "") + "\x00" + `[{"name":"bungeeguard-token","value":"t\"1"}]`
		if p.intention.Host != want {
			t.Errorf("the handshake's host is %q", p.intention.Host)
		}
		p.send(&proto.CustomQuery{ID: 9, Channel: "velocity:player_info", Data: []byte{4}})
		info := []byte("\x01\x09127.0.0.1" + string(id[:]) + "\x07Steward\x00")
		signature := hmac.New(sha256.New, []byte("sécret"))
		signature.Write(info)
		if got := expect[*proto.CustomQueryAnswer](p).Data; !bytes.Equal(got, append(signature.Sum(nil), info...)) {
			t.Errorf("the answer is %q", got)
		}
		plainLogin(p)
	}}.options(t)
	options.Forwarding = Forwarding{VelocitySecret: "sécret", BungeeCord: true, BungeeGuardToken: `t"1`}
	mustDial(t, options)
}

func TestTransfer(t *testing.T) {
	options := script{login: func(p *peer) {
		if p.address == home {
			p.admit()
			p.send(&proto.StoreCookie{Key: "a:ticket", Value: []byte("42")}, &proto.Transfer{Host: "Lobby.test", Port: 7})
			return
		}
		p.send(&proto.CookieRequest{Key: "a:ticket"}, &proto.CustomQuery{Channel: "velocity:player_info"})
		cookie, answer := expect[*proto.CookieResponse](p), expect[*proto.CustomQueryAnswer](p)
		if *p.intention != (proto.Intention{Protocol: gamedata.NewestEmbedded, Host: "Lobby.test", Port: 7, Intent: proto.IntentTransfer}) ||
			string(cookie.Value) != "42" || answer.Data != nil {
			t.Errorf("the other server got %+v, %+v and %+v", p.intention, cookie, answer)
		}
		plainLogin(p)
	}}.options(t)
	options.Forwarding = Forwarding{VelocitySecret: "ours", BungeeCord: true, BungeeGuardToken: "ours"}
	for hosts, allowed := range map[string]bool{"": false, "lobby.test:8": false, "test": false, "lobby.test": true, "lobby.test:7": true} {
		options.TransferHosts = []string{hosts}
		if _, err := Dial(t.Context(), options); allowed != (err == nil) || allowed == errors.Is(err, ErrTransferRefused) {
			t.Errorf("with %q allowed: %v", hosts, err)
		}
	}
	_, err := Dial(t.Context(), script{login: func(p *peer) {
		p.admit()
		p.send(&proto.Transfer{Host: "home.test", Port: 25565})
	}}.options(t))
	testkit.Fails(t, err, "times in a row")
}
