package sandbox_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func wantRefusal(t *testing.T, options join.Options, reason string) {
	t.Helper()
	_, err := join.Dial(t.Context(), options)
	testkit.Fails(t, err, reason)
}

func TestListsAndLimitsRefuseALogin(t *testing.T) {
	s := serve(t, sandbox.Config{Version: "1.21.7"}, "max-players=2")
	c := enter(t, s, "Tester")
	status, err := join.Ping(t.Context(), dialOptions(s, ""))
	testkit.Check(t, err)
	want(t, "status", []string{status.Version, fmt.Sprint(status.Protocol, status.Online, status.MaxPlayers)}, []string{"1.21.7", "772 1 2"})

	again := enter(t, s, "Tester")
	c.listen()
	want(t, "the first login", last[*proto.Disconnect](c).Reason.Key(), "multiplayer.disconnect.duplicate_login")
	enter(t, s, "Second")
	wantRefusal(t, dialOptions(s, "Third"), "full")
	again.run("ban Second griefing", "whitelist on", "whitelist add Third", "whitelist add fourth")
	wantRefusal(t, dialOptions(s, "Second"), "griefing")
	wantRefusal(t, dialOptions(s, "Third"), "white-listed") // The command listed the lower-cased name.
	enter(t, s, "fourth").wantFaults()
}

// sessionServer is a mock that knows one login at a time.
type sessionServer struct {
	*httptest.Server
	hash atomic.Value
}

func startSessionServer(t *testing.T) *sessionServer {
	s, routes := &sessionServer{}, http.NewServeMux()
	routes.HandleFunc("/publickeys", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") })
	routes.HandleFunc("/discover", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"discovery":{"session":{"endpoints":{"verify":{"uri":"%s/session/minecraft/hasJoined"}}}}}`, s.URL)
	})
	routes.HandleFunc("/session/minecraft/hasJoined", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("serverId") != s.hash.Load() {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		fmt.Fprintf(w, `{"id":"%s","name":%q}`, strings.Repeat("a", 32), r.FormValue("username"))
	})
	s.Server = httptest.NewServer(routes)
	t.Cleanup(s.Close)
	return s
}

func (s *sessionServer) javaOptions(hosts ...string) (options string) {
	for _, host := range hosts {
		options += fmt.Sprintf(" -Dminecraft.api.%s.host=%s", host, s.URL+map[string]string{"discovery": "/discover"}[host])
	}
	return options
}

// account logs in as a client that tells the session server, or only pretends to.
func (s *sessionServer) account(game *sandbox.Server, honest bool) join.Options {
	options := dialOptions(game, "Alex")
	options.Vouch = func(_ proto.Profile, hash string) (func(), error) {
		if honest {
			s.hash.Store(hash)
		}
		return func() {}, nil
	}
	return options
}

func TestOnlineModeAsksTheSessionServerThatTheOptionsName(t *testing.T) {
	for protocol, hosts := range map[int][]string{767: {"session", "services"}, 775: {"session", "services", "profiles"}, 777: {"discovery"}} {
		sessions, config := startSessionServer(t), release(t, protocol)
		config.JavaOptions = sessions.javaOptions(hosts[1:]...)
		wantRefusal(t, sessions.account(serve(t, config, "online-mode=true"), true), "Authentication servers are down")

		config.JavaOptions = sessions.javaOptions(hosts...)
		s := serve(t, config, "online-mode=true")
		wantRefusal(t, sessions.account(s, false), "Failed to verify username")
		c := connect(t, s, sessions.account(s, true)).settle()
		testkit.Contains(t, c.run("list uuids"), "Alex (aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa)")

		c.do(&proto.Chat{Message: "hello"}, &proto.ChatCommand{Command: "me waves"}, &proto.ChatCommand{Command: "list"})
		var keys []string
		for _, message := range heard[*proto.SystemChat](c) {
			keys = append(keys, message.Content.Key())
		}
		want(t, "answers without a key", keys, []string{"chat.disabled.missingProfileKey", "chat.disabled.invalid_command_signature", "commands.list.players"})
		sessions.Close()
		wantRefusal(t, sessions.account(s, true), "Authentication servers are down")
	}
}

func TestALANWorldEncryptsAndAdmitsAnyName(t *testing.T) {
	c := play(t, "sandbox-lan=true", "network-compression-threshold=64")
	c.do(&proto.Chat{Message: "hello"})
	want(t, "encrypted", c.Encrypted, true)
	want(t, "sender", last[*proto.PlayerChat](c).Sender, join.OfflineProfile("Tester").UUID)
}

// configureByHand logs in, and answers each packet of configuration as respond says.
func configureByHand(t *testing.T, s *sandbox.Server, respond func(proto.Packet) []proto.Packet) (outcome string) {
	conn := proto.Client(s.Dial(), proto.NewCodec(s.Release()))
	defer conn.Close()
	testkit.Check(t, conn.Send(&proto.Intention{Protocol: s.Release().Protocol, Intent: proto.IntentLogin}, &proto.Hello{Name: "Tester"}))
	for {
		packet, err := conn.Read()
		testkit.Check(t, err)
		answers := respond(packet)
		switch packet := packet.(type) {
		case *proto.Disconnect:
			return packet.Reason.String()
		case *proto.Login:
			return "joined"
		case *proto.LoginFinished:
			answers = append(answers, &proto.LoginAcknowledged{})
		case *proto.KeepAlive, *proto.SelectKnownPacks, *proto.FinishConfiguration:
			answers = append(answers, packet)
		}
		testkit.Check(t, conn.Send(answers...))
	}
}

func TestConfigurationWaitsForTermsToBeAccepted(t *testing.T) {
	s := serve(t, sandbox.Config{}, "enable-code-of-conduct=true", "resource-pack=http://127.0.0.1/pack.zip", "require-resource-pack=true")
	for outcome, test := range map[string]struct {
		conduct proto.Packet
		status  proto.PackStatus
	}{
		"joined":                          {&proto.AcceptCodeOfConduct{}, proto.PackLoaded},
		"requires a custom resource pack": {&proto.AcceptCodeOfConduct{}, proto.PackDeclined},
		"AcceptCodeOfConduct":             {&proto.FinishConfiguration{}, proto.PackLoaded},
	} {
		testkit.Contains(t, configureByHand(t, s, func(packet proto.Packet) []proto.Packet {
			switch packet := packet.(type) {
			case *proto.CodeOfConduct:
				return []proto.Packet{test.conduct}
			case *proto.ResourcePackPush:
				return []proto.Packet{&proto.ResourcePackResponse{ID: packet.ID, Status: proto.PackAccepted}, &proto.ResourcePackResponse{ID: packet.ID, Status: test.status}}
			}
			return nil
		}), outcome)
	}
}

func TestAReconfiguredPlayerComesBackAsItWas(t *testing.T) {
	c := play(t)
	c.run("give Tester stone 3", "sandbox reconfigure Tester")
	last[*proto.StartConfiguration](c)
	testkit.Check(t, c.Reconfigure(t.Context()))
	want(t, "inventory", c.settle().state().Items, items{"stone": 3})
	c.wantFaults()
}

func TestSignedChatMustBeAcknowledged(t *testing.T) {
	sessions := startSessionServer(t)
	s := serve(t, sandbox.Config{JavaOptions: sessions.javaOptions("session", "services", "profiles")}, "online-mode=true")
	c := connect(t, s, sessions.account(s, true)).settle()
	c.run("op Alex")
	chat := func(times int) {
		c.do(repeat(&proto.Chat{Message: "hello", Signed: true}, times)...)
		c.step(140)
	}
	chat(3000)
	c.do(&proto.ChatAck{Offset: 1000})
	chat(2076)
	c.wantFaults()
	chat(1)
	c.wantFaults("Too many unacknowledged")
}
